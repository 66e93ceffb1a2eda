"""Chance-constrained optimisation over the simplex, from samples of the uncertain quantity."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import approx_fprime

from minimaxlab import checks
from minimaxlab.checks import Array
from minimaxlab.neyman_pearson.convex import Convex, Weights, linear, minimise
from minimaxlab.neyman_pearson.margins import constraint_level
from minimaxlab.neyman_pearson.program import require_above_floor, surrogate_risk
from minimaxlab.neyman_pearson.surrogates import DRAWN, Surrogate, get_surrogate
from minimaxlab.records import Record

Objective = ArrayLike | Callable[[Weights], float]


class ChanceSolution(Record):
    """The cheapest weights that meet the constraint on the sample."""

    weights: Weights
    value: float  #: the objective at `weights`
    level: float  #: what the sample's mean of phi(F) was held to
    risk: float  #: that mean, at most `level`
    gap: float  #: no weights that meet the level cost less than `value - gap`


def solve_chance_constrained(
    objective: Objective,
    samples: ArrayLike,
    *,
    alpha: float,
    delta: float,
    surrogate: str | Surrogate = "hinge",
    counts: ArrayLike | None = None,
    constraint: str = "strict",
) -> ChanceSolution:
    """Minimise f(weights) so that P(F > 0) <= alpha, with probability 1 - delta over the sample.

    F = sum_j weights[j] g_j(xi), and the sample's mean of phi(F) is held to alpha - tau / sqrt(n).
    `bounds.chance_bound` bounds what that margin costs.

    Parameters
    ----------
    objective : M costs, or a convex function of the weights
    samples : n x M
        g_j(xi_i) in [-1, 1], for independent draws xi_i.
    counts : whole numbers, optional
        How many draws each row of `samples` stands for.
    constraint : "strict", "tight", "empirical" or "relaxed"
        The first two carry the guarantee; "tight" is the hinge's own margin, a quarter as wide.
        Given probabilities as `counts`, "empirical" solves the convexified problem itself.

    Examples
    --------
    >>> solution = solve_chance_constrained([1, 0], [[-1, 1]], counts=[1e8], alpha=0.1, delta=0.05)
    >>> solution.weights.round(4)
    array([0.9506, 0.0494])
    """
    values, phi = checks.votes(samples, "samples"), get_surrogate(surrogate)
    if phi == DRAWN:
        raise ValueError("DRAWN is for votes. It does not bound P(F > 0): use the hinge.")
    n, size = values.shape
    risk = surrogate_risk(values, counts, phi)
    if counts is not None:
        draws = checks.numbers(counts, "counts")
        if constraint != "empirical":
            checks.refuse(draws % 1 != 0, draws, "counts", "the margin needs numbers of draws")
        n = max(round(draws.sum()), 1)
    level = constraint_level(alpha, n, size, delta, phi, constraint)
    require_above_floor(level, phi, "alpha")
    cost, shift, scale = _unit_objective(objective, size)
    weights, bound = minimise(cost, risk, level, size)
    value = cost.value(weights)
    gap = scale * max(value - bound, 0.0)
    return ChanceSolution(weights, shift + scale * value, level, risk.value(weights), gap)


def _unit_objective(objective: Objective, size: int) -> tuple[Convex, float, float]:
    """(f - shift) / scale, of size about 1 since solvers' tolerances are absolute; shift; scale."""
    if not callable(objective):
        costs = checks.numbers(objective, "objective", 1)
        if len(costs) != size:
            raise ValueError(f"objective has {len(costs)} costs, but samples has {size} columns.")
        shift, scale = float(costs.min()), float(np.ptp(costs)) or 1.0
        return linear((costs - shift) / scale), shift, scale

    center = np.full(size, 1 / size)
    probes = [objective(point) for point in [center, *(center + np.eye(size)) / 2]]
    heights = checks.numbers(probes, "The objective's values", 1)
    shift, scale = float(heights[0]), float(np.ptp(heights)) or 1.0

    def value(weights: Weights) -> float:
        return (float(objective(weights.clip(min=0))) - shift) / scale

    def gradient(weights: Weights) -> Array:
        return checks.numbers(approx_fprime(weights, value), "The objective's slope")

    return Convex(value, gradient), shift, scale
