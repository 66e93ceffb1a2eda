"""The Neyman-Pearson program over weighted votes, and Cannon's over a finite class."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import Array, Indices, InfeasibleError
from minimaxlab.neyman_pearson.convex import Convex, Weights, linear, minimise
from minimaxlab.neyman_pearson.surrogates import DRAWN, SURROGATES, Surrogate, get_surrogate
from minimaxlab.records import Record


class NPSolution(Record):
    """The best weights, and their two errors in the loss that the program used."""

    weights: Weights
    type1: float  #: at most the level, in floating point
    type2: float
    gap: float  #: no weights that meet the level have a type II error below `type2 - gap`


def solve_neyman_pearson(
    votes_protected: ArrayLike,
    votes_other: ArrayLike,
    level: float,
    surrogate: str | Surrogate = "hinge",
    *,
    weights_protected: ArrayLike | None = None,
    weights_other: ArrayLike | None = None,
) -> NPSolution:
    """Minimise the surrogate type II error of a vote, keeping its type I error at most `level`.

    The vote is h = sum_j weights[j] h_j, with weights in the simplex (Rigollet and Tong). The
    level is used as given: `bounds.constraint_level` gives the theorem's.

    Parameters
    ----------
    votes_protected, votes_other : n x M
        What each base classifier says of each row, in [-1, 1]. Positive means "other".
    weights_protected, weights_other : n numbers, optional
        How often each row occurs. With them, a huge sample costs only its distinct rows.

    Raises
    ------
    InfeasibleError
        If no vote meets the level.

    Examples
    --------
    >>> protected, other = [[-1, 1], [-1, -1]], [[-1, 1], [-1, 1]]
    >>> solve_neyman_pearson(protected, other, level=0.2)
    NPSolution(weights=[0.8, 0.2], type1=0.2, type2=1.6, gap=0)
    """
    protected, other, level = _checked(votes_protected, votes_other, level)
    phi = get_surrogate(surrogate)
    require_above_floor(level, phi, "The level")
    type1 = surrogate_risk(protected, weights_protected, phi)
    type2 = surrogate_risk(np.negative(other, out=other), weights_other, phi)
    weights, bound = minimise(type2, type1, level, protected.shape[1])
    best = type2.value(weights)
    return NPSolution(weights, type1.value(weights), best, max(best - bound, 0.0))


def solve_finite_class(
    votes_protected: ArrayLike,
    votes_other: ArrayLike,
    level: float,
    *,
    weights_protected: ArrayLike | None = None,
    weights_other: ArrayLike | None = None,
) -> NPSolution:
    """Cannon and co-authors' program: the single best base classifier, by 0-1 errors.

    The arguments are those of `solve_neyman_pearson`. All the weight goes to one column.

    >>> solve_finite_class([[-1, 1], [-1, -1]], [[-1, 1], [-1, 1]], level=0.5)
    NPSolution(weights=[0, 1], type1=0.5, type2=0, gap=0)
    """
    protected, other, level = _checked(votes_protected, votes_other, level)
    type1 = checks.row_shares(weights_protected, len(protected), "Row weights") @ (protected >= 0)
    type2 = checks.row_shares(weights_other, len(other), "Row weights") @ (other <= 0)
    type1, type2 = type1.round(13), type2.round(13)  # so that 10 rows in 100 meet the level 0.1
    best = best_within(type1, type2, level)
    weights = (np.arange(len(type1)) == best).astype(float)
    return NPSolution(weights, float(type1[best]), float(type2[best]), 0.0)


def best_within(type1: Array, type2: Array, level: float) -> Indices:
    """The place of the least type II error with type I at most `level`; if tied, the safest.

    Tables of errors hold a sample in each row, and give a place for each.
    """
    if (least := type1.min(axis=-1).max()) > level:
        raise InfeasibleError(
            f"No base classifier meets the level {level:.4g}: the least type I error is "
            f"{least:.4g}. Raise the level, or add the constant -1."
        )
    type2 = np.where(type1 <= level, type2, np.inf)
    return np.where(type2 == type2.min(axis=-1, keepdims=True), type1, np.inf).argmin(axis=-1)


def surrogate_risk(votes: Array, row_weights: ArrayLike | None, phi: Surrogate) -> Convex:
    """The mean of phi(votes @ weights) over the rows, as a function of the weights."""
    shares = checks.row_shares(row_weights, len(votes), "Row weights")
    if phi in (SURROGATES["hinge"], DRAWN):  # straight on all of [-1, 1]
        return linear(shares @ phi(votes))

    @lru_cache(maxsize=1)  # a solver asks for the value and the gradient at the same point
    def scores(*weights: float) -> Array:
        return (votes @ weights).clip(-1, 1)

    def value(weights: Weights) -> float:
        # Counting from the floor keeps a perfect vote exactly on it.
        return phi.floor + float(shares @ (phi(scores(*weights)) - phi.floor))

    def gradient(weights: Weights) -> Array:
        return (shares * phi.slope(scores(*weights))) @ votes

    return Convex(value, gradient)


def require_above_floor(level: float, phi: Surrogate, name: str) -> None:
    if level < phi.floor:
        remedy = "Raise it" + (", or use the hinge, whose floor is 0." if phi.floor > 0 else ".")
        raise InfeasibleError(
            f"{name}, {level:.4g}, is below the floor of the {phi.name} surrogate: even a perfect "
            f"vote pays phi(-1) = {phi.floor:.3g}. {remedy}"
        )


def _checked(protected: ArrayLike, other: ArrayLike, level: float) -> tuple[Array, Array, float]:
    first, second = checks.votes(protected, "votes_protected"), checks.votes(other, "votes_other")
    if first.shape[1] != second.shape[1]:
        raise ValueError(
            f"votes_protected has {first.shape[1]} columns and votes_other {second.shape[1]}: "
            "both need one for each base classifier."
        )
    return first, second, checks.numbers(level, "level").item()
