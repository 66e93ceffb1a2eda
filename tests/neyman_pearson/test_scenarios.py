"""Programs on known scenarios."""

import numpy as np
import pytest

import minimaxlab as ml
from minimaxlab.course.kit.shapes.triangle import grid
from minimaxlab.neyman_pearson.scenarios import Scenarios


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
