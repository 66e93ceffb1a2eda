"""The linear program over the simplex with one constraint, to which the hinge leads."""

import numpy as np

from minimaxlab.checks import Array, Indices


def two_weight_program(costs: Array, usage: Array, budget: float) -> Array:
    """Minimise `costs @ weights` subject to `usage @ weights <= budget`; NaN if none meet it.

    A corner of the feasible set is a vertex of the simplex, or the point of an edge where the
    budget runs out. So the best one has at most two weights that are not zero: from each vertex i
    within the budget, go toward each vertex j as far as the budget allows.

    Tables of costs and usage hold a program in each row, and give a row of weights for each.

    >>> two_weight_program(np.array([2.0, 1, 0]), np.array([0.0, 0.8, 1]), budget=0.25)
    array([0.75, 0.  , 0.25])
    """
    shape, (costs, usage) = costs.shape, np.atleast_2d(costs, usage)
    rows, (i, j) = np.arange(len(costs)), _edges(costs, usage, budget)
    left, rise = budget - usage[:, i], usage[:, j] - usage[:, i]
    share = np.divide(left, rise, out=np.ones_like(left), where=(rise > left) & (left >= 0))
    totals = np.where(left >= 0, costs[:, i] + share * (costs[:, j] - costs[:, i]), np.inf)
    best = totals.argmin(axis=1)
    weights = np.zeros(costs.shape)
    weights[rows, i[best]] = 1 - share[rows, best]
    weights[rows, j[best]] += share[rows, best]
    weights[np.isinf(totals[rows, best])] = np.nan
    return weights.reshape(shape)


def _edges(costs: Array, usage: Array, budget: float) -> list[Indices]:
    """The pairs (i, j) that could be best in some row. All pairs would do, but slowly."""
    by_usage = np.lexsort((costs, usage))
    least_so_far = np.minimum.accumulate(np.take_along_axis(costs, by_usage, axis=1), axis=1)
    worthwhile = np.unique(by_usage[np.diff(least_so_far, prepend=np.inf) < 0])
    is_within = usage[:, worthwhile] <= budget
    safest, cheapest = by_usage[:, 0], np.lexsort((usage, costs))[:, 0]
    starts = np.union1d(worthwhile[is_within.any(axis=0)], safest)
    ends = np.union1d(worthwhile[~is_within.all(axis=0)], cheapest)
    safest_first = [vertices[usage[0, vertices].argsort()] for vertices in (starts, ends)]
    return [pairs.ravel() for pairs in np.meshgrid(*safest_first)]
