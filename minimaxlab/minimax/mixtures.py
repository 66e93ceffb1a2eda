"""If only the prior has shifted, every mean of the new rows is the same mixture of the classes'.

That gives the prior, with normal limits that count the noise of both samples, and a test.
"""

import numpy as np
from numpy.polynomial import Polynomial
from scipy.stats import norm

from minimaxlab.checks import Array, Indices
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.problem import Prior
from minimaxlab.records import Record

IMAGINED_ROWS = 2  # of each class, that look like the others: no error seen is not no error


class Moments(Record):
    """Of d features of labelled rows, in each class."""

    means: Array  #: K x d
    variances: Array
    sizes: Array  #: the independent rows of each class


def moments(features: Array, y: Indices, weights: Array, sizes: Array) -> Moments:
    """Each class's `weights` sum to 1."""
    each = [(weights[y == k], features[y == k]) for k in range(len(sizes))]
    means, squares = (np.array([w @ rows**power for w, rows in each]) for power in (1, 2))
    return Moments(means, (squares - means**2).clip(min=0), sizes)


def share_limits(shares: Array, counts: Moments, n: float, delta: float) -> Box:
    """Limits on the prior of n new rows, which all hold with a chance near 1 - delta.

    `shares` is their mean of K *adjusted counts*: features of which the k-th has mean 1 in class k,
    and 0 in the others. A share t is kept if it lies within z standard errors, where those are
    worked out as if t were true (Wilson; Fieller).
    """
    K, t, sizes = len(shares), Polynomial([0, 1]), counts.sizes
    z, nearest = norm.isf(delta / 2 / (K if K > 2 else 1)), Box.simplex(K).project(shares)
    strays = counts.variances.mean(axis=0) + np.where(np.eye(K), 1, 1 / (K - 1))
    variances = counts.variances + IMAGINED_ROWS * strays / sizes[:, None]

    def limits(k: int) -> tuple[float, float]:
        others, own = np.where(np.arange(K) == k, 0, nearest + 1e-9), variances[k, k]
        others, rest = others / others.sum(), variances[:, k]
        new = t * own + (1 - t) * (others @ rest) + t * (1 - t)
        labelled = t**2 * own / sizes[k] + (1 - t) ** 2 * (others**2 @ (rest / sizes))
        excess = (shares[k].clip(0, 1) - t) ** 2 - z**2 * (new / n + labelled)
        ends = [nearest[k], *(end for end in (0, 1) if excess(end) <= 0)]
        ends += [root.real for root in excess.roots() if not root.imag and 0 < root.real < 1]
        return min(ends), max(ends)

    return Box(*np.transpose([limits(k) for k in range(K)]))


def misfits(features: Array, counts: Array, known: Moments, n: float) -> tuple[Array, Array, Array]:
    """How far each feature's mean lies from the mixture that the adjusted counts find; the
    standard error of that, were the classes as they were; and the feature's own spread.

    What a row's counts leave unexplained has mean 0 in every class. So its variance in the new
    rows bounds that of the labelled ones too.
    """
    rest = features - counts @ known.means
    prior: Prior = Box.simplex(len(known.sizes)).project(counts.mean(axis=0))
    noise = 1 / n + (prior / known.sizes).max()
    expected = prior @ (known.variances + (known.means - prior @ known.means) ** 2)
    # A few new rows may show no spread at all, and a rare value may be in neither sample.
    unseen = (expected - features.var(axis=0)).clip(min=0) + noise
    spreads = np.sqrt(features.var(axis=0) + unseen)
    return rest.mean(axis=0), np.sqrt(noise * (rest.var(axis=0) + unseen)), spreads
