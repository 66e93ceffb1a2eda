"""Caps on a known table: the Neyman-Pearson lemma for one, and a linear program for several."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError
from minimaxlab.minimax.problem import DiscreteProblem, Risks, Rule
from minimaxlab.minimax.programs import admissible, best_rule, in_units, risk_rows
from minimaxlab.records import Record

Caps = Sequence[float | None] | Mapping[int, float]
ROUNDING = 1e-9  # relative to the largest loss


def most_powerful_test(protected: ArrayLike, other: ArrayLike, alpha: float) -> Array:
    """The chance of saying "other" on each profile, for the least type II error at level alpha.

    Spend alpha on the profiles in falling order of the likelihood ratio other / protected, and
    toss a coin on the one where it runs out.

    Parameters
    ----------
    protected, other : the share of each class that shows each profile

    Examples
    --------
    >>> most_powerful_test([0.4, 0.6], [0.8, 0.2], alpha=0.1)
    array([0.25, 0.  ])
    """
    table: Any = [protected, other]
    price, gain = checks.distributions(checks.numbers(table, "The shares", 2), "The shares")
    chances, left = np.zeros(len(price)), checks.fraction(alpha, "alpha", closed=True)
    for t in sorted(np.flatnonzero(gain), key=lambda t: price[t] / gain[t]):
        chances[t] = 1 if price[t] <= left else left / price[t]
        left = max(left - price[t], 0)
    return chances


class CappedSolution(Record):
    """The best rule within the caps. It is a Bayes rule at the prior `costs / costs.sum()`."""

    rule: Rule  #: T x K decision probabilities
    risk: float  #: what was minimised: the sum of the uncapped classes' risks
    conditional_risks: Risks
    costs: Array  #: 1 for an uncapped class; for a capped one, what a looser cap saves per unit


def solve_capped(problem: DiscreteProblem, caps: Caps) -> CappedSolution:
    """Minimise the sum of the uncapped classes' risks, with R_k <= caps[k] for the others.

    If every class is capped, it minimises the sum of all the risks, and each cost is 1 more.

    Parameters
    ----------
    caps : K entries, with None for a class that has no cap; or {class number: cap}

    Raises
    ------
    InfeasibleError
        If no rule meets all the caps. The message gives caps that could be met.

    Examples
    --------
    >>> solution = solve_capped(DiscreteProblem([[0.8, 0.2], [0.4, 0.6]]), [None, 0.1])
    >>> solution.conditional_risks.round(3), solution.costs.round(3)
    (array([0.8, 0.1]), array([1., 2.]))
    """
    limits, (unit, scale) = _read_caps(caps, problem.n_classes), in_units(problem)
    is_capped = np.isfinite(limits)
    if (excess := least_excess(problem, limits)) > ROUNDING * scale:
        raise InfeasibleError(_which_could(problem, limits, excess))
    R, costs = risk_rows(unit), 1.0 * (~is_capped | is_capped.all())
    allowed = (limits[is_capped] + max(excess, 0)) / scale
    rule, result = best_rule(unit, costs @ R, R[np.flatnonzero(is_capped)], allowed)
    counted = costs.copy()
    costs[is_capped] -= result.ineqlin.marginals.clip(max=0)
    rule = admissible(unit, costs / costs.sum(), rule)
    risks = problem.conditional_risks(rule)
    return CappedSolution(rule, float(counted @ risks), risks, costs)


def least_excess(problem: DiscreteProblem, limits: Array, raised: Array | None = None) -> float:
    """The least z for which some rule has R_k <= limits[k] + z; only `raised` classes get the z."""
    (unit, scale), capped = in_units(problem), np.flatnonzero(np.isfinite(limits))
    z = np.ones(len(limits)) if raised is None else raised
    rows = sparse.hstack([risk_rows(unit)[capped], -z[capped, None]])
    cost = np.r_[np.zeros(rows.shape[1] - 1), 1]
    return scale * best_rule(unit, cost, rows, limits[capped] / scale, [(None, None)])[1].fun


def _which_could(problem: DiscreteProblem, limits: Array, excess: float) -> str:
    def listed(caps: Array) -> str:
        step = 10 ** (np.floor(np.log10(problem.loss.max())) - 3)
        above = np.where(caps > limits, step * np.ceil(caps / step - 1e-6), caps)
        return f"({', '.join('none' if np.isinf(cap) else f'{cap:.6g}' for cap in above)})"

    options = [listed(limits + excess)]
    for k in np.flatnonzero(np.isfinite(limits)):
        alone = np.arange(len(limits)) == k
        others = np.where(alone, np.inf, limits)
        if np.isinf(others).all() or least_excess(problem, others) <= 0:
            options.append(listed(limits + alone * least_excess(problem, limits, 1.0 * alone)))
    could = " or ".join(list(dict.fromkeys(options))[:4])
    return f"No rule meets the caps {listed(limits)}. These could be met: {could}."


def _read_caps(caps: Caps, n_classes: int) -> Array:
    """K numbers, infinite where there is no cap."""
    if isinstance(caps, Mapping):
        if strays := set(caps) - set(range(n_classes)):
            raise ValueError(
                f"caps names {checks.quoted(strays)}, but the classes are 0 to {n_classes - 1}."
            )
        caps = [caps.get(k) for k in range(n_classes)]
    if np.array(caps, dtype=object).shape != (n_classes,):
        raise ValueError(f"caps needs one entry for each of {n_classes} classes, or None for none.")
    is_free = np.array([cap is None or cap == np.inf for cap in caps])
    if is_free.all():
        raise ValueError("caps has no cap. With none, use bayes_rule or solve_minimax.")
    limits = checks.non_negative(np.where(is_free, 0, np.array(caps, dtype=object)), "caps", 1)
    return np.where(is_free, np.inf, limits)
