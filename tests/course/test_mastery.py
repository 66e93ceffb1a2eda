"""Progress is read from saved notebooks, under any name and from any release."""

import json
import os
import shutil

import nbformat
import pytest
from nbclient import execute

import minimaxlab as ml
from minimaxlab.course import cli
from minimaxlab.course.lessons import lessons
from minimaxlab.course.mastery import VERDICT_KEY, Mastery, Standing
from tests.course.lessons import LESSONS, ROOT, cells


@pytest.fixture
def course(tmp_path, monkeypatch):
    cli.add_missing(tmp_path)
    monkeypatch.chdir(tmp_path)
    for task in ml.exercises.EXERCISES.values():  # as in a new kernel
        monkeypatch.setattr(task, "standing", Standing.UNTRIED)
    return tmp_path


def work(folder, number, n_passed, when, name=None):
    """Save a lesson as Jupyter would, with its first exercises passed."""
    notebook = nbformat.read(lessons()[number].file, as_version=4)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    records = [o.metadata[VERDICT_KEY] for o in outputs if VERDICT_KEY in o.get("metadata", {})]
    for record in records[:n_passed]:
        record.update(dict.fromkeys(record, "PASSED"))
    notebook.metadata.language_info.version = "3.11.0"
    file = folder / (name or lessons()[number].file.name)
    nbformat.write(notebook, file)
    os.utime(file, (when, when))


def test_the_lessons_hold_every_exercise_once():
    names = [name for lesson in lessons() for name in lesson.exercises]
    assert sorted(names) == sorted(ml.exercises.EXERCISES)


@pytest.mark.parametrize(("number", "name"), list(enumerate(LESSONS)))
def test_a_lesson_ends_with_what_was_learned_and_its_own_tally(number, name):
    prose = [cell.source for cell in cells(name, "markdown")]
    assert any(source.startswith("## You can now\n\n- ") for source in prose[-3:])
    assert f"ml.exercises.tally({number})" in [cell.source for cell in cells(name, "code")[-2:]]
    assert all(f"]({sheet}.md)" in "".join(prose) for sheet in ("notation", "sources"))


def test_a_new_course_starts_at_the_start(course):
    assert Mastery(course).what_next() == "Next: lesson 0, Exercise 1: a coin on a shadow."


@pytest.mark.parametrize(
    ("saves", "upcoming"),
    [
        ([(0, 2)], 1),
        ([(3, 0)], 3),  # read and saved, with no exercise tried
        ([(1, 2), (5, 1)], 5),
        ([(5, 1), (1, 2)], 1),
        ([(1, 2), (4, 9), (5, 9), (4, 9)], 6),
        ([(1, 2), (5, 1), (0, 1)], 5),  # a look at the table in lesson 0
        ([(0, 9), (12, 9)], 1),
    ],
)
def test_what_comes_next(course, saves, upcoming):
    for when, (number, n_passed) in enumerate(saves, start=1000):
        work(course, number, n_passed, when)
    assert Mastery(course).next_lesson().number == upcoming


def test_the_end_of_the_course(course):
    for number in range(len(lessons())):
        work(course, number, 9, when=1000)
    assert "57 of 57 exercises.** You have passed every exercise" in ml.exercises.progress().text


def test_a_renamed_copy_counts_and_its_name_stays_text(course):
    work(course, 2, 3, when=1000, name="mine (1) <b>é.ipynb")
    text = ml.exercises.progress().text
    assert "[Next: lesson 2, Exercise 4: the Bayes risk.](mine%20%281%29%20%3Cb%3E%C3%A9" in text
    assert "| 3 of 5 | ✓ ✓ ✓ ○ ○ |" in text


def test_the_tally_joins_saved_verdicts_and_new_ones(course):
    work(course, 1, 1, when=1000)
    ml.exercises.exercise("worst_of_two_clinics").check(0.5)
    ml.exercises.exercise("only_the_prior_shifts").check("a")
    before = {file: file.read_bytes() for file in course.iterdir()}
    lines = ml.exercises.tally(1).text.splitlines()
    assert "".join(line[2] for line in lines[:5]) == "✓○✓○✗"
    assert "2 of 5" in lines[-1]
    assert {file: file.read_bytes() for file in course.iterdir()} == before
    with pytest.raises(ValueError, match="numbered 0 to 12"):
        ml.exercises.tally(13)


def stranger(**output):
    return json.dumps({"cells": [{"source": "x", "outputs": [output]}]}).encode()


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe\x00",
        b"[1, 2]",
        b"[" * 100_000,
        b'{"cells": [null]}',
        b'{"cells": [], "metadata": 3}',
        LESSONS["01_risk"].read_bytes()[:5000],
        stranger(metadata={VERDICT_KEY: {"row_weights": "GENIUS"}}),
        stranger(metadata={VERDICT_KEY: {"of_another_course": "PASSED"}}),
        stranger(output_type="execute_result", data={"text/plain": "Correct."}),
    ],
    ids=range(10),
)
def test_a_damaged_or_foreign_notebook_is_passed_over(course, content):
    work(course, 3, 2, when=1000)
    (course / "01_risk.ipynb").write_bytes(content)
    (course / "a folder.ipynb").mkdir()
    mastery = Mastery(course)
    assert (mastery.score(*lessons()), mastery.next_lesson().number) == ("2 of 57", 3)


def test_a_lesson_worked_in_format_1_counts_and_still_runs(course):
    """The copy has its first exercise right, its second wrong, and a hint hiding the third."""
    old = shutil.copy(ROOT / "tests/format_1/worked_01_risk.ipynb", course / "01_risk.ipynb")

    def standings():
        return [Mastery(course).standings[name] for name in lessons()[1].exercises]

    assert standings() == [2, 1, 0, 0, 0]
    nbformat.write(execute(nbformat.read(old, as_version=4)), old)
    assert standings() == [2, 1, 2, 0, 0]
