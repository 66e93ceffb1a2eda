"""The adjusted count, its limits and the test of a mixture, on plain arrays."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import softmax

from minimaxlab.minimax.cautious import HeldOut
from minimaxlab.minimax.mixtures import adjusted_count, misfits, moments


def held_out(likelihoods, y, scale=1):
    sizes = np.bincount(y)
    return HeldOut(likelihoods, y, 1 / sizes[y], scale * sizes)


def bells(y, rng):
    """Two columns, and likelihoods from the first that are far too sure."""
    X = rng.normal(size=(len(y), 2)) + np.outer(y, [1.5, 1])
    return X, softmax(np.outer(4 * X[:, 0] - 1, [0, 1]), axis=1)


@pytest.mark.parametrize(("k", "n"), [(0, 10), (1, 10), (7, 30), (499, 500), (40, 40)])
def test_with_a_perfect_scorer_and_endless_labels_the_limits_are_wilsons(k, n):
    count = adjusted_count(held_out(np.eye(2), np.arange(2), 10**12), np.array([0.5, 0.5]))
    box = count.limits(count(np.eye(2)[None, 1 * (np.arange(n) < k)]), n, 0.05)
    wilson = stats.binomtest(k, n).proportion_ci(0.95, "wilsoncc")
    assert_allclose([box.lower[1], box.upper[1]], wilson, atol=1e-6)


def test_wrong_likelihoods_still_give_the_shares_of_a_mixture_of_their_own_rows():
    y = np.arange(400) % 2
    likelihoods = bells(y, np.random.default_rng(0))[1]
    count = adjusted_count(held_out(likelihoods, y), np.array([0.9, 0.1]))
    batch = np.vstack([likelihoods[y == 0], *[likelihoods[y == 1]] * 3])
    assert_allclose(count(batch).mean(axis=0), [0.25, 0.75])


@pytest.mark.parametrize(("m", "n"), [(2000, 100), (400, 400), (400, 4000)])
def test_an_honest_batchs_gap_is_no_larger_than_its_standard_error_says(m, n):
    rng, y, z = np.random.default_rng(0), np.arange(m) % 2, []
    for _ in range(300):
        (X, old), (X_new, new) = bells(y, rng), bells(1 * (rng.random(n) < 0.2), rng)
        rows = held_out(old, y)
        counts = adjusted_count(rows, np.array([0.8, 0.2]))(new)
        gaps, errors, _ = misfits(X_new, counts, moments(X, rows), n)
        z.append(gaps[1] / errors[1])
    assert abs(np.mean(z)) < 0.2
    assert 0.7 < np.std(z) < 1.1
