"""A threshold at an order statistic of held-out scores (Tong, Feng and Li, 2018).

Say "other" only for a score strictly above the k-th smallest of m held-out protected scores. The
type I error then exceeds alpha only if at least k of those scores fell below the 1 - alpha
quantile, whatever the scorer and the distribution.
"""

from functools import lru_cache
from math import ceil, log, log1p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom, norm

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError
from minimaxlab.minimax.confidence import binomial_limits as binomial_limits


def safe_threshold(scores: ArrayLike, alpha: float, delta: float) -> Any:
    """The k-th smallest of the held-out protected scores, with k from `threshold_rank`.

    The scores are numbers, or records that sort, as from `coins.untied`.

    >>> print(safe_threshold(np.arange(1, 101), alpha=0.1, delta=0.05))
    96.0
    """
    held_out = scores if isinstance(scores, np.recarray) else checks.numbers(scores, "scores", 1)
    k = threshold_rank(len(held_out), alpha, delta)
    return np.partition(held_out, k - 1)[k - 1]


def violation_probability(n_held_out: ArrayLike, rank: ArrayLike, alpha: float) -> Array:
    """P(Binomial(m, 1 - alpha) >= k): the chance of type I error above alpha; less with ties."""
    return binom.sf(np.subtract(rank, 1), n_held_out, 1 - checks.fraction(alpha, "alpha"))


def least_held_out(alpha: float, delta: float) -> int:
    """The least m for which even the largest score is a safe threshold: (1 - alpha)^m <= delta.

    >>> least_held_out(0.05, 0.05)
    59
    """
    alpha, delta = checks.fraction(alpha, "alpha"), checks.fraction(delta, "delta")
    return ceil(log(delta) / log1p(-alpha))


def threshold_rank(n_held_out: int, alpha: float, delta: float) -> int:
    """The least k whose `violation_probability` is at most delta.

    >>> threshold_rank(100, 0.1, 0.05), threshold_rank(1000, 0.05, 0.05)
    (96, 962)
    """
    if checks.count(n_held_out, "n_held_out", 0) < (needed := least_held_out(alpha, delta)):
        raise InfeasibleError(
            f"alpha = {alpha:g} and delta = {delta:g} need at least {needed:,} held-out protected "
            f"rows, but there are {n_held_out:,}. Raise alpha or delta, or collect more."
        )
    return int(_ranks(n_held_out, alpha, delta))


def mean_type1(n_held_out: ArrayLike, rank: ArrayLike) -> Array:
    """The mean type I error when no scores tie: m scores cut the line into m + 1 equal chances."""
    return 1 - np.divide(rank, np.add(n_held_out, 1))


@lru_cache
def held_out_size(n_protected: int, alpha: float, delta: float) -> int:
    """How many protected rows to hold out, for the most power, knowing only their number.

    Two losses are weighed, in standard deviations of a normal score. With few rows held out, the
    threshold stands above the 1 - alpha quantile. With few rows left, the scorer is poor, which
    is taken to cost 1 / sqrt(rows): a rule of thumb, on which the guarantee does not depend.

    >>> held_out_size(557, 0.1, 0.05)
    379
    """
    least = least_held_out(alpha, delta)
    if checks.count(n_protected, "n_protected") <= least:
        raise InfeasibleError(
            f"alpha = {alpha:g} and delta = {delta:g} need at least {least + 1:,} protected rows "
            f"({least:,} held out, and more to train on), but there are {n_protected:,}. Raise "
            "alpha or delta, or collect more."
        )
    sizes = np.unique(np.linspace(least, n_protected - 1, 1000).astype(int))
    threshold = norm.isf(mean_type1(sizes, _ranks(sizes, alpha, delta)))
    return int(sizes[(threshold + 1 / np.sqrt(n_protected - sizes)).argmin()])


def _ranks(n_held_out: ArrayLike, alpha: float, delta: float) -> Array:
    return np.minimum(binom.isf(delta, n_held_out, 1 - alpha) + 1, n_held_out)
