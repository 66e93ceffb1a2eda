"""The hinge program on many training sets at once. It is linear, so two weights are enough."""

import numpy as np

from minimaxlab import checks
from minimaxlab.checks import Array, Seed
from minimaxlab.neyman_pearson.surrogates import hinge
from minimaxlab.neyman_pearson.vote_model import VoteModel


def hinge_type1_errors(
    model: VoteModel, n: int, level: float, n_runs: int = 1000, random_state: Seed = 0
) -> Array:
    """The true R_phi- of the vote learned at `level` from each of `n_runs` training sets.

    Each has n rows of each class. A run in which no vote meets the level gives NaN.
    """
    rng, n = checks.generator(random_state), checks.count(n, "n")
    usage = rng.multinomial(n, model.protected, n_runs) @ hinge(model.patterns) / n
    costs = rng.multinomial(n, model.other, n_runs) @ hinge(-model.patterns) / n
    return two_weight_programs(costs, usage, level) @ (model.protected @ hinge(model.patterns))


def two_weight_programs(costs: Array, usage: Array, budget: float) -> Array:
    """`convex.two_weight_program` for each row of `costs` and `usage`; NaN where infeasible.

    From each vertex i within the budget, go toward each vertex j as far as the budget allows.
    """
    n_runs, size = costs.shape
    runs, (i, j) = np.arange(n_runs), np.indices((size, size)).reshape(2, -1)
    room, rise = budget - usage[:, i], usage[:, j] - usage[:, i]
    share = np.divide(room, rise, out=np.ones_like(room), where=(rise > room) & (room >= 0))
    totals = np.where(room >= 0, costs[:, i] + share * (costs[:, j] - costs[:, i]), np.inf)
    best = totals.argmin(axis=1)
    moved, vertices = share[runs, best, None], np.eye(size)
    weights = (1 - moved) * vertices[i[best]] + moved * vertices[j[best]]
    return np.where(np.isfinite(totals[runs, best, None]), weights, np.nan)
