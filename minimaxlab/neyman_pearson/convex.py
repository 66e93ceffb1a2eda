"""Minimise one convex function over the simplex while another stays at or below a level."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import ThreadpoolController

from minimaxlab.checks import Array, Indices, InfeasibleError
from minimaxlab.minimax.programs import over_simplex

Weights = Array  # M non-negative numbers that sum to 1

GAP = 1e-5  # the certificate is refined until it is this tight, for objectives of size about 1
ROUNDING_ALLOWANCE = 1e-12  # kept below the level, which must survive another order of summing

# On small matrices, numpy's and scipy's pools of threads only get in each other's way.
one_thread = ThreadpoolController().wrap(limits=1, user_api="blas")


@dataclass(frozen=True)
class Convex:
    """A convex function of the weights, with its gradient (or a subgradient)."""

    value: Callable[[Weights], float]
    gradient: Callable[[Weights], Array]
    is_linear: bool = False

    def tangent(self, weights: Weights) -> Array:
        """The tangent plane at `weights`, as its height at each vertex."""
        gradient = self.gradient(weights)
        return self.value(weights) + gradient - gradient @ weights


def linear(costs: Array) -> Convex:
    return Convex(lambda weights: float(costs @ weights), lambda _: costs, is_linear=True)


def minimise(
    objective: Convex, constraint: Convex, level: float, size: int
) -> tuple[Weights, float]:
    """Weights that meet the constraint in floating point, and a lower bound on the optimum."""
    inner = _inner_point(constraint, level, size)
    target = max(level - ROUNDING_ALLOWANCE, constraint.value(inner))
    if objective.is_linear and constraint.is_linear:
        weights = two_weight_program(objective.gradient(inner), constraint.gradient(inner), target)
    else:
        weights = _slsqp(objective, constraint, target, inner)
    weights = _pull_inside(weights, inner, constraint, level)

    # Certificate: both tangents lie below their functions, so this program's value is too low.
    costs, usage = objective.tangent(weights), constraint.tangent(weights)
    bound = float(costs @ two_weight_program(costs, usage, max(level, usage.min())))
    if objective.value(weights) - bound <= GAP:
        return weights, bound
    return _cutting_planes(objective, constraint, level, weights, inner)


def lowest_point(function: Convex, size: int) -> Weights:
    """The minimiser over the whole simplex."""
    return minimise(function, linear(np.zeros(size)), 1, size)[0]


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


def _inner_point(constraint: Convex, level: float, size: int) -> Weights:
    """A point well inside the constraint, or as far inside as any."""
    vertex = np.zeros(size)
    vertex[constraint.gradient(np.full(size, 1 / size)).argmin()] = 1
    point = vertex
    if not constraint.is_linear and constraint.value(vertex) > level - 0.01:
        point = min(vertex, lowest_point(constraint, size), key=constraint.value)
    if constraint.value(point) > level:
        raise InfeasibleError(
            f"No weights meet the level {level:.4g}: the least that any reach is "
            f"{constraint.value(point):.4g}. Raise the level, or add a safer column, such as the "
            "constant -1."
        )
    return point


@one_thread
def _slsqp(objective: Convex, constraint: Convex, level: float, start: Weights) -> Weights:
    result = minimize(
        objective.value,
        start,
        jac=objective.gradient,
        method="SLSQP",
        bounds=[(0, None)] * len(start),
        constraints=[
            {"type": "eq", "fun": lambda w: w.sum() - 1, "jac": np.ones_like},
            {
                "type": "ineq",
                "fun": lambda w: level - constraint.value(w),
                "jac": lambda w: -constraint.gradient(w),
            },
        ],
        options={"ftol": 1e-11, "maxiter": 300},
    )
    weights = np.where(result.x > 1e-12, result.x, 0)
    return weights / weights.sum() if weights.any() else start


def _pull_inside(weights: Weights, inner: Weights, constraint: Convex, level: float) -> Weights:
    """Solvers end a hair outside. By convexity, a small step toward `inner` mends that."""
    here, there = constraint.value(weights), constraint.value(inner)
    if here <= level - ROUNDING_ALLOWANCE / 2:
        return weights
    if there >= level - ROUNDING_ALLOWANCE:
        return weights if here <= level else inner
    return weights + (here - level + ROUNDING_ALLOWANCE) / (here - there) * (inner - weights)


def _cutting_planes(
    objective: Convex, constraint: Convex, level: float, best: Weights, inner: Weights
) -> tuple[Weights, float]:
    """Kelley's method, for functions with kinks: one tangent says little, so collect many."""
    size, cuts, limits, probe = len(best), [], [], best
    for _ in range(300):
        cuts += [[*objective.tangent(probe), -1], [*constraint.tangent(probe), 0]]
        limits += [0, level]
        if not (result := over_simplex(size, [0] * size + [1], cuts, limits, [(None, None)])):
            raise RuntimeError("HiGHS found no weights, though some meet the level.")
        probe = result.x[:-1].clip(min=0) / result.x[:-1].clip(min=0).sum()
        best = min(best, _pull_inside(probe, inner, constraint, level), key=objective.value)
        if objective.value(best) - (bound := result.fun) <= GAP:
            break
    return best, bound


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
