"""Each student's numbers, the roster, and the answers of the exam."""

import re
from itertools import combinations

import nbformat
import numpy as np
import pytest

import minimaxlab as ml
from teaching.homework.__main__ import HERE, filled, roster
from teaching.homework.key import TOLERANCE
from teaching.homework.variants import SETS, draw


@pytest.mark.parametrize("name", SETS)
def test_the_key_agrees_with_the_worked_solutions_and_seldom_with_a_friends(name):
    keys = [draw(name, f"s{i}", "a secret") for i in range(80)]
    for key in keys:
        names = {"np": np}
        for cell in filled(HERE / f"{name}.ipynb", key["numbers"] | {"id": ""}).cells:
            if cell.metadata.get("nbgrader", {}).get("grade_id") in key["answers"]:
                exec(cell.source, names)
        assert {n: names[n] for n in key["answers"]} == pytest.approx(key["answers"], abs=1e-5)
    answers = [np.array([*key["answers"].values()]) for key in keys]
    serves = np.array([np.abs(a - b) <= TOLERANCE for a, b in combinations(answers, 2)])
    assert serves.mean(axis=0).max() < 0.02
    assert not serves.all(axis=1).any()
    assert draw(name, "s0", "a secret") == keys[0] != draw(name, "s0", "another")


@pytest.mark.parametrize("name", SETS)
def test_a_proofs_scheme_adds_up_to_its_marks(name):
    proof = nbformat.read(HERE / f"{name}.ipynb", as_version=4).cells[-1]
    assert (
        sum(map(int, re.findall(r"- (\d) marks", proof.source))) == proof.metadata.nbgrader.points
    )


def test_the_model_answer_for_reachable_bounds_allows_for_rounding_and_crossed_bounds():
    cells, names = nbformat.read(HERE / "ps2.ipynb", as_version=4).cells, {"np": np}
    exec(next(cell.source for cell in cells if "def reachable_bounds" in cell.source), names)
    reachable = names["reachable_bounds"]
    short, over = np.array([0.7, 0.2, 0.1]), np.array([0.33, 0.56, 0.11])
    assert short.sum() < 1 < over.sum()
    assert np.allclose(reachable(np.zeros(3), short), [short] * 2)
    assert np.allclose(reachable(over, np.ones(3)), [over] * 2)
    assert reachable(np.array([0.5, 0, 0]), np.array([0.4, 1, 1])) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "no students.txt"),
        ("\n", "is empty"),
        ("ann\nAnn", "twice"),
        ("Lee, Ann", "no ID"),
        ("../a", "no ID"),
    ],
)
def test_a_bad_roster_names_its_fault(tmp_path, monkeypatch, text, message):
    monkeypatch.chdir(tmp_path)
    if text is not None:
        (tmp_path / "students.txt").write_text(text)
    with pytest.raises(ValueError, match=message):
        roster()


def test_the_exams_answers_and_marks():
    bank = ml.DiscreteProblem([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]], [[0, 1], [2, 0]])
    plain, box = ml.DiscreteProblem(bank.likelihoods), ml.Box([0, 0.02], [1, 0.2])
    minimax, boxed = ml.solve_minimax(bank), ml.solve_minimax(bank, box)
    capped = ml.solve_capped(plain, [None, 0.25])
    right = {
        "1a": bank.conditional_risks([[1, 0], [1, 0], [0, 1]]),
        "1b": [bank.bayes_risk([0.7, 0.3])],
        "1c": [minimax.rule[1, 1], minimax.risk],
        "1d": [minimax.prior[1]],
        "2a": [boxed.risk],
        "2b": [ml.worst_regret(bank, boxed.conditional_risks, box)],
        "2c": ml.Box([0, 0, 0.2], [0.5, 1, 1]).project([0.7, 0.5, 0.1]),
        "3a": [capped.rule[1, 0], capped.risk],
        "3c": [ml.bounds.least_protected_rows(0.05, 20, 0.05, ml.DRAWN)],
        "3d": [ml.order_statistics.least_held_out(0.02, 0.05)],
        "4a": [ml.em_prior([[0.7, 0.3], [0.1, 0.9]], [58, 42])[1]],
        "4b": [ml.DiscreteProblem([[0.1, 0.9], [0.9, 0.1]]).posterior([0.8, 0.2])[0, 1]],
        "4c": [ml.worst_case_bound(*2 * [[0] * 100 + [1] * 30])],
    }
    assert capped.costs[1] == pytest.approx(2 / 3)  # the weights of 3b
    scheme, exam = ((HERE.parent / f).read_text("utf-8") for f in ("exam_scheme.md", "exam.md"))
    rows = re.findall(r"^\| (\d[a-d]) \|(.*?)\|(.*)", scheme, re.MULTILINE)
    for part, answer, _ in rows:
        stated = [
            float(x) for bold in re.findall(r"\*\*(.*?)\*\*", answer) for x in bold.split(",")
        ]
        assert stated == pytest.approx(list(right.get(part, [])), abs=0.0005), part
    marks = [sum(map(int, re.findall(r" \((\d)\)[.]", steps))) for *_, steps in rows]
    assert marks == [*map(int, re.findall(r" \((\d)\)$", exam, re.MULTILINE)), 5, 5, 5, 5]
    assert sum(marks) == 100
