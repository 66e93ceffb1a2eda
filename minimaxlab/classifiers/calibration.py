"""Read held-out scores as likelihoods of the classes."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from minimaxlab.checks import Array, Indices, shares_of_class
from minimaxlab.inputs.sample import Sample
from minimaxlab.records import Record

SLACK = 0.5  # how far an offset is expected to be from 0


@dataclass(frozen=True, eq=False, repr=False)
class Calibration(Record):
    """A weighted sum of log-probabilities, an offset for each class, and some doubt."""

    weights: Array  #: one for each model, and one for the log of `shares`
    offsets: Array
    doubt: float  #: the share of rows whose scores mean nothing, such as outliers
    shares: Array  #: of the classes in training, which a model's scores may reflect

    def log_likelihoods(self, scores: Array) -> Array:
        """n x K, up to a constant for each row: the log-probabilities under equal priors."""
        logs = scores @ self.weights[:-1] + self.weights[-1] * np.log(self.shares) + self.offsets
        return np.log((1 - self.doubt) * softmax(logs, axis=1) + self.doubt / len(self.shares))


def calibrate(scores: Array, sample: Sample, rows: Indices) -> Calibration:
    """The calibration with the least log loss on these rows. A class with none takes no part.

    `scores` is n x K x M: the log-probabilities of M models. Few rows should move it little, so
    the weights have a standard normal prior round those of a plain mean, and the offsets a
    narrower one round 0. A class weighs as the root of its size: a rare one must be heard, but
    only a common one can show how heavy the tails are.
    """
    present, y = np.unique(sample.y[rows], return_inverse=True)
    shares, sizes = np.where(sample.shares > 0, sample.shares, 1), sample.sizes[present]
    scores, prior = scores[rows][:, present], sizes**0.5 / (sizes**0.5).sum()
    (n, K, M), own = scores.shape, (np.arange(len(y)), y)
    readings = np.dstack([scores, np.tile(np.log(shares[present]), (n, 1))])
    row_weights = shares_of_class(sample.share_of_class[rows], y) * prior[y]
    center = np.r_[np.full(M, 1 / M), np.zeros(K + 2)]
    stiffness = np.r_[np.ones(M + 1), np.full(K, SLACK**-2), 1] * (prior**2 / sizes).sum()

    def loss_and_gradient(theta: Array) -> tuple[float, Array]:
        weights, offsets, doubt = theta[: M + 1], theta[M + 1 : -1], theta[-1] / 10
        sure = softmax(readings @ weights + offsets, axis=1)
        chances, pull = (1 - doubt) * sure + doubt / K, stiffness * (theta - center)
        loss = row_weights @ np.log(chances @ prior / chances[own]) + pull @ (theta - center) / 2
        by_chance = np.outer(row_weights / (chances @ prior), prior)
        by_chance[own] -= row_weights / chances[own]
        by_log = (1 - doubt) * sure * (by_chance - (by_chance * sure).sum(axis=1, keepdims=True))
        by_doubt = (by_chance * (1 / K - sure)).sum() / 10
        return loss, np.r_[np.tensordot(by_log, readings, 2), by_log.sum(axis=0), by_doubt] + pull

    # The first weight keeps the order of the scores. No sample rules out a tenth of a row.
    bounds = [(0.001, None), *[(0, None)] * M, *[(None, None)] * K, (1 / sizes.sum(), 9)]
    start = np.r_[center[:-1], max(0.05, 1 / sizes.sum())]
    theta = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    offsets = np.bincount(present, theta[M + 1 : -1], len(shares))
    return Calibration(theta[: M + 1], offsets, theta[-1] / 10, shares)


def normal_logs(margins: Array, sample: Sample) -> tuple[Array, Array]:
    """Slopes and offsets that give log-likelihoods, were each class's margins normal.

    Margins with a column for each class keep to those columns. Any others may point either way.
    """
    K, own = len(sample.classes), sample.share_of_class
    means = np.array([np.bincount(sample.y, own * column, K) for column in margins.T])
    variance = own @ ((margins - means.T[sample.y]) ** 2).mean(axis=1) / K + 0.01
    if margins.shape[1] == K:
        lead = (means.diagonal() - means.mean(axis=1)).mean() if sample.shares.all() else 1
        slope = np.copysign(max(abs(lead), 0.01), lead) / variance
        return slope * np.eye(K), -slope * means.mean(axis=1)
    return means / variance, -(means**2).sum(axis=0) / variance / 2
