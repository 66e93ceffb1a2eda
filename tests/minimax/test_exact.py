import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.stats import norm

import minimaxlab as ml
from tests import games


def test_the_small_game_with_an_asymmetric_loss():
    solution = ml.solve_minimax(ml.DiscreteProblem(games.SMALL, [[0, 1], [10, 0]]))
    assert_allclose(solution.prior, [5 / 6, 1 / 6])
    assert solution.risk == pytest.approx(5 / 6)


@pytest.mark.parametrize(("first_seed", "max_profiles"), [(0, 40), (1000, 40), (2000, 600)])
def test_value_certificate_and_admissibility_on_seeded_games(first_seed, max_profiles):
    for seed in range(first_seed, first_seed + 150):
        problem, box = games.random_game(seed, max_profiles=max_profiles)
        solution, tolerance = ml.solve_minimax(problem, box), 1e-7 * problem.loss.max()
        value = games.plain_program(problem, box)
        risks = np.einsum("kt,tl,kl->k", problem.likelihoods, solution.rule, problem.loss)
        assert box.contains(solution.prior)
        assert solution.rule.min() >= 0
        assert_allclose(solution.rule.sum(axis=1), 1)
        assert_allclose(solution.conditional_risks, risks, atol=tolerance)
        assert abs(solution.risk - value) <= tolerance
        assert games.worst_risk_by_program(risks, box) <= value + tolerance
        assert solution.gap <= tolerance
        assert games.room_for_improvement(problem, solution.rule) <= 1e-7


def test_value_agrees_with_the_game_between_all_rules_and_all_corners():
    for seed in range(200):
        problem, box = games.random_game(seed, max_classes=3, max_profiles=4)
        scale = problem.loss.max() or 1
        payoffs = box.corners() @ games.all_risk_vectors(problem).T / scale
        n_corners, n_rules = payoffs.shape
        value = linprog(
            np.r_[np.zeros(n_rules), 1],
            A_ub=np.c_[payoffs, -np.ones(n_corners)],
            b_ub=np.zeros(n_corners),
            A_eq=[np.r_[np.ones(n_rules), 0]],
            b_eq=[1],
        ).fun
        assert ml.solve_minimax(problem, box).risk / scale == pytest.approx(value, abs=1e-7)


def test_gaussian_games_with_twin_classes_and_tiny_likelihoods():
    for seed in range(300):
        rng = np.random.default_rng(seed)
        size, x = rng.integers(2, 7), np.linspace(-4, 12, rng.choice([20, 50, 300]))
        loss = rng.integers(1, 11, (size, size)) * (1 - np.eye(size))
        problem = ml.DiscreteProblem.from_counts(norm.pdf(x, rng.integers(0, 9, (size, 1))), loss)
        solution = ml.solve_minimax(problem)
        risks = np.einsum("kt,tl,kl->k", problem.likelihoods, solution.rule, loss)
        value = ((problem.likelihoods.T * solution.prior) @ loss).min(axis=1).sum()
        assert risks.max() - value <= 1e-6  # so both are optimal


@pytest.mark.parametrize("seeds", [range(40), [146, 181, 262, 487]], ids=["any", "the worst"])
def test_awkward_games_with_up_to_fifty_classes(seeds):
    for problem, box in map(games.awkward_game, seeds):
        solution = ml.solve_minimax(problem, box)
        risks = np.einsum("kt,tl,kl->k", problem.likelihoods, solution.rule, problem.loss)
        value = ((problem.likelihoods.T * solution.prior) @ problem.loss).min(axis=1).sum()
        assert box.contains(solution.prior)
        assert_allclose(solution.rule.sum(axis=1), 1)
        assert games.worst_risk_by_program(risks, box) - value <= 2e-7 * problem.loss.max()


def test_a_game_on_which_highs_would_circle_for_ever():
    densities = norm.pdf(np.linspace(-4, 12, 300), [[7], [6], [7], [0], [7]])
    risk = ml.solve_minimax(ml.DiscreteProblem.from_counts(densities)).risk
    assert risk == pytest.approx(2 / 3, abs=0.03)  # three classes cannot be told apart


def test_where_no_rule_need_err_the_prior_leaves_no_class_out():
    assert_allclose(ml.solve_minimax(ml.DiscreteProblem(np.eye(4))).prior, 0.25)


def test_a_class_that_nature_ignores_is_still_classified():
    problem = ml.DiscreteProblem([[0.8, 0.2, 0], [0.4, 0.6, 0], [0, 0, 1]])
    assert_allclose(ml.solve_minimax(problem).conditional_risks, [1 / 3, 1 / 3, 0], atol=1e-9)


def test_likelihoods_that_span_hundreds_of_orders_of_magnitude():
    x = np.linspace(-30, 32, 20_001)
    solution = ml.solve_minimax(
        ml.DiscreteProblem.from_counts(np.exp(-((x - [[0], [2]]) ** 2) / 2))
    )
    assert solution.risk == pytest.approx(0.158655, abs=1e-5)  # P(N(0, 1) > 1)
    assert (solution.rule[x < 0.99, 0] == 1).all()
    assert (solution.rule[x > 1.01, 1] == 1).all()


def test_an_empty_profile_gets_the_decision_of_the_prior():
    solution = ml.solve_minimax(ml.DiscreteProblem([[0.8, 0.2, 0], [0.4, 0.6, 0]]))
    assert solution.rule[2].tolist() == [0, 1]


def test_a_box_of_the_wrong_size_is_refused():
    with pytest.raises(ValueError, match="bounds 3 classes, but there are 2"):
        ml.solve_minimax(ml.DiscreteProblem(games.SMALL), ml.Box.simplex(3))
