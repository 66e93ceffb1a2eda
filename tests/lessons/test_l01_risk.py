"""Lesson 01: right answers written another way, and explorers on other data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.class_weight import compute_sample_weight

import minimaxlab as ml
from minimaxlab.exercises import exercise

A, B = "$a_<1>$", "_b $^$"
Y = [A, A, A, B, B]
SAID = {"$one": [A, B, A, A, B], "_two": [B] * 5}  # error rates (1/3, 1/2) and (1, 0)


def test_risks_by_hand_from_the_rows():
    y, said = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], [136, 24, 10, 30], axis=1)
    loss = np.array([[0, 2], [8, 0]])
    risks = [*ml.conditional_risks(y, said, loss=loss), loss[y, said].mean()]
    assert exercise("risks_by_hand").answer == pytest.approx(risks)


def test_risks_from_labels_with_loops():
    def with_loops(y_true, y_pred, loss):
        paid = [[] for _ in loss]
        for truth, decision in zip(y_true, y_pred, strict=True):
            paid[truth].append(loss[truth][decision])
        return [sum(costs) / len(costs) for costs in paid]

    assert exercise("risks_from_labels").check(with_loops).passed


def test_two_clinics_by_solving_for_the_class_risks():
    risks = np.linalg.solve([[0.9, 0.1], [0.7, 0.3]], [0.14, 0.22])
    assert exercise("worst_of_two_clinics").answer == pytest.approx(risks.max())


def test_row_weights_from_balanced_weights():
    def rescaled(y_true, prior):
        return compute_sample_weight("balanced", y_true) * len(prior) * prior[y_true]

    assert exercise("row_weights").check(rescaled).passed


@pytest.mark.parametrize(
    ("share", "least"),
    [
        (0.24, "always healthy"),
        (0.25, "always healthy and trust the scan"),
        (0.66, "trust the scan"),
        (0.67, "always sick"),
    ],
)
def test_the_shares_at_which_the_best_rule_changes(share, least):
    assert ml.explore.prior_shift().set(share=share).summary.endswith(f"Least: {least}.")


@pytest.mark.parametrize(
    ("miss", "least"),
    [
        (2, "always healthy"),
        (3, "always healthy and trust the scan"),
        (18, "trust the scan and always sick"),
        (30, "always sick"),
    ],
)
def test_the_prices_at_which_the_best_rule_changes(miss, least):
    assert ml.explore.loss_editor().set(L21=miss).summary.endswith(f"Least: {least}.")


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
@pytest.mark.parametrize("explore", [ml.explore.prior_shift, ml.explore.loss_editor])
def test_other_labels_and_losses(explore, scale):
    summary = explore(Y, SAID, scale * np.array([[0, 3], [5, 1]])).summary
    one, two = scale * (3 + 5 + 1) / 5, scale * (3 * 3 + 2) / 5
    assert f"Risks: $one {one:.3g}; _two {two:.3g}.\nLeast: $one." in summary


def test_a_subgroup_of_other_data():
    explorer = ml.explore.subgroup_shift(
        Y, SAID["$one"], pd.Series([1, 3, 2, 4, 9], name="$x") / 70
    )
    assert explorer.summary.startswith("5 rows have $x")
    assert explorer.set(group=(0.04, 0.06)).summary.endswith("alone: 0.42. Measured: 1.00.")
    assert explorer.set(group=(0.02, 0.03)).summary.startswith(f"No {B} row")


def test_the_young_of_framingham_are_as_the_lesson_says():
    X, y = ml.datasets.load_framingham(return_X_y=True)
    is_wrong = ((X["sysBP"] >= 130) != y)[X["age"] <= 44]
    assert (round(is_wrong.mean(), 2), round(is_wrong[y == 1].mean(), 2)) == (0.30, 0.59)
    summary = ml.explore.subgroup_shift().set(group=(32, 44)).summary
    assert "and 0.59, against" in summary
    assert summary.endswith("Measured: 0.30.")


def test_patient_errors_crosses_each_wrong_row_of_three_classes():
    picture = ml.figures.patient_errors([3, 5, 7, 7, 5], {"$r": [3, 7, 7, 3, 5]})
    assert picture.summary == "$r: 60% right"
    assert [len(line.get_xdata()) for line in picture.figure.axes[0].lines] == [1, 2, 2, 2]


@pytest.mark.parametrize(
    ("explore", "arguments", "message"),
    [
        (ml.explore.prior_shift, ([0, 1, 2], {"r": [0, 1, 2]}), "needs 2 classes"),
        (ml.explore.prior_shift, (Y, Y), "name: predicted labels"),
        (ml.explore.prior_shift, (Y, dict.fromkeys("abcde", Y)), "1 to 4 rules"),
        (ml.explore.loss_editor, (Y, {"r": Y[1:]}), "has 4 labels"),
        (ml.explore.loss_editor, (Y, {"r": ["c"] * 5}), "names 'c'"),
        (ml.explore.subgroup_shift, (Y, Y), "all three"),
        (ml.explore.subgroup_shift, (Y, Y, [1] * 5), "not all the same"),
    ],
)
def test_input_that_cannot_be_drawn(explore, arguments, message):
    with pytest.raises(ValueError, match=message):
        explore(*arguments)
