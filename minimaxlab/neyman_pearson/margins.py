"""What to take off the level alpha, so that a cap met on the sample holds in the population.

M = `n_base` base classifiers, fixed before the sample is seen, vote on N = `n_protected` rows.
Each margin is tau / sqrt(N), and fails on at most a share delta of samples.

For `DRAWN` this is Hoeffding's margin. The exact limits of `drawn` replace it in a fit, and never
take off more, so a vote that passes with the margin passes with them too.
"""

from math import floor, log, sqrt

from minimaxlab import checks
from minimaxlab.checks import InfeasibleError
from minimaxlab.neyman_pearson.program import require_above_floor
from minimaxlab.neyman_pearson.surrogates import DRAWN, SURROGATES, Surrogate, get_surrogate
from minimaxlab.neyman_pearson.vote_model import ZERO_ONE

Phi = str | Surrogate
GUARANTEED = ("strict", "tight")
CONSTRAINTS = (*GUARANTEED, "empirical", "relaxed")


def tau(n_base: int, delta: float, surrogate: Phi = "hinge", constraint: str = "strict") -> float:
    """The margin times sqrt(N). Only Rigollet and Tong's own serves every surrogate.

    ============================  =================================
    "strict"                      4 sqrt(2) L sqrt(log(2M / delta))
    "tight", for the hinge        sqrt(2 log(2M / delta))
    `DRAWN`, under either         sqrt(log(M / delta) / 2)
    "zero-one", under either      sqrt(log(2M / delta) / 2)
    ============================  =================================

    The last three errors are linear in the weights. So Hoeffding's inequality for each base
    classifier, and a union bound, cover every vote. That of `DRAWN` looks in one direction only.

    >>> [round(tau(10, 0.05, *kind), 3) for kind in [(), ("hinge", "tight"), (DRAWN,)]]
    [13.847, 3.462, 1.628]
    """
    odds = checks.count(n_base, "n_base") / checks.fraction(delta, "delta")
    checks.choice(constraint, "constraint", GUARANTEED)
    if surrogate == DRAWN:
        return sqrt(log(odds) / 2)
    if surrogate == ZERO_ONE:
        return sqrt(log(2 * odds) / 2)
    phi = get_surrogate(surrogate)
    if constraint == "strict":
        return 4 * sqrt(2) * phi.lipschitz * sqrt(log(2 * odds))
    if phi != SURROGATES["hinge"]:
        raise ValueError(
            f"The tight margin holds for the hinge, which is linear, and not for {phi.name!r}. "
            'Use constraint="strict".'
        )
    return sqrt(2 * log(2 * odds))


def margin(
    n_protected: int,
    n_base: int,
    delta: float,
    surrogate: Phi = "hinge",
    constraint: str = "strict",
) -> float:
    """With probability 1 - delta, no vote's R_phi- is above its estimate by more than this."""
    n_protected = checks.count(n_protected, "n_protected")
    return tau(n_base, delta, surrogate, constraint) / sqrt(n_protected)


def least_protected_rows(
    alpha: float, n_base: int, delta: float, surrogate: Phi = "hinge", constraint: str = "strict"
) -> int:
    """The least N at which alpha - margin is above the surrogate's floor.

    It is enough if one base classifier is the constant -1; otherwise more may be needed. A
    drawn vote on exact limits can do with far fewer.

    >>> [least_protected_rows(0.1, 10, 0.05, *kind) for kind in [(), ("hinge", "tight"), (DRAWN,)]]
    [19173, 1199, 265]
    """
    constant = tau(n_base, delta, surrogate, constraint)
    above_floor = checks.fraction(alpha, "alpha")
    if surrogate != ZERO_ONE:
        phi = get_surrogate(surrogate)
        require_above_floor(alpha - 1e-15, phi, "alpha")
        above_floor -= phi.floor
    return floor((constant / above_floor) ** 2) + 1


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

    Only "strict" and "tight" carry the guarantee. They raise `InfeasibleError` when N is too
    small. `relaxation` is Cannon's epsilon_0, by default the margin of "zero-one".
    """
    alpha = checks.fraction(alpha, "alpha")
    hoeffding = margin(n_protected, n_base, delta, ZERO_ONE)
    if checks.choice(constraint, "constraint", CONSTRAINTS) == "empirical":
        return alpha
    if constraint == "relaxed":
        return alpha + (
            hoeffding if relaxation is None else checks.fraction(relaxation, "relaxation")
        )
    needed = least_protected_rows(alpha, n_base, delta, surrogate, constraint)
    if n_protected < needed:
        kind = "drawn vote's margin" if surrogate == DRAWN else f"{constraint} constraint"
        raise InfeasibleError(
            f"The {kind} at alpha = {alpha:g} needs at least {needed:,} protected rows "
            f"(M = {n_base}, delta = {delta:g}), but has {n_protected:,}."
        )
    return alpha - margin(n_protected, n_base, delta, surrogate, constraint)
