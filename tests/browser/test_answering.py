"""A student answers exercises: mistakes, hints, slips, and cells out of order."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.lab import SUMMARY


@pytest.fixture(scope="module")
def student(lab):
    lab.run(lab.cell("import minimaxlab"))
    return lab


def type_over_the_line(student, cell, line, text):
    student.click(cell)
    student.press("Control+Home")
    for _ in range(line - 1):
        student.press("ArrowDown")
    student.press("Home")
    student.press("Shift+End")
    student.page.keyboard.type(text)
    return student.shift_enter(cell)


def test_with_a_hint_turned_on_every_answer_gets_its_verdict_once(student):
    cell = student.cell('"coin_on_a_shadow"')
    output = type_over_the_line(student, cell, 1, "errors = [0.7, 0.1]")
    expect(output).to_contain_text("wrong order")
    assert output.inner_text().count("Not quite") == 1

    student.click(cell)
    for key in ["Control+End", "Home", "Delete", "Delete"]:
        student.press(key)
    expect(student.shift_enter(cell)).to_contain_text("Hint 1 of 2")
    expect(output).to_contain_text("wrong order")

    type_over_the_line(student, cell, 1, "errors = [0.1, 0.7]")
    expect(output).to_contain_text("Hint 1 of 2")
    assert [output.inner_text().count(text) for text in ("Correct", "Hint")] == [1, 1]

    type_over_the_line(student, cell, 4, 'exercise("coin_on_a_shadow").solution()')
    expect(output).to_contain_text("Answer:")
    assert output.inner_text().count("Correct") == 1


def test_a_hint_above_the_check_shows_too(student):
    source = 'task = exercise("hidden_type1")\ntask.hint()\ntask.check(0.75)'
    output = student.run_new(source).locator(".jp-OutputArea")
    expect(output).to_contain_text("Correct")
    expect(output).to_contain_text("Hint 1 of 1")


ERRORS = "errors = [0.8 * on_clear + 0.2 * on_shadow, 1 - 0.4 * on_clear - 0.6 * on_shadow]"


@pytest.mark.parametrize(
    ("last_line", "said"),
    [
        ("max(errors)", "returned nothing"),
        ("print(max(errors))", "Printing is not returning"),
        ("return errors[2]", "line 3, in worst_error: return errors[2]"),
        ("return 100 * max(errors)", "percentage"),
        ("return max(errors)", "Correct"),
    ],
)
def test_a_slip_in_a_function_is_named(student, last_line, said):
    source = f"def worst_error(on_clear, on_shadow):\n    {ERRORS}\n    {last_line}\n\n"
    source += 'exercise("worst_error").check(worst_error)'
    expect(student.run(student.cell("def worst_error"), source)).to_contain_text(said)


@pytest.mark.parametrize(
    ("name", "answer", "said"),
    [
        ("worst_of_two_clinics", "np.array([0.5])", "Correct"),
        ("break_even", "0.37", "the risk where the lines cross"),
        ("coin_for_dear_misses", "[0.58, 0.67]", "the share of the healthy"),
        ("four_choices", "lambda risks, *_: [risks.max(axis=1).min()] * 4", "give their positions"),
        ("least_favorable_prior", "lambda _, *box: ml.Box(*box).project([.52, .48])", "Not quite"),
        ("project", "lambda point, *box: ml.Box(*box).project(point)", "without ml.Box"),
    ],
)
def test_an_answer_gets_the_right_verdict(student, name, answer, said):
    cell = student.run_new(f'import numpy as np\nexercise("{name}").check({answer})')
    expect(cell.locator(".jp-OutputArea")).to_contain_text(said)


def test_a_bisection_that_never_narrows_is_stopped_and_the_kernel_goes_on(student):
    source = """def project(point, lower, upper):
    low, high = -50, 50
    while high - low > 1e-9:
        middle = (low + high) / 2

exercise("project").check(project)"""
    start = time.monotonic()
    output = student.run_new(source).locator(".jp-OutputArea")
    assert time.monotonic() - start < 30
    expect(output).to_contain_text("a loop never ends")
    expect(output).to_contain_text("point = [0.9, 0.5]")
    expect(student.run_new("6 * 7").locator(".jp-OutputArea")).to_contain_text("42")


def test_cells_out_of_order(lab):
    lab.open("01_risk")
    exercise, first = lab.cell('"risks_by_hand"'), lab.cell("import minimaxlab")
    expect(lab.run(exercise)).to_contain_text("NameError")  # as lesson 0 warns
    for cell in (first, lab.cell("loss_editor"), first):
        lab.run(cell)
    explorer = lab.run(lab.cell("prior_shift(y"))
    lab.type_value(lab.boxes(explorer).first, "0.9")
    expect(explorer.locator(SUMMARY)).to_contain_text("Least: always sick")
    expect(lab.run(exercise)).to_contain_text("Not attempted yet")
