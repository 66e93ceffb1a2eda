"""The hinge program on many training sets at once. It is linear, so two weights are enough."""

from minimaxlab import checks
from minimaxlab.checks import Array, Seed
from minimaxlab.neyman_pearson.surrogates import hinge
from minimaxlab.neyman_pearson.two_weights import two_weight_program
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
    return two_weight_program(costs, usage, level) @ (model.protected @ hinge(model.patterns))
