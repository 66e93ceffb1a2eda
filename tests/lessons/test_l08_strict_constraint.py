"""Lesson 08: its exercises answered in other ways, and its pictures on other models."""

import re

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.stats import binom, norm

import minimaxlab as ml
from minimaxlab.course.l08_strict_constraint.training_sets import hinge_errors, hinge_weights
from minimaxlab.datasets.synthetic import independent_tests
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
    fast = hinge_errors(model, hinge_weights(model, 2000, 0.2))[0]
    assert fast.mean() == pytest.approx(slow.type1.mean(), abs=0.002)
    assert fast.std() == pytest.approx(slow.type1.std(), rel=0.15)


def figures_of(line):
    return {name.strip(): float(x) for name, x in re.findall(r"[:,] ([a-z ]+) ([\d.]*\d)", line)}


@pytest.mark.parametrize("n", [100, 557, 2000, 30_000])
def test_every_guarantee_holds_and_a_margin_of_zero_does_not(n):
    lines = ml.explore.compare_guarantees().set(n=n).summary.splitlines()
    violations, false_alarms = map(figures_of, lines[:2])
    assert 440 < violations.pop("no margin") < 560
    assert binom.sf(violations.pop("threshold") - 1, 1000, 0.05) > 0.01  # it spends all of delta
    assert max(violations.values()) <= 50
    assert ("tight" in violations, "general" in violations) == (n >= 1199, n >= 19_173)
    order = [false_alarms.get(name, 1) for name in ("threshold", "drawn", "tight", "general")]
    assert order == sorted(order)


def test_the_comparison_agrees_with_the_classifiers_themselves():
    population, cuts = ml.datasets.GaussianModel([2]), np.r_[np.arange(9) / 2, np.inf]
    bases, errors = [lambda X, cut=cut: X[:, 0] > cut for cut in cuts], []
    for seed in range(40):
        X, y = population.sample(2000, 2000, seed)
        drawn = ml.NPVoteClassifier(bases, alpha=0.2, randomized=True).fit(X, y)
        summed = ml.NPVoteClassifier(bases, alpha=0.2, constraint="tight").fit(X, y)
        cut = ml.order_statistics.safe_threshold(X[y == -1, 0], 0.2, 0.05)
        type2 = norm.cdf(cuts - 2)
        errors.append([drawn.weights_ @ type2, type2[summed.weights_.argmax()], norm.cdf(cut - 2)])
    summary = ml.explore.compare_guarantees(population).set(n=2000, alpha=0.2).summary
    shown = [figures_of(summary.splitlines()[1])[name] for name in ("drawn", "tight", "threshold")]
    assert shown == pytest.approx(np.mean(errors, axis=0), abs=0.02)


def test_the_tight_margin_in_the_lessons_setting():
    explorer = ml.explore.margin_trials().set(margin="tight", n=3000)
    assert "With margin: 0 violations in 1,000" in explorer.summary
    assert int(re.findall(r"(\d+) violations", explorer.set(share=0.25).summary)[1]) <= 50
    assert "margin is 0.147" in explorer.set(n=557).summary


def test_the_drawn_votes_numbers():
    assert exercise("summed_and_drawn").answer == pytest.approx([0.06, 0.174, 0.087])
    rows = ml.bounds.least_protected_rows(0.1, 50, 0.01, ml.DRAWN)
    assert exercise("rows_for_the_drawn_vote").answer == rows


def test_the_stump_with_no_misses_gets_that_weight_from_the_classifier():
    X, y = np.repeat([[0], [1]], 30, axis=0), np.repeat([0, 1], 30)
    bases = [lambda X: -1, lambda X: X[:, 0] > 0, *[lambda X: X[:, 0] > -1] * 8]
    model = ml.NPVoteClassifier(bases, alpha=0.1, randomized=True).fit(X, y)
    limit, weight = exercise("a_stump_with_no_misses").answer
    assert binom.pmf(0, 30, limit) == pytest.approx(0.05 / 9)
    assert model.weights_[1] == pytest.approx(weight)


def test_a_pair_of_real_valued_classifiers_can_beat_both():
    model = ml.VoteModel([[-1, 0.2], [0.2, -1], [1, -0.2], [-0.2, 1]], [1, 1, 0, 0], [0, 0, 1, 1])
    assert model.errors([0.6, 0.4]) == (0, 0)
    assert model.errors([1, 0]) == model.errors([0, 1]) == (0.5, 0.5)
