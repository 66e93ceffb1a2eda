"""Lesson 12: its exercises, its explorer and its report, against independent answers."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

import minimaxlab as ml
from minimaxlab.course.l12_choosing_a_rule.picks import pick_capped
from minimaxlab.datasets.synthetic import clinic_problem
from minimaxlab.exercises import exercise
from tests.course.lessons import cells


def test_four_choices_by_loops_with_the_last_of_ties():
    def choices(risks, share, low, high, alpha):
        def worst(*shares):
            return lambda i: max((1 - s) * risks[i][0] + s * risks[i][1] for s in shares)

        rows = range(len(risks))[::-1]
        allowed = [i for i in rows if risks[i][1] <= alpha]
        scores = [worst(share), worst(*np.linspace(low, high, 9)), worst(0, 1)]
        return [min(rows, key=score) for score in scores] + [min(allowed, key=worst(0))]

    assert exercise("four_choices").check(choices).passed


def test_the_price_of_a_cap_makes_the_rule_bayes():
    share, cost = exercise("price_of_a_cap").answer
    assert [share, cost] == pytest.approx([6 / 7, 24])
    dear = ml.DiscreteProblem(clinic_problem().likelihoods, [[0, 1], [cost, 0]])
    rule = [[0.5, 0.5], [0, 1], [0, 1], [0, 1]]
    assert dear.risk(rule, [0.8, 0.2]) == pytest.approx(dear.bayes_risk([0.8, 0.2]))


def test_the_standard_error_by_a_loop_and_by_simulation():
    def by_loop(rates, sizes, prior):
        terms = zip(rates, sizes, prior, strict=True)
        return sum(p * p * r * (1 - r) / n for r, n, p in terms) ** 0.5

    item = exercise("risk_standard_error")
    assert item.check(by_loop).passed
    rates, sizes, prior = item.cases()[-1]
    estimates = np.random.default_rng(0).binomial(sizes, rates, (50_000, 3)) / sizes @ prior
    assert item.answer(rates, sizes, prior) == pytest.approx(estimates.std(), rel=0.02)


@pytest.mark.parametrize(("alpha", "protected"), list(product([0, 0.1, 0.5, 1], [0, 1])))
def test_the_capped_rule_solves_its_program_and_is_bayes_at_its_prior(alpha, protected):
    for counts in np.random.default_rng(0).integers(0, 4, (20, 2, 6)):
        problem = ml.DiscreteProblem.from_counts(counts, [[0.5, 2], [7, 0]])
        price, gain = problem.likelihoods[[protected, 1 - protected]]
        pick = pick_capped(problem, alpha, protected)
        says_other = pick.rule[:, 1 - protected]
        assert price @ says_other <= alpha + 1e-12
        best = -linprog(-gain, [price], [alpha], bounds=(0, 1)).fun
        assert gain @ says_other == pytest.approx(best)
        assert pick.prior @ pick.risks == pytest.approx(problem.bayes_risk(pick.prior))


def test_the_best_capped_rule_without_coins_is_the_one_that_the_lesson_names():
    rules = np.eye(2)[list(product([0, 1], repeat=4))]
    risks = [clinic_problem().conditional_risks(rule).round(9).tolist() for rule in rules]
    assert min(pair for pair in risks if pair[1] <= 0.4) == [0.2, 0.4]


def scans():
    """The small game, with labels that markup would garble."""
    seen = np.repeat(["clear", "shadow", "clear", "shadow"], [800, 200, 200, 300])
    return pd.DataFrame({"scan": seen, "y": np.repeat(["$a$", "<b>"], [1000, 500])})


def test_the_explorer_finds_the_small_game_in_a_table():
    explorer = ml.explore.four_rules(scans()[["scan"]], scans().y, protected="<b>")
    summary = explorer.set(share=0.1, box=(0.3, 0.5), alpha=0.1).summary
    assert "Bayes (0, 1), Box (0.2, 0.4)" in summary
    marks = [line.get_xydata()[0] for line in explorer.figure.axes[0].lines]
    assert np.allclose(marks[2:], [[1 / 3, 1 / 3], [0.8, 0.1]], atol=0.05)
    assert "protected class is '<b>'" in summary


def test_the_explorer_refuses_what_it_cannot_draw():
    with pytest.raises(ValueError, match="needs 2 classes"):
        ml.explore.four_rules(*ml.datasets.load_abalone(return_X_y=True))
    with pytest.raises(ValueError, match="each error must cost more"):
        ml.explore.four_rules(scans()[["scan"]], scans().y, loss=[[1, 0], [0, 1]])


def test_the_report_of_a_whole_table_is_that_of_its_features():
    whole = ml.figures.rule_report(scans().assign(No=range(1500)), "y")
    assert whole.table.equals(ml.figures.rule_report(scans()[["scan"]], scans().y).table)
    assert "Left out 'No'" in whole.summary
    for use in (ml.figures.rule_report, ml.explore.four_rules):
        with pytest.raises(ValueError, match="X holds the labels"):
            use(scans(), scans().y)


def test_the_report_shows_its_table_and_then_its_figure(monkeypatch):
    shown = []
    monkeypatch.setattr(
        "minimaxlab.course.l12_choosing_a_rule.figures.display",
        lambda data, **_: shown.append(data),
    )
    report = ml.figures.rule_report(scans(), "y", protected="<b>")
    assert report.table.loc["Minimax", "worst class"] == pytest.approx(1 / 3, abs=0.03)
    report._ipython_display_()
    table, picture = shown
    assert "risk of &lt;b&gt;" in table["text/html"]
    assert "<b>" not in table["text/html"]
    assert "protected class is '<b>'" in table["text/plain"]
    assert picture["image/png"].startswith(b"\x89PNG")


@pytest.mark.parametrize("has_groups", [False, True])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_project_audits_rows_that_made_no_choice(tmp_path, has_groups, n_classes):
    patient = np.arange(400) // 2
    state = np.take(["ill", "mild", "well"], patient % n_classes)
    dose = np.random.default_rng(0).normal(4 * (patient % n_classes))
    table = pd.DataFrame({"patient": patient, "dose": dose, "type": state})
    table.to_csv(file := tmp_path / "visits.csv", index=False)
    sources = [cell.source for cell in cells("12_choosing_a_rule", "code")]
    signs = ["ml.load_table", "box = None", "rules = {", "ml.audit("]
    code = "\n".join(source for source in sources if any(sign in source for sign in signs))
    changes = {
        'files("minimaxlab.datasets") / "spambase.csv.gz"': repr(str(file)),
        "keep=[]": 'keep=["patient"]',
        "groups = None  #": 'groups = X.pop("patient")  #' if has_groups else 'del X["patient"]  #',
        "None, 0.05": '"mild", 0.2',
        'rules["Minimax"]': 'rules["Neyman-Pearson"]',
    }
    for old, new in changes.items():
        assert old in code
        code = code.replace(old, new)
    exec(code, names := {"ml": ml, "np": np})
    units = patient if has_groups else np.arange(400)
    used, aside = (units[names[name].index] for name in ("X", "X_test"))
    assert not set(used) & set(aside)
    assert (len(used), len(aside), len(set(aside))) == (300, *[50 if has_groups else 100] * 2)
    audit = names["audit"]
    assert audit.table["rows"].sum() == len(aside)
    assert audit.table["cap"].dropna().to_dict() == {"mild": 0.2}
    assert f"bound {audit.bound:.3g}" in ml.figures.audit_figure(audit).summary


def test_only_the_box_rule_suits_the_van():
    scan = ml.DiscreteProblem([[0.8, 0.2], [0.4, 0.6]], [[0, 1], [15, 0]])
    box, cleared = (
        ml.Box([0, 0.02], [1, 0.08]),
        ml.most_powerful_test([0.4, 0.6], [0.8, 0.2], 1 / 15),
    )
    rivals = [scan.bayes_rule([0.5, 0.5]), ml.solve_minimax(scan).rule, np.c_[cleared, 1 - cleared]]
    best = min(box.worst_risk(scan.conditional_risks(rule)) for rule in rivals)
    assert ml.solve_minimax(scan, box).risk < best - 0.1
