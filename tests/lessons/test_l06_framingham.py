"""Lesson 06: right answers written another way, and explorers on other data."""

import numpy as np
import pytest

import minimaxlab as ml
from minimaxlab.exercises import exercise


def test_held_out_risks_with_loops():
    def with_loops(rule, counts, loss):
        return [
            sum(n * np.dot(rule[t], costs) for t, n in enumerate(row)) / sum(row)
            for row, costs in zip(counts, loss, strict=True)
        ]

    assert exercise("held_out_risks").check(with_loops).passed


def test_least_favorable_prior_by_a_grid():
    def by_a_grid(counts, lower, upper):
        healthy, sick = (row / row.sum() for row in counts)
        shares = np.linspace(lower[1], upper[1], 101)
        best = max(shares, key=lambda s: np.minimum((1 - s) * healthy, s * sick).sum())
        return 1 - best, best

    assert exercise("least_favorable_prior").check(by_a_grid).passed


def test_break_even_is_where_the_lines_cross():
    share = exercise("break_even").answer
    assert np.interp(share, [0, 1], [0.02, 0.94]) == pytest.approx(
        np.interp(share, [0, 1], [0.34, 0.41])
    )


def test_explorers_take_another_table_and_show_its_labels_as_typed():
    X, y = ml.datasets.load_spambase(return_X_y=True)
    X, y = X[::10], y[::10].map({"nonspam": "$a_<1>$", "spam": "_b $^$"})
    sweep = ml.experiments.sweep_beta(X, y, 10, [0, 1], n_folds=2, random_state=0)
    comparison = ml.experiments.compare_classifiers(X, y, 10, n_folds=2, random_state=0)
    assert "_b $^$" in ml.explore.beta_dial(sweep).summary
    assert ml.explore.new_clinic(comparison).figure.axes[0].get_xlabel().count("_b $^$") == 1
