"""Minimise one convex function over the simplex while another stays at or below a level."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import linprog, minimize
from threadpoolctl import ThreadpoolController

from minimaxlab.checks import Array, InfeasibleError
from minimaxlab.neyman_pearson.two_weights import two_weight_program

Weights = Array  # M non-negative numbers that sum to 1

GAP = 1e-5  # the certificate is refined until it is this tight, for objectives of size about 1
ROUNDING_ALLOWANCE = 1e-12  # kept below the level, which must survive another order of summing

_thread_pools = cache(ThreadpoolController)  # finding them is slow, so it is done once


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
        # numpy and scipy each bring a pool of threads, which would get in each other's way.
        with _thread_pools().limit(limits=1, user_api="blas"):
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
        result = linprog(
            [0] * size + [1],
            A_ub=cuts,
            b_ub=limits,
            A_eq=[[1] * size + [0]],
            b_eq=[1],
            bounds=[(0, 1)] * size + [(None, None)],
        )
        if not result.success:
            raise RuntimeError(f"HiGHS could not solve the cutting-plane program: {result.message}")
        probe = result.x[:-1].clip(min=0) / result.x[:-1].clip(min=0).sum()
        best = min(best, _pull_inside(probe, inner, constraint, level), key=objective.value)
        if objective.value(best) - result.fun <= GAP:
            break
    return best, result.fun
