"""The excess type II error of the NP classifier: what is promised, and what happens."""

from collections.abc import Sequence

import numpy as np

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError, Seed
from minimaxlab.neyman_pearson import bounds
from minimaxlab.neyman_pearson.bounds import Bound, Phi
from minimaxlab.neyman_pearson.simulation import simulate_votes
from minimaxlab.neyman_pearson.vote_model import VoteModel
from minimaxlab.records import Record


class ExcessAtSize(Record):
    """The excess R_phi+ - gamma(alpha) at one sample size, and three bounds on it."""

    observed: Array  #: one for each training set on which the strict program had a solution
    in_class_sizes: Bound  #: the first bound of the slides, at the expected N- and N+
    in_n: Bound  #: their second
    tighter: Bound  #: see `bounds.tighter_type2_bound`


def least_epsilon(model: VoteModel, alpha: float, surrogate: Phi = "hinge") -> float:
    """The least epsilon for which some vote has R_phi- <= epsilon alpha. It must be below 1."""
    least = model.least_level(surrogate)
    if least >= checks.fraction(alpha, "alpha"):
        raise InfeasibleError(
            f"The safest vote has a surrogate type I error of {least:.3g}, which leaves no room "
            f"below alpha = {alpha:g}. Raise alpha, or add a safer base classifier."
        )
    return least / alpha


def excess_by_size(
    model: VoteModel,
    sizes: Sequence[int],
    *,
    alpha: float,
    p: float = 0.5,
    delta: float = 0.05,
    surrogate: Phi = "hinge",
    n_runs: int = 20,
    random_state: Seed = 0,
) -> list[ExcessAtSize]:
    """Train the NP classifier `n_runs` times on each number of rows, with P(Y = +1) = p."""
    epsilon, oracle = least_epsilon(model, alpha, surrogate), bounds.gamma(model, alpha, surrogate)
    shared: dict = {"delta": delta, "surrogate": surrogate}
    terms: dict = {"alpha": alpha, "epsilon": epsilon, "n_base": model.n_base, **shared}

    def observe(n: int) -> Array:
        try:
            runs = simulate_votes(
                model, n, alpha=alpha, p=p, n_runs=n_runs, random_state=random_state, **shared
            )
        except InfeasibleError:
            return np.empty(0)
        return runs.type2 - oracle

    def at_size(n: int) -> ExcessAtSize:
        expected = round(n * (1 - p)), round(n * p)
        return ExcessAtSize(
            observe(n),
            bounds.type2_bound(*expected, p=p, **terms),
            bounds.type2_bound_in_n(n, p, **terms),
            bounds.tighter_type2_bound(*expected, **terms),
        )

    return [at_size(n) for n in sizes]


def error_steps(model: VoteModel) -> tuple[Array, Array]:
    """The true errors of w h_1 + (1 - w) h_2, which change only where a score changes sign.

    Returns the ends of the steps, from w = 0 to 1, and (R-, R+) inside each step.

    >>> ends, errors = error_steps(bounds.negative_example(0.25))
    >>> ends.tolist(), errors.tolist()
    ([0.0, 0.5, 1.0], [[0.25, 0.75], [0.0, 1.0]])
    """
    if model.n_base != 2:
        raise ValueError(f"This needs exactly 2 base classifiers, but was given {model.n_base}.")
    first, second = model.patterns[model.patterns.prod(axis=1) < 0].T
    ends = np.unique(np.r_[0, second / (second - first), 1].round(12))
    middles = (ends[:-1] + ends[1:]) / 2
    # Rounded, so that an error of exactly alpha meets the level alpha.
    return ends, np.round([model.errors([w, 1 - w]) for w in middles], 12)
