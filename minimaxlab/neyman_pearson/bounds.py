"""Each result of Rigollet and Tong as a function, corrected where the slides need it.

M = `n_base` base classifiers, fixed before the sample is seen, vote on N- = `n_protected` and
N+ = `n_other` rows. Epsilon is any number below 1 such that some vote has R_phi- <= epsilon alpha;
the least such number gives the best bounds. With `DRAWN` for the surrogate, all errors are true
ones, and the type II bounds hold for exact limits as for Hoeffding's margin. The margins, and their
constant tau, are in `margins`.
"""

from math import ceil, exp, inf, sqrt

from numpy.typing import ArrayLike
from scipy.stats import binom, nbinom

from minimaxlab import checks
from minimaxlab.checks import InfeasibleError
from minimaxlab.neyman_pearson.margins import (
    Phi,
    constraint_level as constraint_level,
    least_protected_rows as least_protected_rows,
    margin,
    tau,
)
from minimaxlab.neyman_pearson.surrogates import DRAWN, get_surrogate
from minimaxlab.neyman_pearson.vote_model import VoteModel
from minimaxlab.records import Record


class Bound(Record):
    """An upper bound on an excess, and the terms on which it holds."""

    value: float
    probability: float  #: it holds on at least this share of samples...
    applies: bool  #: ...provided that this is true: the sample is as large as the theorem asks


class ExcessSplit(Record):
    """The excess surrogate type II error over the best of all classifiers, as T1 + T2."""

    t1: float  #: over the best vote: the price of a finite sample
    t2: float  #: of the best vote: the price of the base classifiers and of the surrogate
    bound: float  #: (T1 + T2) / (1 - phi(-1)), which bounds the excess of the true type II error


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
    1 - 2 delta, less 2 delta / M for `DRAWN`.
    """
    _check_assumption(alpha, epsilon)
    if min(n_protected, n_other) <= 0:
        raise ValueError("Both classes need a positive number of rows.")
    t, phi_1 = tau(n_base, delta, surrogate), get_surrogate(surrogate).ceiling
    value = 4 * phi_1 * t / ((1 - epsilon) * alpha * sqrt(n_protected)) + 2 * t / sqrt(n_other)
    unlucky = 0 if p is None else _too_few(n_protected + n_other, 1 - checks.fraction(p, "p"))
    applies = n_protected >= oracle_rows(alpha, epsilon, n_base, delta, surrogate)
    return Bound(value, _both_classes(n_base, delta, surrogate) * (1 - unlucky), bool(applies))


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
    unlucky = _too_few(n, 1 - p) + _too_few(n, p)
    return Bound(value, max(_both_classes(n_base, delta, surrogate) - unlucky, 0.0), applies)


def tighter_type2_bound(
    n_protected: int,
    n_other: int,
    *,
    alpha: float,
    epsilon: float,
    n_base: int,
    delta: float,
    surrogate: Phi = "hinge",
    constraint: str = "strict",
) -> Bound:
    """The oracle inequality that follows from the `tight` sensitivity bound:

    2 (phi(1) - phi(-1)) tau / ((1 - epsilon) alpha sqrt(N-)) + 2 tau / sqrt(N+).

    It applies once 2 tau / sqrt(N-) is at most (1 - epsilon) alpha.
    """
    _check_assumption(alpha, epsilon)
    phi, nu0 = get_surrogate(surrogate), (1 - epsilon) * alpha
    nu, noise = (2 * margin(n, n_base, delta, phi, constraint) for n in (n_protected, n_other))
    value = (phi.ceiling - phi.floor) * nu / nu0 + noise
    return Bound(value, _both_classes(n_base, delta, phi), nu <= nu0)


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

    `best_type2` is the least R+ at that level, of an h with no coin. Scores lie in [-1, 1].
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
    type2 = model.surrogate_errors(weights, surrogate)[1]
    oracle = model.solve(alpha, surrogate).type2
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
    constraint: str = "strict",
    tighter: bool = False,
) -> Bound:
    """The extra cost of solving a chance constraint from n samples, over the convexified optimum:

    4 (max f - min f) tau / ((1 - epsilon) alpha sqrt(n)).

    The proof gives half of that, which is the `tighter` bound. The cost is known, so only the
    constraint can be misjudged, and one delta is enough.
    """
    _check_assumption(alpha, epsilon)
    spread = checks.non_negative(objective_range, "objective_range").item()
    d, nu0 = margin(n, n_base, delta, surrogate, constraint), (1 - epsilon) * alpha
    share = (2 if tighter else 4) * d / nu0
    return Bound(share * spread, 1 - delta, share <= 1)


def scenario_bound(n: int, n_free: int, alpha: float) -> float:
    """Campi and Garatti: the cheapest weights that fail in none of n draws have P(F > 0) > alpha

    on at most this share of samples, P(Binomial(n, alpha) < n_free). The program must be convex,
    with `n_free` variables and one solution. M weights that sum to 1 are M - 1 variables.
    """
    n, n_free = checks.count(n, "n", 0), checks.count(n_free, "n_free")
    return float(binom.cdf(n_free - 1, n, checks.fraction(alpha, "alpha")))


def least_scenarios(alpha: float, n_free: int, delta: float) -> int:
    """The least n whose `scenario_bound` is at most delta.

    >>> least_scenarios(0.1, 2, 0.05)
    46
    """
    n_free, alpha = checks.count(n_free, "n_free"), checks.fraction(alpha, "alpha")
    return n_free + int(nbinom.isf(checks.fraction(delta, "delta"), n_free, alpha))


def _both_classes(n_base: int, delta: float, surrogate: Phi) -> float:
    """The chance that the estimates which the proof uses are within their margins, in both classes.

    The margin of `DRAWN` looks one way. Only one vote must be covered the other way, at delta / M.
    """
    other_way = delta / n_base if surrogate == DRAWN else 0
    return max(1 - 2 * (delta + other_way), 0.0)


def _check_assumption(alpha: float, epsilon: float) -> None:
    checks.fraction(alpha, "alpha")
    if not 0 <= epsilon < 1:
        raise ValueError(f"epsilon must be at least 0 and below 1, not {epsilon!r}.")


def _too_few(n: float, share: float) -> float:
    """Hoeffding's bound on the chance that a class gets under half its expected rows."""
    return exp(-checks.count(n, "n") * share**2 / 2)
