import numpy as np
import pytest
from numpy.testing import assert_allclose

import minimaxlab as ml
from tests import games

GAME = ml.DiscreteProblem(games.SMALL)


def test_the_start_is_projected():
    run = ml.projected_subgradient(GAME, ml.Box([0, 0], [1, 0.05]), start=[10 / 11, 1 / 11])
    assert_allclose(run.prior, [0.95, 0.05])
    assert run.risk == pytest.approx(0.05)


def test_the_first_step_by_hand():
    # g = (0.2, 0.4) and gamma = eta = 1, so z = (0.7, 0.9), which projects to (0.4, 0.6).
    assert_allclose(ml.projected_subgradient(GAME, n_iter=2).priors, [[0.5, 0.5], [0.4, 0.6]])


def test_the_averaged_rule_is_nearly_minimax():
    assert GAME.conditional_risks(ml.projected_subgradient(GAME).rule).max() <= 1 / 3 + 0.001


@pytest.mark.parametrize("loss", [[[0, 1], [10, 0]], [[0, 10], [10, 0]]])
def test_the_gap_closes_when_the_normalisers_differ(loss):
    run = ml.projected_subgradient(ml.DiscreteProblem(games.SMALL, loss))
    assert run.gap < 0.01  # an unweighted average stays above 1


def test_gap_and_bound_both_cover_the_true_shortfall():
    for seed in range(60):
        problem, box = games.random_game(seed)
        run, slack = ml.projected_subgradient(problem, box, n_iter=100), 1e-9 * problem.loss.max()
        shortfalls = games.plain_program(problem, box) - np.maximum.accumulate(run.risks)
        assert (shortfalls >= -slack).all()
        assert (shortfalls <= np.minimum(run.gaps, run.bounds) + slack).all()
        worst = games.worst_risk_by_program(problem.conditional_risks(run.rule), box)
        assert worst == pytest.approx(run.risk + run.gap, abs=slack)
        assert all(map(box.contains, run.priors[::10]))


def test_the_bound_as_printed_fails_for_a_large_loss():
    problem = ml.DiscreteProblem(games.SMALL, [[0, 100], [100, 0]])
    run = ml.projected_subgradient(problem, n_iter=3)
    printed = ml.subgradient_bound(1 / np.arange(1, 4))[-1]
    assert printed < 100 / 3 - run.risk <= run.bound


def test_it_stops_at_the_first_gap_within_tol():
    run = ml.projected_subgradient(GAME, tol=0.01, steps=lambda n: n**-0.75)
    assert run.gap <= 0.01 < run.gaps[:-1].min()


def test_steps_must_be_positive():
    with pytest.raises(ValueError, match=r"steps\[1\] is 0"):
        ml.projected_subgradient(GAME, steps=[1, 0])
