"""What the minimax programs need, to come out right in floating point."""

import numpy as np
from scipy.optimize import OptimizeResult

from minimaxlab.checks import Array
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Rule

GAP = 1e-8  # relative to the largest loss, which is scaled to 1
HIGHS_OPTIONS = {
    "presolve": False,  # it takes longer than these programs do
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}
METHODS = [
    {"method": "highs-ds", "options": HIGHS_OPTIONS},
    {"method": "highs-ipm", "options": HIGHS_OPTIONS},
    {"method": "highs-ds", "options": HIGHS_OPTIONS | {"presolve": True}},
]


def require_solved(result: OptimizeResult) -> OptimizeResult:
    if not result.success:
        raise RuntimeError(f"HiGHS could not solve the minimax program: {result.message}")
    return result


def evidence(problem: DiscreteProblem) -> Array:
    """K x T: each profile's likelihoods, scaled to sum to 1. Only their ratios decide."""
    mass = problem.likelihoods.sum(axis=0)
    return problem.likelihoods / np.where(mass > 0, mass, 1)


def regret(problem: DiscreteProblem, prior: Prior) -> Array:
    """T x K: how much more each decision costs than the best one, per unit of likelihood."""
    costs = (problem.loss.T * prior) @ evidence(problem)
    return (costs - costs.min(axis=0)).T


def as_rule(chances: Array) -> Rule:
    """A solver's probabilities, without its noise."""
    chances = np.where(chances < 1e-12, 0, chances)
    return chances / chances.sum(axis=1, keepdims=True)
