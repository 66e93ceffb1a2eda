"""Lesson 08: its exercises answered in other ways, and its pictures on other models."""

import re

import numpy as np
import pytest
from scipy.optimize import linprog

import minimaxlab as ml
from minimaxlab.course.l08_strict_constraint.training_sets import hinge_type1_errors
from minimaxlab.datasets.screening_tests import independent_tests
from minimaxlab.exercises import exercise

SQUARED = ml.Surrogate(lambda x: (1 + x) ** 2, name="squared")
OTHER_TESTS = independent_tests([0, 0.1, 0.2], [1, 0.3, 0.05])


def test_surrogate_errors_from_the_package_pass():
    def answer(protected, other, weights, phi):
        surrogate = ml.Surrogate(phi)
        first = ml.type1_error([row @ weights for row in protected], surrogate)
        return first, ml.type2_error([row @ weights for row in other], surrogate)

    assert exercise("vote_surrogate_errors").check(answer).passed


def test_a_linear_programming_solver_passes():
    def answer(type1, type2, level):
        return linprog(type2, [type1], [level / 2], [np.ones(len(type1))], [1]).x

    assert exercise("best_hinge_weights").check(answer).passed


def test_the_planned_study_is_the_first_with_a_positive_level():
    rows = int(exercise("rows_for_the_margin").answer)
    assert ml.bounds.margin(rows, 50, 0.01) < 0.1 < ml.bounds.margin(rows - 1, 50, 0.01)


def test_the_squared_surrogate_follows_the_worked_answer():
    model, weights = independent_tests([0.1] * 3, [0.2] * 3), np.array([0.5, 0.3, 0.2])
    expected = 4 * 0.1**2 + 4 * 0.1 * 0.9 * weights @ weights
    assert model.surrogate_errors(weights, SQUARED)[0] == pytest.approx(expected)
    assert model.surrogate_errors(weights)[0] == pytest.approx(0.2)


def test_the_majority_errs_when_two_tests_do():
    assert "type I error 0.020" in ml.figures.vote_terraces(OTHER_TESTS, ["$a", "<b", "c_"]).summary


def test_surrogate_curves_find_where_the_level_runs_out():
    explorer = ml.explore.surrogate_curves(OTHER_TESTS, surrogates=[SQUARED, "logit"])
    end = float(re.search(r"to ([\d.]+) meet", explorer.summary)[1])
    assert end == pytest.approx(0.5, abs=0.011)  # 0.2 (2 w)^2 = 0.2
    assert "below the floor" in explorer.set(surrogate="logit").summary


def test_feasible_votes_approach_the_oracle():
    explorer = ml.explore.feasible_votes(OTHER_TESTS).set(n=10**8, alpha=0.3)
    assert "Oracle (0.00, 0.50, 0.50)" in explorer.summary  # 0.2 / 2 + 0.4 / 2 = 0.3
    assert "NP classifier (0.00, 0.51, 0.49)" in explorer.summary  # less a margin of 0.0012
    assert "more rows" in explorer.set(n=557).summary
    with pytest.raises(ValueError, match="3 weights"):
        ml.explore.feasible_votes(independent_tests([0.1], [0.1]))


@pytest.mark.parametrize("model", [None, OTHER_TESTS])
@pytest.mark.parametrize("n", [10_000, 10**6])
def test_half_violate_without_the_margin_and_few_with_a_tenth_of_it(model, n):
    summary = ml.explore.margin_trials(model).set(n=n, share=0.1).summary
    without, with_a_tenth = map(int, re.findall(r"(\d+) violations", summary))
    assert 440 < without < 560
    assert with_a_tenth < 50


def test_the_batch_of_runs_agrees_with_one_run_at_a_time():
    model = ml.datasets.GaussianModel([3]).stumps()
    slow = ml.simulate_votes(model, (2000, 2000), alpha=0.2, constraint="empirical", n_runs=300)
    fast = hinge_type1_errors(model, 2000, 0.2)
    assert fast.mean() == pytest.approx(slow.type1.mean(), abs=0.002)
    assert fast.std() == pytest.approx(slow.type1.std(), rel=0.15)
