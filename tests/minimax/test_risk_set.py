import numpy as np
from numpy.testing import assert_allclose

import minimaxlab as ml
from tests import games


def test_the_corners_reach_as_far_as_any_rule_in_every_direction():
    directions = np.random.default_rng(0).normal(size=(2, 50))
    for seed in range(100):
        problem, _ = games.random_game(seed, max_classes=2, max_profiles=6)
        ours, brute = ml.risk_set(problem), games.all_risk_vectors(problem)
        assert_allclose(
            (ours @ directions).max(0), (brute @ directions).max(0), atol=1e-9 * problem.loss.max()
        )
