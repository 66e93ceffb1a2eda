"""Monte Carlo: draw many training sets, and count how often the true type I error passes alpha."""

from collections.abc import Callable
from dataclasses import field

import numpy as np
from joblib import Parallel, delayed

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError, Seed
from minimaxlab.minimax.confidence import binomial_limits
from minimaxlab.neyman_pearson.drawn import exact_limits, solve_drawn
from minimaxlab.neyman_pearson.margins import GUARANTEED, constraint_level
from minimaxlab.neyman_pearson.surrogates import DRAWN, Surrogate
from minimaxlab.neyman_pearson.vote_model import ZERO_ONE, VoteModel, class_sizes
from minimaxlab.progress import progress
from minimaxlab.records import Record

# Draws one training set, learns from it, and returns the true (type I, type II) errors.
Trial = Callable[[np.random.Generator], tuple[float, float]]


class Simulation(Record):
    """The true errors of the classifiers learned from many training sets."""

    alpha: float
    violation_rate: float  #: the share of classifiers with a type I error above alpha
    interval: Array  #: an exact 95% confidence interval for that share
    mean_type2: float
    n_refused: int  #: runs that raised `InfeasibleError`, and are left out of all else
    type1: Array = field(repr=False)
    type2: Array = field(repr=False)


def monte_carlo(
    trial: Trial,
    alpha: float,
    n_runs: int = 1000,
    *,
    random_state: Seed = 0,
    n_jobs: int | None = None,
) -> Simulation:
    """Run `trial` with a generator of its own each time, so `n_jobs` does not change the result.

    If every run raises `InfeasibleError`, so does this.
    """
    alpha, n_runs = checks.fraction(alpha, "alpha"), checks.count(n_runs, "n_runs")
    generators = np.random.default_rng(checks.seed(random_state)).spawn(n_runs)
    runs = Parallel(n_jobs, return_as="generator")(delayed(_run)(trial, g) for g in generators)
    outcomes = list(progress(runs, "Training sets", n_runs))
    errors = [outcome for outcome in outcomes if not isinstance(outcome, InfeasibleError)]
    if not errors:
        raise outcomes[0]
    type1, type2 = checks.numbers(errors, "The trials' errors", 2).T
    violations = int((type1 > alpha).sum())
    return Simulation(
        alpha,
        violation_rate=violations / len(errors),
        interval=np.array(binomial_limits(violations, len(errors), 0.025)),
        mean_type2=float(type2.mean()),
        n_refused=n_runs - len(errors),
        type1=type1,
        type2=type2,
    )


def simulate_votes(
    model: VoteModel,
    n: int | tuple[int, int],
    *,
    alpha: float,
    delta: float = 0.05,
    p: float = 0.5,
    surrogate: str | Surrogate = "hinge",
    constraint: str = "strict",
    relaxation: float | None = None,
    n_runs: int = 1000,
    random_state: Seed = 0,
    n_jobs: int | None = None,
) -> Simulation:
    """The true errors of the NP vote, in its own loss, over many samples of `model`.

    `n` is a number of independent rows with P(Y = +1) = `p`, or fixed sizes (N-, N+). The other
    settings are those of `NPVoteClassifier`, with `surrogate=DRAWN` for its randomized vote. The
    cost does not depend on `n`.

    A drawn vote is held to exact limits. Those need errors that can be counted, so if some vote
    is neither -1 nor +1, it is held to Hoeffding's margin.
    """
    is_exact = surrogate == DRAWN and constraint in GUARANTEED and (abs(model.patterns) == 1).all()

    def trial(rng: np.random.Generator) -> tuple[float, float]:
        n_protected, n_other = n if isinstance(n, tuple | list) else class_sizes(n, p, rng)
        sample = model.sample(n_protected, n_other, rng)
        if is_exact:
            type1, type2 = sample.base_errors()
            misses = (n_protected * type1).round()
            limits = exact_limits(misses, n_protected, delta, model.is_always_protected)
            weights = solve_drawn(limits, type2, alpha).weights
        else:
            terms = model.n_base, delta, surrogate, constraint, relaxation
            weights = sample.solve(constraint_level(alpha, n_protected, *terms), surrogate).weights
        if surrogate == ZERO_ONE:
            return model.errors(weights)
        return model.surrogate_errors(weights, surrogate)

    return monte_carlo(trial, alpha, n_runs, random_state=random_state, n_jobs=n_jobs)


def _run(trial: Trial, rng: np.random.Generator) -> tuple[float, float] | InfeasibleError:
    try:
        return trial(rng)
    except InfeasibleError as refusal:
        return refusal
