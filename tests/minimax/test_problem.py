import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import minimaxlab as ml
from tests.games import SMALL, all_risk_vectors, random_game


def test_bayes_rule_and_v_agree_with_brute_force():
    for seed in range(200):
        problem, box = random_game(seed, max_classes=3, max_profiles=5)
        priors = np.vstack([box.sample(3, seed), np.eye(problem.n_classes)])
        best = (priors @ all_risk_vectors(problem).T).min(axis=1)
        tolerance = 1e-12 * problem.loss.max()
        assert_allclose(problem.bayes_risk(priors), best, atol=tolerance)
        assert_allclose(
            [problem.risk(problem.bayes_rule(p), p) for p in priors], best, atol=tolerance
        )
        assert_allclose(
            [problem.decision_costs(p).min(1).sum() for p in priors], best, atol=tolerance
        )


def test_the_risk_vector_is_a_supergradient():
    for seed in range(100):
        problem, _ = random_game(seed)
        here, *elsewhere = ml.Box.simplex(problem.n_classes).sample(10, seed)
        risks = problem.conditional_risks(problem.bayes_rule(here))
        assert (problem.bayes_risk(elsewhere) <= elsewhere @ risks * (1 + 1e-12)).all()


def test_a_tied_profile_is_counted_once():
    problem = ml.DiscreteProblem([[0.5, 0.5], [0.5, 0.5]])
    assert_array_equal(problem.bayes_rule([0.5, 0.5]).sum(axis=1), 1)
    assert problem.bayes_risk([0.5, 0.5]) == 0.5


def test_an_empty_profile_is_decided_by_the_prior_and_the_loss():
    problem = ml.DiscreteProblem.from_counts([[3, 0], [1, 0]], [[0, 1], [10, 0]])
    assert problem.bayes_rule([0.92, 0.08])[1].tolist() == [1, 0]
    assert problem.bayes_rule([0.90, 0.10])[1].tolist() == [0, 1]


def test_priors_that_miss_one_by_rounding_are_accepted():
    problem = ml.DiscreteProblem([[1], [1], [1]])
    for prior in ([0.33] * 3, [0.333] * 3, np.full(3, 1 / 3, np.float32)):
        assert problem.bayes_risk(prior) == pytest.approx(2 / 3)


def test_a_problem_cannot_be_changed_through_its_input_or_its_arrays():
    table = np.array(SMALL)
    problem = ml.DiscreteProblem(table)
    table[0] = 0
    assert_allclose(problem.likelihoods, SMALL)
    with pytest.raises(ValueError, match="read-only"):
        problem.loss[0, 0] = 1


GAME = ml.DiscreteProblem(SMALL)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GAME.bayes_risk([85, 15]), r"prior\[0\] is 85.*percent"),
        (lambda: GAME.bayes_risk([0.52, 0.58]), "sum of prior is 1.1"),
        (lambda: GAME.bayes_rule([1.0]), "one entry per class"),
        (lambda: GAME.bayes_rule([-0.1, 1.1]), r"prior\[0\] is -0.1"),
        (lambda: GAME.conditional_risks([0, 1]), "row for each profile"),
        (lambda: GAME.conditional_risks([[1, 1], [0, 1]]), r"sum of rule\[0\] is 2"),
        (lambda: ml.DiscreteProblem(SMALL, [[0, 1, 1], [1, 0, 1]]), r"shape \(2, 3\)"),
        (lambda: ml.DiscreteProblem(SMALL, [[0, -1], [1, 0]]), r"loss\[0, 1\] is -1"),
        (lambda: ml.DiscreteProblem(SMALL, [[0, 1], [np.nan, 0]]), r"loss\[1, 0\] is nan"),
        (lambda: ml.DiscreteProblem([[8, 2], [4, 6]]), "from_counts"),
        (lambda: ml.DiscreteProblem([[0.5, 0.5], [1]]), "equal length"),
        (lambda: ml.DiscreteProblem([[0.5, 0.5]]), "two classes"),
        (lambda: ml.DiscreteProblem.from_counts([[1, 2], [0, 0]]), r"counts\[1\] is 0"),
        (lambda: ml.DiscreteProblem.from_counts(np.broadcast_to(1, (1000, 10**9))), "limit"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
