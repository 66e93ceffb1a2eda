"""Each result of Rigollet and Tong as a function, corrected where the slides need it.

M = `n_base` base classifiers, fixed before the sample is seen, vote on N- = `n_protected` and
N+ = `n_other` rows. Epsilon is any number below 1 such that some vote has R_phi- <= epsilon alpha;
the least such number gives the best bounds.
"""

from dataclasses import dataclass
from math import ceil, exp, floor, inf, log, sqrt

from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import InfeasibleError
from minimaxlab.neyman_pearson.program import require_above_floor
from minimaxlab.neyman_pearson.surrogates import Surrogate, get_surrogate
from minimaxlab.neyman_pearson.vote_model import ZERO_ONE, VoteModel
from minimaxlab.records import Record

Phi = str | Surrogate
CONSTRAINTS = ("strict", "empirical", "relaxed")


@dataclass(frozen=True, eq=False, repr=False)
class Bound(Record):
    """An upper bound on an excess, and the terms on which it holds."""

    value: float
    probability: float  #: it holds on at least this share of samples...
    applies: bool  #: ...provided that this is true: the sample is as large as the theorem asks


@dataclass(frozen=True, eq=False, repr=False)
class ExcessSplit(Record):
    """The excess surrogate type II error over the best of all classifiers, as T1 + T2."""

    t1: float  #: over the best vote: the price of a finite sample
    t2: float  #: of the best vote: the price of the base classifiers and of the surrogate
    bound: float  #: (T1 + T2) / (1 - phi(-1)), which bounds the excess of the true type II error


def tau(n_base: int, delta: float, surrogate: Phi = "hinge") -> float:
    """The constant of the type I theorem, 4 sqrt(2) L sqrt(log(2M / delta)).

    >>> round(tau(10, 0.05), 4)
    13.8465
    """
    return 4 * sqrt(2) * get_surrogate(surrogate).lipschitz * sqrt(_log_term(n_base, delta))


def margin(n_protected: int, n_base: int, delta: float, surrogate: Phi = "hinge") -> float:
    """tau / sqrt(N-): with probability 1 - delta, no vote's R_phi- is further from its estimate.

    With `surrogate="zero-one"` it is Hoeffding's margin for the M base classifiers alone,
    sqrt(log(2M / delta) / (2 N-)).
    """
    return _constant(n_base, delta, surrogate) / sqrt(checks.count(n_protected, "n_protected"))


def least_protected_rows(alpha: float, n_base: int, delta: float, surrogate: Phi = "hinge") -> int:
    """The least N- at which alpha - margin is above the surrogate's floor.

    It is enough if one base classifier is the constant -1; otherwise more may be needed.

    >>> least_protected_rows(0.05, 10, 0.05)
    76691
    """
    above_floor = checks.fraction(alpha, "alpha")
    if surrogate != ZERO_ONE:
        phi = get_surrogate(surrogate)
        require_above_floor(alpha - 1e-15, phi, "alpha")
        above_floor -= phi.floor
    return floor((_constant(n_base, delta, surrogate) / above_floor) ** 2) + 1


def constraint_level(
    alpha: float,
    n_protected: int,
    n_base: int,
    delta: float,
    surrogate: Phi = "hinge",
    constraint: str = "strict",
    relaxation: float | None = None,
) -> float:
    """What the sample's type I error is held to: alpha - margin, alpha, or alpha + relaxation.

    Only the first, "strict", carries the guarantee. It raises `InfeasibleError` when N- is too
    small. `relaxation` is Cannon's epsilon_0, by default Hoeffding's margin.
    """
    alpha = checks.fraction(alpha, "alpha")
    hoeffding = margin(n_protected, n_base, delta, ZERO_ONE)
    if checks.choice(constraint, "constraint", CONSTRAINTS) == "empirical":
        return alpha
    if constraint == "relaxed":
        return alpha + (
            hoeffding if relaxation is None else checks.fraction(relaxation, "relaxation")
        )
    needed = least_protected_rows(alpha, n_base, delta, surrogate)
    if n_protected < needed:
        raise InfeasibleError(
            f"The strict constraint at alpha = {alpha:g} needs at least {needed:,} protected rows "
            f"(M = {n_base}, delta = {delta:g}), but has {n_protected:,}."
        )
    return alpha - margin(n_protected, n_base, delta, surrogate)


def type1_probability(n: int, p: float, delta: float) -> float:
    """How often the type I theorem holds for n independent rows with P(Y = +1) = p.

    For class sizes fixed in advance it is 1 - delta.
    """
    return (1 - checks.fraction(delta, "delta")) * (1 - _too_few(n, 1 - checks.fraction(p, "p")))


def n0(
    alpha: float, epsilon: float, p: float, n_base: int, delta: float, surrogate: Phi = "hinge"
) -> int:
    """The slides' n_0, (26 tau / ((1 - epsilon) alpha))^2 / (1 - p), rounded up."""
    _check_assumption(alpha, epsilon)
    ratio = tau(n_base, delta, surrogate) / ((1 - epsilon) * alpha)
    return ceil((26 * ratio) ** 2 / (1 - checks.fraction(p, "p")))


def oracle_rows(
    alpha: float, epsilon: float, n_base: int, delta: float, surrogate: Phi = "hinge"
) -> int:
    """The N- that the oracle inequality's proof needs, (4 tau / ((1 - epsilon) alpha))^2."""
    _check_assumption(alpha, epsilon)
    return ceil((4 * tau(n_base, delta, surrogate) / ((1 - epsilon) * alpha)) ** 2)


def type2_bound(
    n_protected: float,
    n_other: float,
    *,
    alpha: float,
    epsilon: float,
    n_base: int,
    delta: float,
    surrogate: Phi = "hinge",
    p: float | None = None,
) -> Bound:
    """The oracle inequality: the excess R_phi+ - gamma(alpha) of the strict classifier is at most

    4 phi(1) tau / ((1 - epsilon) alpha sqrt(N-)) + 2 tau / sqrt(N+).

    Give `p` if the class sizes were random, for the slides' probability; otherwise it is
    1 - 2 delta.
    """
    _check_assumption(alpha, epsilon)
    if min(n_protected, n_other) <= 0:
        raise ValueError("Both classes need a positive number of rows.")
    t, phi_1 = tau(n_base, delta, surrogate), get_surrogate(surrogate).ceiling
    value = 4 * phi_1 * t / ((1 - epsilon) * alpha * sqrt(n_protected)) + 2 * t / sqrt(n_other)
    unlucky = 0 if p is None else _too_few(n_protected + n_other, 1 - checks.fraction(p, "p"))
    applies = n_protected >= oracle_rows(alpha, epsilon, n_base, delta, surrogate)
    return Bound(value, max(1 - 2 * delta, 0) * (1 - unlucky), bool(applies))


def type2_bound_in_n(
    n: int,
    p: float,
    *,
    alpha: float,
    epsilon: float,
    n_base: int,
    delta: float,
    surrogate: Phi = "hinge",
) -> Bound:
    """The oracle inequality before the sample is seen: each class gets half its expected size."""
    applies = checks.count(n, "n") > n0(alpha, epsilon, p, n_base, delta, surrogate)
    terms: dict = {"alpha": alpha, "epsilon": epsilon, "n_base": n_base, "delta": delta}
    value = type2_bound(n * (1 - p) / 2, n * p / 2, surrogate=surrogate, **terms).value
    return Bound(value, max(1 - 2 * delta - _too_few(n, 1 - p) - _too_few(n, p), 0.0), applies)


def tighter_type2_bound(
    n_protected: int,
    n_other: int,
    *,
    alpha: float,
    epsilon: float,
    n_base: int,
    delta: float,
    surrogate: Phi = "hinge",
) -> Bound:
    """The oracle inequality that follows from the `tight` sensitivity bound:

    2 (phi(1) - phi(-1)) tau / ((1 - epsilon) alpha sqrt(N-)) + 2 tau / sqrt(N+).

    It applies once 2 tau / sqrt(N-) is at most (1 - epsilon) alpha.
    """
    _check_assumption(alpha, epsilon)
    phi, nu0 = get_surrogate(surrogate), (1 - epsilon) * alpha
    nu, noise = (2 * margin(rows, n_base, delta, phi) for rows in (n_protected, n_other))
    return Bound((phi.ceiling - phi.floor) * nu / nu0 + noise, max(1 - 2 * delta, 0.0), nu <= nu0)


def gamma(model: VoteModel, alpha: float, surrogate: Phi = "hinge") -> float:
    """The least R_phi+ of a vote with R_phi- <= alpha; infinite if there is no such vote."""
    try:
        return model.solve(alpha, surrogate).type2
    except InfeasibleError:
        return inf


def sensitivity_bound(
    nu: float, nu0: float, surrogate: Phi = "hinge", tight: bool = False
) -> float:
    """A bound on gamma(alpha - nu) - gamma(alpha), if some vote has R_phi- <= alpha - nu0.

    The slides' is phi(1) nu / (nu0 - nu). The `tight` one is (phi(1) - phi(-1)) nu / nu0.
    """
    if not 0 <= nu < nu0:
        raise ValueError(f"The proposition needs 0 <= nu < nu0, but nu = {nu:g} and nu0 = {nu0:g}.")
    phi = get_surrogate(surrogate)
    return (phi.ceiling - phi.floor) * nu / nu0 if tight else phi.ceiling * nu / (nu0 - nu)


def least_surrogate_type2(best_type2: float, surrogate: Phi = "hinge") -> float:
    """The infimum of R_phi+ over all h with R- <= alpha: phi(-1) + (1 - phi(-1)) best_type2.

    `best_type2` is the least R+ at that level. The slides equate the two, which needs phi(-1) = 0.
    """
    phi_floor = get_surrogate(surrogate).floor
    return phi_floor + (1 - phi_floor) * checks.fraction(best_type2, "best_type2", closed=True)


def zhang_bound(surrogate_type2: float, best_type2: float, surrogate: Phi = "hinge") -> float:
    """A bound on R+ - best_type2 for any h: its excess R_phi+, divided by 1 - phi(-1)."""
    excess = surrogate_type2 - least_surrogate_type2(best_type2, surrogate)
    return excess / (1 - get_surrogate(surrogate).floor)


def excess_split(
    model: VoteModel, weights: ArrayLike, alpha: float, best_type2: float, surrogate: Phi = "hinge"
) -> ExcessSplit:
    """T1 and T2 for a vote, with the best vote taken under R_phi- <= alpha."""
    type2, oracle = (
        model.surrogate_errors(weights, surrogate)[1],
        model.solve(alpha, surrogate).type2,
    )
    t2 = oracle - least_surrogate_type2(best_type2, surrogate)
    return ExcessSplit(type2 - oracle, t2, zhang_bound(type2, best_type2, surrogate))


def negative_example(alpha: float) -> VoteModel:
    """A model in which every vote with R- < alpha has an excess type II error of alpha.

    X is uniform on [0, 1] in both classes; h_1 = -1, and h_2 = +1 on [0, alpha] and -1 elsewhere.

    >>> model = negative_example(0.25)
    >>> model.errors([0.4, 0.6]), model.errors([0.6, 0.4])
    ((0.25, 0.75), (0.0, 1.0))
    """
    shares = [checks.fraction(alpha, "alpha"), 1 - alpha]
    return VoteModel([[-1, 1], [-1, -1]], protected=shares, other=shares)


def chance_bound(
    n: int,
    objective_range: float,
    *,
    alpha: float,
    epsilon: float,
    n_base: int,
    delta: float,
    surrogate: Phi = "hinge",
) -> Bound:
    """The extra cost of solving a chance constraint from n samples, over the convexified optimum:

    4 (max f - min f) tau / ((1 - epsilon) alpha sqrt(n)).

    The slides print phi(1) for `objective_range`, and compare with the original optimum. Both fail.
    """
    _check_assumption(alpha, epsilon)
    spread = checks.non_negative(objective_range, "objective_range").item()
    value = 4 * spread * margin(n, n_base, delta, surrogate) / ((1 - epsilon) * alpha)
    applies = n >= oracle_rows(alpha, epsilon, n_base, delta, surrogate)
    return Bound(value, max(1 - 2 * delta, 0.0), bool(applies))


def _log_term(n_base: int, delta: float) -> float:
    return log(2 * checks.count(n_base, "n_base") / checks.fraction(delta, "delta"))


def _constant(n_base: int, delta: float, surrogate: Phi) -> float:
    if surrogate == ZERO_ONE:
        return sqrt(_log_term(n_base, delta) / 2)
    return tau(n_base, delta, surrogate)


def _check_assumption(alpha: float, epsilon: float) -> None:
    checks.fraction(alpha, "alpha")
    if not 0 <= epsilon < 1:
        raise ValueError(f"epsilon must be at least 0 and below 1, not {epsilon!r}.")


def _too_few(n: float, share: float) -> float:
    """Hoeffding's bound on the chance that a class gets under half its expected rows."""
    return exp(-checks.count(n, "n") * share**2 / 2)
