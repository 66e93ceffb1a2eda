"""Votes learned from a thousand training sets at once, each with n rows of each class."""

import numpy as np
from scipy.stats import beta, norm

from minimaxlab import checks
from minimaxlab.checks import Array, Seed
from minimaxlab.datasets import GaussianModel
from minimaxlab.neyman_pearson.convex import two_weight_program
from minimaxlab.neyman_pearson.drawn import exact_limits
from minimaxlab.neyman_pearson.order_statistics import threshold_rank
from minimaxlab.neyman_pearson.surrogates import hinge
from minimaxlab.neyman_pearson.vote_model import VoteModel

N_RUNS = 1000


def hinge_weights(model: VoteModel, n: int, level: float, random_state: Seed = 0) -> Array:
    """The hinge program's solution at `level`, a row for each training set that has one."""
    usage, costs = _hinge_totals(model, n, random_state)
    return _feasible(two_weight_program(costs / n, usage / n, level))


def drawn_weights(model: VoteModel, n: int, alpha: float, delta: float) -> Array:
    """The same for the drawn vote, on exact limits. The base classifiers say -1 or +1."""
    misses, false_alarms = _hinge_totals(model, n, 0) / 2
    limits = exact_limits(misses, n, delta, model.is_always_protected)
    return _feasible(two_weight_program(false_alarms / n, limits, alpha))


def hinge_errors(model: VoteModel, weights: Array) -> Array:
    """The true (R_phi-, R_phi+) of each vote, 2 x runs. Half of that is the drawn vote's."""
    scores = weights @ model.patterns.T
    return np.array([hinge(scores) @ model.protected, hinge(-scores) @ model.other])


def summed_errors(model: VoteModel, weights: Array) -> Array:
    """The true (R-, R+) of the sign of each vote, 2 x runs."""
    scores = weights @ model.patterns.T
    return np.array([(scores >= 0) @ model.protected, (scores <= 0) @ model.other])


def threshold_errors(population: GaussianModel, n: int, alpha: float, delta: float) -> Array:
    """The same for the safe order statistic of the first feature. Its R- has a beta law."""
    k = threshold_rank(n, alpha, delta)
    type1 = beta.rvs(n - k + 1, k, size=N_RUNS, random_state=np.random.default_rng(0))
    return np.array(population.threshold_errors(norm.isf(type1)))


def _hinge_totals(model: VoteModel, n: int, random_state: Seed) -> Array:
    """Each base classifier's hinge costs, summed over each class's rows: 2 x runs x M."""
    rng = np.random.RandomState(checks.seed(random_state))  # the same counts in every numpy
    n = checks.count(n, "n")
    protected, other = (rng.multinomial(n, p, N_RUNS) for p in (model.protected, model.other))
    return np.array([protected @ hinge(model.patterns), other @ hinge(-model.patterns)])


def _feasible(weights: Array) -> Array:
    return weights[~np.isnan(weights).any(axis=1)]
