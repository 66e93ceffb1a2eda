"""Regret and robust minimax, against programs over all deterministic rules."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.stats import norm

import minimaxlab as ml
from minimaxlab.minimax.robust import worst_likelihoods
from tests.games import SMALL, all_risk_vectors, random_game, room_for_improvement

GAME = ml.DiscreteProblem(SMALL)


def value_of(payoffs):
    """Of the game in which we mix the columns, and Nature then picks the largest row."""
    n_rows, n_columns = payoffs.shape
    scale, is_last = np.abs(payoffs).max() or 1, np.arange(n_columns + 1) == n_columns
    rows, bounds = np.c_[payoffs / scale, -np.ones(n_rows)], [(0, 1)] * n_columns + [(None, None)]
    return scale * linprog(1.0 * is_last, rows, np.zeros(n_rows), [~is_last], [1], bounds).fun


def vertices(box):
    """By brute force: every way to put all shares but one at a bound."""
    found = []
    for free in range(box.n_classes):
        for ends in product(*zip(box.lower, box.upper, strict=True)):
            prior = np.array(ends)
            prior[free] += 1 - prior.sum()
            found += [prior] * bool(box.lower[free] - 1e-9 <= prior[free] <= box.upper[free] + 1e-9)
    return np.array(found)


def worst_by_program(shares, costs, radius):
    """max costs @ (shares + added - taken), with equal sums of at most `radius` moved."""
    T, scale = len(shares), costs.max() or 1
    moved, bounds = np.r_[np.ones(T), np.zeros(T)], [(0, 1)] * T + [(0, p) for p in shares]
    cost = np.r_[-costs, costs] / scale
    return (
        costs @ shares - scale * linprog(cost, [moved], [radius], [2 * moved - 1], [0], bounds).fun
    )


def test_regret_in_the_small_game():
    box = ml.Box([0, 0.1], [1, 0.5])
    solution, risks = ml.solve_minimax_regret(GAME, box), ml.solve_minimax(GAME, box)
    assert_allclose([*solution.rule[:, 1], solution.regret], [0, 0.625, 0.075], atol=1e-9)
    assert ml.worst_regret(GAME, risks.conditional_risks, box) == pytest.approx(0.12)


@pytest.mark.parametrize("seed", range(60))
def test_regret_against_all_mixtures_of_rules(seed):
    problem, box = random_game(seed, max_classes=4, max_profiles=4)
    solution, tolerance = ml.solve_minimax_regret(problem, box), 1e-6 * problem.loss.max()
    risks = vertices(box) @ all_risk_vectors(problem).T
    expected = value_of(risks - risks.min(axis=1, keepdims=True))
    assert solution.regret == pytest.approx(expected, abs=tolerance)
    inside = box.sample(50, seed)
    regrets = inside @ solution.conditional_risks - problem.bayes_risk(inside)
    assert regrets.max() <= solution.regret + tolerance
    at_prior = problem.risk(solution.rule, solution.prior)
    assert at_prior == pytest.approx(problem.bayes_risk(solution.prior), abs=tolerance)
    assert room_for_improvement(problem, solution.rule) < 1e-5


def test_over_all_priors_regret_is_risk_unless_right_answers_cost():
    assert ml.solve_minimax_regret(GAME).regret == pytest.approx(1 / 3)
    dear = ml.DiscreteProblem(SMALL, [[0, 1], [2, 1]])  # even a sick patient who is found costs 1
    assert ml.solve_minimax_regret(dear).regret == pytest.approx(1 / 3)
    assert ml.solve_minimax(dear).risk == pytest.approx(1)


def test_regret_takes_twelve_classes_and_names_its_limit():
    def solve(K):
        problem = ml.DiscreteProblem.from_counts(1 + 9 * np.eye(K))
        return ml.solve_minimax_regret(problem, ml.Box.around(np.full(K, 1 / K), 0.03))

    assert solve(12).regret < 0.01
    with pytest.raises(ValueError, match="30 classes has too many corners.*12 classes"):
        solve(30)
    model = ml.MinimaxClassifier(criterion="regret", box=ml.Box.around(np.full(30, 1 / 30), 0.01))
    with pytest.raises(ValueError, match="too many corners"):
        model.fit(np.arange(300.0)[:, None], np.arange(300) % 30)


def test_the_classifier_minimises_regret():
    X, y = [["clear"], ["shadow"]] * 2, ["healthy"] * 2 + ["sick"] * 2
    model = ml.MinimaxClassifier(criterion="regret", box={"sick": (0.1, 0.5)})
    model.fit(X, y, sample_weight=[80, 20, 40, 60])
    assert_allclose(model.decision_proba(X[:2])[:, 1], [0, 0.625], atol=1e-9)
    assert "the regret 0.075" in model.summary()
    assert not hasattr(model.set_params(criterion="risk").fit(X * 5, y * 5), "regret_")


def test_the_classifier_lowers_the_true_regret_of_gaussians():
    rng, y, shares = np.random.default_rng(0), np.arange(6000) % 2, np.array([0.05, 0.5])
    X, new = rng.normal(y)[:, None], rng.normal(y.repeat(10))[:, None]
    cuts = 0.5 + np.log((1 - shares) / shares)
    least = (1 - shares) * norm.sf(cuts) + shares * norm.cdf(cuts - 1)

    def regret(criterion):
        model = ml.MinimaxClassifier(box={1: shares}, criterion=criterion, random_state=0)
        risks = ml.conditional_risks(y.repeat(10), model.fit(X, y).predict(new))
        return (np.c_[1 - shares, shares] @ risks - least).max()

    assert regret("regret") < 0.1 < 0.2 < regret("risk")


@pytest.mark.parametrize(("radii", "risk"), [([0, 0.1], 5 / 13), (0.1, 5 / 12), (0.2, 1 / 2)])
def test_robust_values_of_the_small_game(radii, risk):
    assert ml.solve_robust_minimax(GAME, radii).risk == pytest.approx(risk)


@pytest.mark.parametrize("seed", range(40))
def test_robust_minimax_against_every_extreme_table(seed):
    problem, box = random_game(seed, max_classes=3, max_profiles=4)
    K, T = problem.likelihoods.shape
    radii = np.random.default_rng(seed).choice([0, 0.03, 0.2, 1], K)
    solution, scale = ml.solve_robust_minimax(problem, radii, box), problem.loss.max() or 1
    costs = problem.loss @ solution.rule.T
    true = list(map(worst_by_program, problem.likelihoods, costs, radii))
    assert_allclose(solution.conditional_risks, true, atol=1e-7 * scale)

    # Nature's extreme tables: one for each class and each order of the profiles.
    orders = [np.array(order) for order in product(range(T), repeat=T) if len(set(order)) == T]
    rules, payoffs = np.array(list(product(range(K), repeat=T))), []
    for k in range(K):
        tables = []
        for order in orders:
            table, left = problem.likelihoods[k].copy(), radii[k]
            for t in order[:-1]:
                taken = min(left, table[t])
                table[t], table[order[-1]], left = (
                    table[t] - taken,
                    table[order[-1]] + taken,
                    left - taken,
                )
            tables.append(table)
        payoffs.append(np.unique(np.round(tables, 12), axis=0) @ problem.loss[k][rules].T)
    rows = [
        prior @ np.array(each)
        for prior in np.unique(vertices(box), axis=0)
        for each in product(*payoffs)
    ]
    assert solution.risk == pytest.approx(value_of(np.array(rows)), abs=1e-6 * scale)


@pytest.mark.parametrize("seed", range(20))
def test_with_no_radius_it_is_minimax_and_nature_keeps_to_hers(seed):
    problem, box = random_game(seed)
    solution, scale = ml.solve_robust_minimax(problem, 0, box), problem.loss.max()
    assert solution.risk == pytest.approx(ml.solve_minimax(problem, box).risk, abs=1e-6 * scale)
    moved = worst_likelihoods(problem, solution.rule, 0.1)
    assert_allclose(moved.sum(axis=1), 1)
    assert np.abs(moved - problem.likelihoods).sum(axis=1).max() <= 0.2 + 1e-12


@pytest.mark.parametrize("seed", range(150))
def test_the_robust_rule_and_natures_side_are_a_saddle_point(seed):
    problem, box = random_game(seed)
    radii = np.random.default_rng(seed).choice([0, 0.03, 0.2, 0.5, 1], problem.n_classes)
    found, close = ml.solve_robust_minimax(problem, radii, box), 1e-6 * (problem.loss.max() or 1)
    assert (np.abs(found.likelihoods - problem.likelihoods).sum(axis=1) / 2 <= radii + 1e-7).all()
    assert (box.lower - 1e-7 <= found.prior).all()
    assert (found.prior <= box.upper + 1e-7).all()
    # No rule gets less against her side, and no move of hers gets more against the rule.
    least = ml.DiscreteProblem(found.likelihoods, problem.loss).bayes_risk(found.prior)
    worst = list(map(worst_by_program, problem.likelihoods, problem.loss @ found.rule.T, radii))
    assert [least, box.worst_risk(worst)] == pytest.approx([found.risk] * 2, abs=close)


@pytest.mark.parametrize(("radii", "message"), [([0.1] * 3, "one number or 2"), (10, "percent")])
def test_bad_radii(radii, message):
    with pytest.raises(ValueError, match=message):
        ml.solve_robust_minimax(GAME, radii)
