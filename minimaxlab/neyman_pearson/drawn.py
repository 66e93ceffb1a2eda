"""The drawn vote, held to its level by exact binomial limits in place of a margin.

Its type I error is sum_j lambda_j R_j. With probability 1 - delta, each base classifier's R_j is
at most its limit U_j, so all weights with sum_j lambda_j U_j <= alpha keep the cap.
"""

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError
from minimaxlab.minimax.confidence import binomial_limits
from minimaxlab.neyman_pearson.convex import linear, minimise
from minimaxlab.neyman_pearson.program import NPSolution


def exact_limits(errors: Array, n: int, delta: float, never_errs: ArrayLike) -> Array:
    """Upper limits on M error rates, from their counts in n rows. All hold with chance 1 - delta.

    `never_errs` marks those that are known to be 0 before any row is seen. They take no share of
    delta. A table of counts holds a sample in each row.

    >>> exact_limits(np.array([0, 0, 4]), 100, 0.1, never_errs=[True, False, False]).round(3)
    array([0.   , 0.03 , 0.089])
    """
    n_unknown = errors.shape[-1] - np.count_nonzero(never_errs)
    share = checks.fraction(delta, "delta") / max(n_unknown, 1)
    return np.where(never_errs, 0.0, binomial_limits(errors, n, share)[1])


def solve_drawn(limits: Array, type2: Array, alpha: float) -> NPSolution:
    """Minimise `type2 @ weights` subject to `limits @ weights <= alpha`, the solution's `type1`.

    >>> solve_drawn(np.array([0, 0.25]), np.array([1, 0.2]), alpha=0.1)
    NPSolution(weights=[0.6, 0.4], type1=0.1, type2=0.68, gap=0)
    """
    if limits.min() > alpha:
        raise InfeasibleError(
            f"No drawn vote meets alpha = {alpha:g}: the least upper limit on a base classifier's "
            f"type I error is {limits.min():.3g}. Collect more protected rows, or add the constant "
            "-1, as `lambda X: -1`."
        )
    weights, bound = minimise(linear(type2), linear(limits), alpha, len(limits))
    best = float(type2 @ weights)
    return NPSolution(weights, float(limits @ weights), best, max(best - bound, 0.0))
