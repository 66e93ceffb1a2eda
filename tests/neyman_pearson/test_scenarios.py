"""Programs on known scenarios."""

from itertools import combinations
from math import comb

import numpy as np
import pytest
from scipy.optimize import linprog

import minimaxlab as ml
from minimaxlab.course.kit.shapes.triangle import grid
from minimaxlab.neyman_pearson.scenarios import Scenarios, discarding_bound, droppable_draws


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("alpha", [0, 0.2, 0.5])
def test_no_point_of_a_grid_beats_the_exact_solution(seed, alpha):
    rng = np.random.default_rng(seed)
    values = np.c_[np.full(6, -0.5), rng.uniform(-1, 1, (6, 2))]
    model, costs = Scenarios(values, rng.dirichlet(np.ones(6))), np.array([3, *rng.random(2)])
    weights, points = model.solve_exact(costs, alpha), grid(200)[0]
    allowed = points[(points @ values.T > 0) @ model.probabilities <= alpha]
    assert model.failure_probability(weights) <= alpha
    assert (allowed @ costs).min() - 0.05 < weights @ costs <= (allowed @ costs).min() + 1e-9


@pytest.mark.parametrize("seed", range(10))
def test_the_exact_solution_is_the_same_at_any_scale(seed):
    rng = np.random.default_rng(seed)
    values = np.c_[np.full(12, -0.5), rng.uniform(-1, 1, (12, 3))]
    chances, costs = rng.dirichlet(np.ones(12)), np.array([3, *rng.random(3)])
    expected = Scenarios(values, chances).solve_exact(costs, 0.2)
    for scale in (1e-6, 1e-12, 10.0 ** -rng.integers(0, 9, (12, 1))):
        weights = Scenarios(values * scale, chances).solve_exact(costs * 1e-7, 0.2)
        assert weights == pytest.approx(expected, abs=1e-7)
        assert (values @ weights > 1e-9) @ chances <= 0.2


def test_the_solvers_tolerance_buys_no_extra_failure():
    over = Scenarios([[-1, -1], [-1, 1], [-1, 1]], [0.8 - 2e-8, 0.1 + 1e-8, 0.1 + 1e-8])
    assert over.solve_exact([1, 0], 0.2) == pytest.approx([0.5, 0.5])
    barely = Scenarios([[-1, 3e-7], [-1, -1]], [0.5, 0.5])
    assert barely.solve_exact([1, 0], 0.1)[0] == pytest.approx(3e-7, rel=0.01)


def test_the_robust_solution_heeds_a_rare_scenario_but_not_an_impossible_one():
    values = [[-1, -1], [-1, 1]]
    assert Scenarios(values, [1, 1e-12]).solve_exact([1, 0], 0) == pytest.approx([0.5, 0.5])
    assert Scenarios(values, [1, 0]).solve_exact([1, 0], 0) == pytest.approx([0, 1])


def test_bad_scenarios_are_explained():
    doomed = Scenarios([[1, 0.5]], [1])
    with pytest.raises(ml.InfeasibleError, match="Raise alpha"):
        doomed.solve_exact([1, 0], 0.5)
    with pytest.raises(ValueError, match="each of the 2 columns"):
        doomed.solve_exact([1, 0, 2], 0.5)
    with pytest.raises(ValueError, match="each of the 2 columns"):
        doomed.failure_probability([1, 0, 0])


def test_cvar_is_the_mean_of_the_worst_share():
    rng = np.random.default_rng(0)
    values, counts = rng.uniform(-1, 1, (7, 3)), rng.multinomial(100, np.ones(7) / 7)
    weights = rng.dirichlet(np.ones(3), 5)
    worst = np.sort(np.repeat(weights @ values.T, counts, axis=1))[:, -30:]
    assert Scenarios(values, counts).cvar(weights, 0.3) == pytest.approx(worst.mean(axis=1))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("scale", [1, 1e-8])
def test_cvar_is_solved_exactly_and_lies_between_the_chance_and_the_other_constraints(seed, scale):
    rng = np.random.default_rng(seed)
    values = np.c_[np.full(6, -1), rng.uniform(-1, 1, (6, 2))]
    model, costs = Scenarios(values, rng.dirichlet(np.ones(6))), np.array([3, *rng.random(2)])
    weights = Scenarios(scale * values, model.probabilities).solve_cvar(scale * costs, 0.3)
    points = grid(200)[0]
    best = (points[model.cvar(points, 0.3) <= 0] @ costs).min()
    assert best - 0.05 < weights @ costs <= best + 1e-9
    assert model.failure_probability(weights) <= 0.3
    dearer = min(model.solve_exact(costs, 0) @ costs, model.solve_convexified(costs, 0.3).value)
    assert model.solve_exact(costs, 0.3) @ costs - 1e-9 <= weights @ costs <= dearer + 1e-9


def test_cvar_on_the_reserve_fund():
    costs = [3, 1.5, 0]
    assert ml.datasets.reserve_fund().solve_cvar(costs, 0.05) @ costs == pytest.approx(1.5625)
    assert ml.datasets.reserve_fund().solve_cvar(costs, 1e-18) @ costs == pytest.approx(1.875)
    with pytest.raises(ValueError, match="too small beside"):
        Scenarios([[-1, -1], [-1e-12, 1e-12]], [0.5, 0.5]).solve_cvar([1, 0], 0.1)
    with pytest.raises(ml.InfeasibleError, match="CVaR"):
        Scenarios([[1, 0.5], [-1, -1]], [0.2, 0.8]).solve_cvar([1, 2], 0.1)


@pytest.mark.parametrize(("alpha", "n_free"), [(0.1, 1), (0.1, 2), (0.01, 5), (0.9, 3)])
def test_the_least_number_of_scenarios_by_search(alpha, n_free):
    def bound(n):
        return sum(comb(n, i) * alpha**i * (1 - alpha) ** (n - i) for i in range(n_free))

    n = ml.bounds.least_scenarios(alpha, n_free, 0.05)
    assert bound(n) <= 0.05 < bound(n - 1)
    assert ml.bounds.scenario_bound(n, n_free, alpha) == pytest.approx(bound(n))


PLANE = np.array([[1, -1, 0] / np.sqrt(2), [1, 1, -2] / np.sqrt(6)])


def tangents(size):
    """Each scenario is a tangent to a circle of weights, so two draws fix every solution."""
    angles = np.linspace(0, 2 * np.pi, size, endpoint=False)
    return Scenarios(np.c_[np.cos(angles), np.sin(angles)] @ PLANE - 0.1, np.ones(size))


def test_the_scenario_bound_is_attained_and_the_bound_for_one_variable_fails():
    circle = tangents(2000)

    def trial(rng):
        seen = Scenarios(rng.choice(circle.values, 25), np.ones(25))
        return circle.failure_probability(seen.solve_exact(PLANE[0], 0)), 0

    low, high = ml.monte_carlo(trial, 0.1, 400).interval
    assert ml.bounds.scenario_bound(25, 1, 0.1) < low < ml.bounds.scenario_bound(25, 2, 0.1) < high


@pytest.mark.parametrize("n", [46, 61, 200, 557, 5000])
def test_with_one_variable_the_draws_to_drop_give_the_safe_rank(n):
    assert n - droppable_draws(n, 1, 0.1, 0.05) == ml.order_statistics.threshold_rank(n, 0.1, 0.05)


def test_a_term_of_the_discarding_bound_is_the_mean_number_of_violations_on_a_circle():
    """Any two tangents meet at a solution, which fails in just the draws that lie between them."""
    n, alpha = 20, 0.2
    angles = np.random.default_rng(0).uniform(-0.5, 0.5, (40_000, n))  # in turns, from the cheapest
    left, right = (np.sort(np.where(side > 0, side, 9))[:, :3] for side in (-angles, angles))
    spans = left[:, :, None] + right[:, None, :]  # each solution's true chance of failure
    n_failed = np.add.outer(range(3), range(3))
    for r in range(3):
        mean = (spans[:, n_failed <= r] > alpha).sum(axis=1).mean()
        assert discarding_bound(n, r, 2, alpha) == pytest.approx(min(mean, 1), rel=0.04)
    assert discarding_bound(n, 1, 2, alpha) < 0.5


@pytest.mark.parametrize("seed", range(5))
def test_discarding_beats_or_equals_every_choice_of_draws_to_drop(seed):
    rng = np.random.default_rng(seed)
    model = Scenarios(np.c_[np.full(9, -0.5), rng.uniform(-1, 1, (9, 2))], np.ones(9))
    costs, counts = np.array([3, *rng.random(2)]), model.sample(14, seed)
    draws = model.values.repeat(counts, axis=0)
    assert droppable_draws(14, 2, 0.5, 0.2) == 2
    least = min(
        linprog(costs, draws[[*kept]], np.zeros(12), [[1, 1, 1]], [1]).fun
        for kept in combinations(range(14), 12)
    )
    weights = model.solve_discarding(costs, counts, 0.5, 0.2)
    assert weights @ costs == pytest.approx(least)
    assert (draws @ weights > 1e-9).sum() <= 2


def test_discarding_keeps_its_level_when_draws_tie_and_dropping_a_share_alpha_does_not():
    circle, costs, failures = tangents(24), PLANE[0] + 0.1 * PLANE[1], []
    for seed in range(100):
        counts = circle.sample(40, seed)
        naive = Scenarios(circle.values, counts).solve_exact(costs, 0.24)
        safe = circle.solve_discarding(costs, counts, 0.24, 0.2)
        failures.append(circle.failure_probability([safe, naive]))
    n_safe, n_naive = (np.array(failures) > 0.24).sum(axis=0)
    assert droppable_draws(40, 2, 0.24, 0.2) == 3
    assert 0 < n_safe <= 20 < 60 < n_naive


def test_discarding_explains_bad_counts_and_is_safe_past_the_range_of_floats():
    storm = Scenarios([[-1, -1], [-1, 1]], [0.9, 0.1])
    with pytest.raises(ml.InfeasibleError, match="at least 29 draws.*there are 28"):
        storm.solve_discarding([1, 0], [27, 1], 0.1, 0.05)
    with pytest.raises(ValueError, match="numbers of draws"):
        storm.solve_discarding([1, 0], [0.9, 0.1], 0.1, 0.05)
    with pytest.raises(ValueError, match="counts needs one number for each"):
        storm.solve_discarding([1, 0], [100], 0.1, 0.05)
    assert discarding_bound(100_000, 5000, 500, 0.1) == 1
