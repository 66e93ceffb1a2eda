"""What is typed in a control is what is drawn, or else nothing changes."""

import numpy as np
import pytest

import minimaxlab as ml
from minimaxlab.course.kit.controls import ladder, range_slider, slider
from minimaxlab.course.kit.typed_numbers import read_number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (" .5 ", 0.5),
        ("1 / 6", 1 / 6),
        ("0,170", 0.17),
        ("3,5", 3.5),
        ("1,5/2", 0.75),
        ("12,5 %", 0.125),
        ("3,658", 3658),
        ("1\N{NARROW NO-BREAK SPACE}000 000", 1e6),
        ("1,234.5", 1234.5),
        ("10**-2", 0.01),
        ("1E4", 1e4),
    ],
)
def test_a_number_as_people_type_it(text, number):
    assert read_number(text) == pytest.approx(number)


@pytest.mark.parametrize(
    "text", ["", "a", "1/0", "1/2/3", "0 1/2", "0.1.2", "0,1,2", "nan", "inf", "10^999", "-1", "15"]
)
def test_anything_else_leaves_the_value_and_says_what_to_type(text):
    control = slider("share", 0.25, 0, 1)
    control.boxes[0].value = text
    assert (control.value, control.boxes[0].value) == (0.25, "0.25")
    assert control.complaint.value == "Type a number from 0 to 1."
    assert control.complaint.layout.display is None


def test_a_ladder_takes_whole_numbers_between_its_rungs():
    control = ladder("rows", 100, [10, 100, 1000], limits=(1, 10**6))
    for typed, value, rung in [("299", 299, 1), ("2.5", 299, 1), ("1e6", 10**6, 2)]:
        control.boxes[0].value = typed
        assert (control.value, control.boxes[0].value) == (value, f"{value:,}")
        assert control.slider.value == rung
    control.slider.value = 0
    assert control.value == 10


def test_one_end_of_a_range_pushes_the_other_and_does_not_round_it():
    control = range_slider("box", (0.2, 0.3))
    control.boxes[0].value = "0.605"
    assert control.value == (0.605, 0.605)
    control.slider.value = (control.slider.value[0], 90)
    assert control.value == (0.605, 0.9)
    with pytest.raises(ValueError, match="the lower first"):
        control.value = (0.9, 0.1)


def test_a_slider_passes_through_zero_exactly():
    assert 0 in slider("cut", 1, -4.07, 5.06).rungs


def test_a_beta_between_rungs_is_solved_and_not_looked_up():
    X, y = ml.datasets.load_framingham(return_X_y=True)
    coarse, fine = (
        ml.experiments.sweep_beta(X[::4], y[::4], 8, betas, n_folds=2, random_state=0)
        for betas in ([0, 1], [0.85])
    )
    assert ml.explore.beta_dial(coarse).set(beta=0.85).summary == ml.explore.beta_dial(fine).summary


def test_the_planner_confirms_the_exercise_on_the_fewest_rows():
    planner = ml.explore.sample_size_planner()
    assert f"violation is {0.99**299:.3f}" in planner.set(alpha=0.01, m=299).summary
    assert "Take rank" not in planner.set(m=298).summary
    assert "α = 0.025" in planner.set(alpha=np.float64(0.025)).summary
