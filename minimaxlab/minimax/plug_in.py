"""A rule straight from scores: Bayes's decision, at a prior climbed to on held-out rows.

With many classes, clusters of scores lose too much, and the exact solution on their table chases
the noise of small classes. Here the scores are read as likelihoods, so only K numbers are left to
choose, and Nature is held back on the classes that have few rows.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from minimaxlab.checks import Array, Indices, shares_of_class
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.problem import Prior, Risks

N_STEPS = 200
TINY = 1e-12  # stands for a proportion of 0 in a logarithm


def posterior(log_likelihoods: Array, prior: Prior) -> Array:
    return softmax(log_likelihoods + np.log(prior + TINY**4), axis=1)


def decisions(likelihoods: Array, prior: Prior, loss: Array) -> Indices:
    """Eq. (12), with each row as a profile of its own."""
    return (likelihoods @ (prior[:, None] * loss)).argmin(axis=1)


def held_back_prior(
    risks_at: Callable[[Prior], Risks], loss: Array, sizes: Array, box: Box
) -> Prior:
    """Climb as Algorithm 1 does, giving more weight to the classes that suffer more.

    Each class is pulled back toward a first guess, as hard as its risk is noisy. For the 0-1 loss
    the guess is 1 / K, and the pull is sinh(log(K prior_k)) / (2 sqrt(n_k)). The steps multiply, so
    that no class is left out. The later half of the path is averaged.
    """
    stakes = np.ptp(loss, axis=1)
    least = stakes[stakes > 0].min(initial=stakes.max()) or 1
    dearness = np.sqrt(np.maximum(stakes / least, 1))  # a dear class needs less weight
    guess, restraint = 1 / dearness / (1 / dearness).sum(), least * dearness / (2 * np.sqrt(sizes))
    path = [_rescaled(guess, box)]
    for n in range(1, N_STEPS):
        prior, risks = path[-1], risks_at(path[-1])
        push = risks - restraint * np.sinh(np.log(prior / guess + TINY))
        step = (push - prior @ push) / (prior @ risks + restraint.mean() + TINY) / n**0.6
        path.append(_rescaled(prior * np.exp(step.clip(-1, 1)), box))
    return np.mean(path[N_STEPS // 2 :], axis=0)


def _rescaled(weights: Array, box: Box) -> Prior:
    """clip(factor * weights), with the factor that sums it to 1: `Box.project`, for products."""
    weights = weights.clip(min=TINY)
    factors = np.sort(np.concatenate([box.lower / weights, box.upper / weights]))
    sums = (factors[:, None] * weights).clip(box.lower, box.upper).sum(axis=1)
    return (np.interp(1, sums, factors) * weights).clip(box.lower, box.upper)


@dataclass(frozen=True, eq=False)
class Jittered:
    """Copies of held-out rows with noise on their scores, so that risks change smoothly."""

    rows: Indices  #: the row behind each copy
    likelihoods: Array
    y: Indices
    shares: Array  #: of its class, for each copy

    def risks(self, prior: Prior, loss: Array) -> Risks:
        return np.bincount(
            self.y, self.shares * loss[self.y, decisions(self.likelihoods, prior, loss)]
        )


def jitter(log_likelihoods: Array, y: Indices, shares: Array, sizes: Array, seed: int) -> Jittered:
    """Some thousands of copies for each class. The noise narrows as the rows grow in number."""
    rng, K = np.random.default_rng(seed), len(sizes)
    copies = []
    for k in range(K):
        rows = rng.permutation(np.flatnonzero(y == k))[: max(100_000 // K, 1000)]
        copies.append(np.tile(rows, -(-max(10_000 // K, 500) // len(rows))))
    rows = np.concatenate(copies)
    width = min(log_likelihoods.std(axis=0).mean(), 1) * sizes.min() ** (-1 / 3) + 1e-3
    noisy = log_likelihoods[rows] + rng.normal(0, width, (len(rows), K))
    shares = shares_of_class(shares[rows], y[rows])
    return Jittered(rows, softmax(noisy, axis=1), y[rows], shares)
