"""What independent rows prove of a proportion, of a mean, and of a rule's worst-case risk."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import ndtri, rel_entr
from scipy.stats import beta

from minimaxlab import checks
from minimaxlab.checks import Array
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.problem import Risks, confusion_risks, standard_errors
from minimaxlab.records import Record

N_DRAWS = 400


def binomial_limits(successes: ArrayLike, n: Any, delta: float) -> tuple[Array, Array]:
    """Clopper and Pearson's exact limits on a proportion. Each fails with chance at most delta."""
    k, delta = np.asarray(successes), checks.fraction(delta, "delta")
    lower, upper = beta.ppf(delta, k, n - k + 1), beta.isf(delta, k + 1, n - k)
    return np.where(k <= 0, 0, lower), np.where(k >= n, 1, upper)


def bounded_limit(mean: float, n: float, delta: float) -> float:
    """An upper limit for any variable from 0 to 1: Hoeffding's inequality, in its sharp form.

    A true mean u gives so low a sample mean with chance at most exp(-n KL(mean, u)).

    >>> round(bounded_limit(0.1, 100, 0.05), 3)
    0.189
    """

    def room(u: float) -> float:
        return np.log(1 / delta) - n * (rel_entr(mean, u) + rel_entr(1 - mean, 1 - u))

    top = 1 - 1e-12
    return 1.0 if mean >= top or room(top) >= 0 else brentq(room, mean + 1e-300, top)


def risk_bound(confusion: Array, loss: Array, box: Box, delta: float) -> float:
    """An upper confidence bound on a fixed rule's worst risk over the box, from held-out counts.

    With no box, only the truly worst class must be covered, so each class may spend all of delta.
    """
    share = checks.fraction(delta, "delta") / (1 if box.is_simplex else len(loss))
    return box.worst_risk(measured(confusion, loss).limits(share))


def worst_case_error(risks: Risks, errors: Array, box: Box) -> float:
    """A standard error for the worst case, which counts every class that might be the worst.

    It is the root mean square by which the worst case moves when each risk moves by its own error.

    >>> round(worst_case_error(np.array([0.82, 0.79]), np.array([0.01, 0.24]), Box.simplex(2)), 2)
    0.15
    """
    possible = risks + errors * normal_draws(len(risks))
    moves = (box.worst_priors(possible) * possible).sum(axis=1) - box.worst_risk(risks)
    return float(np.sqrt(np.mean(moves**2)))


@cache
def normal_draws(n_classes: int) -> Array:
    """The same evenly spread quantiles for every class, each in an order of its own."""
    quantiles, rng = ndtri((np.arange(N_DRAWS) + 0.5) / N_DRAWS), np.random.RandomState(0)
    return np.column_stack([rng.permutation(quantiles) for _ in range(n_classes)])


class Measured(Record):
    """Each class's mean loss on some independent rows; NaN if they cannot tell."""

    risks: Risks
    errors: Array  #: the standard error of each
    sizes: Array
    loss: Array  #: of one row, by class and by what is made of the row

    def limits(self, delta: float) -> Risks:
        """An upper limit on each true risk, which fails with chance at most delta."""
        each = zip(self.risks, self.sizes, self.loss, strict=True)
        return np.array([_limit(*one, delta) for one in each])


def measured(confusion: Array, loss: Array, sizes: Array | None = None) -> Measured:
    """`confusion[k, l]` counts class k's rows called l, of which `sizes[k]` are independent."""
    sizes = confusion.sum(axis=1) if sizes is None else sizes
    errors = standard_errors(confusion, loss, sizes)
    return Measured(confusion_risks(confusion, loss), errors, sizes, loss)


def _limit(risk: float, n: float, costs: Array, delta: float) -> float:
    least, span = costs.min(), np.ptp(costs)
    if np.isnan(risk) or span == 0:
        return costs.max()
    share = float(np.clip((risk - least) / span, 0, 1))
    if len(np.unique(costs)) == 2:  # the loss is a count of errors
        return least + span * float(binomial_limits(round(share * n, 9), n, delta)[1])
    return least + span * bounded_limit(share, n, delta)
