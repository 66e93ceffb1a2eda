"""Minimax when Nature may also move each class's likelihoods, a little."""

from dataclasses import field

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from minimaxlab import checks
from minimaxlab.checks import Array
from minimaxlab.minimax.box import Box, box_for
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Risks, Rule
from minimaxlab.minimax.programs import GAP, best_rule, in_units
from minimaxlab.records import Record


class RobustSolution(Record):
    """The rule with the least risk under the worst prior and the worst likelihoods.

    `prior` and `likelihoods` are Nature's side of the saddle point: they give this rule its worst
    risk, and no rule does better against them.
    """

    rule: Rule  #: T x K decision probabilities
    risk: float  #: that worst risk
    conditional_risks: Risks  #: each class's, under its own worst likelihoods
    prior: Prior = field(repr=False)  #: least favorable
    likelihoods: Array = field(repr=False)  #: K x T, and least favorable


def table_radii(sizes: ArrayLike, n_profiles: int, delta: float = 0.05) -> Array:
    """sqrt((T log 2 + log(K / delta)) / (2 m_k)) for each class's number of rows, m_k; at most 1.

    With probability 1 - delta, every class's likelihoods are within its radius of the truth, in
    total variation. The profiles must have been fixed before the rows were seen.

    >>> table_radii([3101, 557], 20).round(2)
    array([0.05, 0.13])
    """
    sizes = checks.non_negative(sizes, "sizes", 1)
    checks.refuse(sizes == 0, sizes, "sizes", "every class needs a row")
    n_subsets_log = checks.count(n_profiles, "n_profiles") * np.log(2)
    odds = len(sizes) / checks.fraction(delta, "delta")
    return np.sqrt((n_subsets_log + np.log(odds)) / (2 * sizes)).clip(max=1)


def worst_likelihoods(problem: DiscreteProblem, rule: Rule, radii: ArrayLike) -> Array:
    """K x T: each class's radius is moved from its cheapest profiles to its dearest one."""
    moved, radii = problem.likelihoods.copy(), _radii(problem, radii)
    for shares, costs, radius in zip(moved, problem.loss @ rule.T, radii, strict=True):
        cheapest_first = np.argsort(costs)
        taken = np.diff(shares[cheapest_first].cumsum().clip(max=radius), prepend=0)
        shares[cheapest_first] -= taken
        shares[cheapest_first[-1]] += taken.sum()
    return moved.clip(min=0)


def solve_robust_minimax(
    problem: DiscreteProblem, radii: ArrayLike, box: Box | None = None
) -> RobustSolution:
    """The minimax rule when class k's likelihoods may move by `radii[k]` in total variation.

    Let c_kt be what the rule costs class k on profile t. Its worst risk on that class is::

        the least, over s_k, of  sum_t p_kt max(c_kt, s_k) + radius_k (max_t c_kt - s_k).

    With u_kt and top_k for the two maxima, that is linear. So is the worst prior of the box, by
    the same idea: the least, over m, of m + sum_k max(upper_k (W_k - m), lower_k (W_k - m)).

    The multipliers of the two constraints on c_kt add up to the weight that Nature puts on that
    cost: her prior of class k, times her likelihood of profile t.

    Examples
    --------
    >>> game = DiscreteProblem([[0.8, 0.2], [0.4, 0.6]])
    >>> round(13 * solve_robust_minimax(game, [0, 0.1]).risk, 6)
    5.0
    >>> print(solve_robust_minimax(game, 0.2).likelihoods)
    [[0.6 0.4]
     [0.6 0.4]]
    """
    radii, box = _radii(problem, radii), box_for(problem.n_classes, box)
    (unit, _), (K, T) = in_units(problem), problem.likelihoods.shape
    c = sparse.vstack([sparse.kron(sparse.eye_array(T), [row]) for row in unit.loss])
    each, u = sparse.kron(sparse.eye_array(K), np.ones((T, 1))), sparse.eye_array(K * T)
    p, radius = each.T @ sparse.diags_array(unit.likelihoods.ravel()), sparse.diags_array(radii)
    blocks = [  # the variables are the rule, u, s, top, m, and z_k for the last maximum
        [c, -u, None, None, None, None],  # c_kt <= u_kt
        [None, -u, each, None, None, None],  # s_k <= u_kt
        [c, None, None, -each, None, None],  # c_kt <= top_k
    ]
    for share in map(sparse.diags_array, (box.lower, box.upper)):  # share_k (W_k - m) <= z_k
        W_less_m = [share @ p, -share @ radius, share @ radius, -share @ np.ones((K, 1))]
        blocks.append([None, *W_less_m, -sparse.eye_array(K)])
    rows = sparse.block_array(blocks)
    cost = np.arange(rows.shape[1]) >= rows.shape[1] - K - 1  # m + sum_k z_k
    free = [(None, None)] * (rows.shape[1] - T * K)  # a bound would take a part of the multipliers
    rule, result = best_rule(unit, 1.0 * cost, rows, np.zeros(rows.shape[0]), free)
    moved = worst_likelihoods(problem, rule, radii)
    risks = DiscreteProblem(moved, problem.loss).conditional_risks(rule)

    kept, _, added = np.abs(result.ineqlin.marginals[: 3 * K * T]).reshape(3, K, T)
    prior = (kept + added).sum(axis=1)
    matters = prior > GAP  # for a class of no weight, any worst move will do
    moved[matters] = (kept + added)[matters] / prior[matters, None]
    return RobustSolution(rule, box.worst_risk(risks), risks, prior / prior.sum(), moved)


def _radii(problem: DiscreteProblem, radii: ArrayLike) -> Array:
    radii = checks.proportions(radii, "radii")
    if radii.shape not in ((), (problem.n_classes,)):
        raise ValueError(f"radii must be one number or {problem.n_classes}, one for each class.")
    return radii + np.zeros(problem.n_classes)
