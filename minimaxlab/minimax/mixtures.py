"""If only the prior has shifted, every mean of the new rows is the same mixture of the classes'.

That gives the prior, with normal limits that count the noise of both samples, and a test.
"""

import numpy as np
from numpy.polynomial import Polynomial
from scipy.stats import norm

from minimaxlab.checks import Array, Indices
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.cautious import HeldOut
from minimaxlab.minimax.problem import Prior
from minimaxlab.records import Record

IMAGINED_ROWS = 2  # of each class, that look like the others: no error seen is not no error
APART = 3.5  # standard errors between two classes whose shares can be estimated


class Moments(Record):
    """Of d features of labelled rows, in each class."""

    means: Array  #: K x d
    variances: Array
    sizes: Array  #: the independent rows of each class


def moments(features: Array, rows: HeldOut) -> Moments:
    each = [(rows.weights[rows.y == k], features[rows.y == k]) for k in range(len(rows.sizes))]
    means, squares = (np.array([w @ values**power for w, values in each]) for power in (1, 2))
    return Moments(means, (squares - means**2).clip(min=0), rows.sizes)


class AdjustedCount(Record):
    """K features of a row, of which the k-th has mean 1 in class k and 0 in the others.

    So their mean over new rows estimates the prior, however wrong the likelihoods may be.
    """

    prior: Prior
    inverse: Array  #: of the classes' mean posteriors at that prior
    variances: Array  #: K x K: in each class, of each feature
    sizes: Array

    def __call__(self, likelihoods: Array) -> Array:
        return posteriors(likelihoods, self.prior) @ self.inverse

    @property
    def spread(self) -> float:
        """The largest standard deviation of a feature, were the classes equally common."""
        K = len(self.sizes)
        return np.sqrt(self.variances.mean(axis=0).max() + (K - 1) / K**2)

    def limits(self, counts: Array, n: float, delta: float) -> Box:
        """A box that holds the prior of n independent new rows with a chance near 1 - delta.

        `counts` is folds x rows x K. A share t is kept if their mean lies within z standard errors
        of it, worked out as if t were true (Wilson; Fieller), give or take half a row.
        """
        shares, sizes = counts.mean(axis=(0, 1)), self.sizes
        K, t = len(sizes), Polynomial([0, 1])
        z, nearest = norm.isf(delta / 2 / (K if K > 2 else 1)), Box.simplex(K).project(shares)
        strays = self.variances.mean(axis=0) + np.where(np.eye(K), 1, 1 / (K - 1))
        variances = self.variances + IMAGINED_ROWS * strays / sizes[:, None]
        # Each held-out row trained the other folds. The more they disagree, the more that counts.
        unrest = 2 * counts.var(axis=0).mean(axis=0)

        def ends(k: int) -> tuple[float, float]:
            others = np.where(np.arange(K) == k, 0, nearest + 1e-9)
            others, each = others / others.sum(), variances[:, k]
            new = t * each[k] + (1 - t) * (others @ each) + t * (1 - t)
            noise = (each + unrest[k]) / sizes
            labelled = t**2 * noise[k] + (1 - t) ** 2 * (others**2 @ noise)
            kept = [nearest[k]]
            for share in (shares[k] + np.array([-0.5, 0.5]) / n).clip(0, 1):
                excess = (share - t) ** 2 - z**2 * (new / n + labelled)
                kept += [end for end in (0, 1) if excess(end) <= 0]
                kept += [r.real for r in excess.roots() if not r.imag and 0 < r.real < 1]
            return min(kept), max(kept)

        return Box(*np.transpose([ends(k) for k in range(K)]))


def adjusted_count(rows: HeldOut, guess: Prior) -> AdjustedCount:
    """Posteriors at the true prior are the least noisy features. A fifth of the even prior is mixed
    into the guess, or a class that seems absent would rest on its few surest rows."""
    prior = (4 * guess + 1 / len(guess)) / 5
    features = posteriors(rows.likelihoods, prior)
    inverse = np.linalg.pinv(moments(features, rows).means)
    return AdjustedCount(prior, inverse, moments(features @ inverse, rows).variances, rows.sizes)


def posteriors(likelihoods: Array, prior: Prior) -> Array:
    return likelihoods * prior / (likelihoods @ prior)[..., None]


def alike_pairs(rows: HeldOut) -> Indices:
    """The classes j < k where j's likelihood, less k's, is not clearly higher in j than in k."""
    leads = moments(rows.likelihoods[np.arange(len(rows.y)), rows.y, None] - rows.likelihoods, rows)
    gaps, sizes = leads.means + leads.means.T, rows.sizes[:, None]
    noise = (leads.variances + IMAGINED_ROWS * gaps**2 / sizes) / sizes
    return np.argwhere(np.triu(gaps <= APART * np.sqrt(noise + noise.T) + 1e-6, 1))


def misfits(features: Array, counts: Array, known: Moments, n: float) -> tuple[Array, Array, Array]:
    """How far each feature's mean lies from the mixture that the adjusted counts find; the
    standard error of that, were the classes as they were; and the feature's own spread.

    What a row's counts leave unexplained has mean 0 in every class. So its variance in the n new
    rows bounds that of the labelled ones too.
    """
    rest = features - counts @ known.means
    prior = Box.simplex(len(known.sizes)).project(counts.mean(axis=0))
    noise, seen = 1 / n + (prior / known.sizes).max(), features.var(axis=0)
    expected = prior @ (known.variances + (known.means - prior @ known.means) ** 2)
    # Both samples have a say in a feature's variance, and a rare value may be in neither.
    pooled = np.minimum(seen, seen + (expected - seen) / (n * noise))
    unseen = (expected - seen).clip(min=0) + noise
    variances = rest.var(axis=0) * pooled / (seen + 1e-300) + unseen
    return rest.mean(axis=0), np.sqrt(noise * variances), np.sqrt(pooled + unseen)
