"""What the linear programs share, and need to come out right in floating point."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import OptimizeResult, linprog

from minimaxlab.checks import Array
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Rule

GAP = 1e-8  # relative to the largest loss, which is scaled to 1
INFEASIBLE = 2  # the status that `linprog` gives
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
# With no rise in risk allowed, the program may have no inside, and near-twin classes can make HiGHS
# fail or circle. Then allow a rise that is too small to show in the gap, and change the method.
ATTEMPTS = [
    (0, "highs-ds"),
    (GAP / 10, "highs-ds"),
    (GAP, "highs-ipm"),
    (5 * GAP, "highs-ipm"),
    (5 * GAP, "highs-ds"),
]


def unit_of(problem: DiscreteProblem) -> float:
    """The largest loss. Programs are solved with it as 1, since HiGHS's tolerances are absolute."""
    return problem.loss.max() or 1.0


def in_units(problem: DiscreteProblem) -> tuple[DiscreteProblem, float]:
    unit = unit_of(problem)
    return DiscreteProblem(problem.likelihoods, problem.loss / unit), unit


def risk_rows(problem: DiscreteProblem) -> Any:
    """K x TK: times `rule.ravel()`, row k gives R_k."""
    weighted = problem.likelihoods[:, :, None] * problem.loss[:, None, :]
    return sparse.csr_array(weighted.reshape(problem.n_classes, -1))


def best_rule(
    problem: DiscreteProblem, cost: Array, rows: Any, limits: Array, bounds: Sequence = ()
) -> tuple[Rule, OptimizeResult]:
    """Minimise `cost @ x` with `rows @ x <= limits`. After the rule, x has those `bounds`."""
    K, T = problem.likelihoods.shape
    row_sums = sparse.kron(sparse.eye_array(T), np.ones((1, K)))
    sums_to_1 = sparse.hstack([row_sums, sparse.csr_array((T, len(bounds)))])
    for how in METHODS:
        result = linprog(
            cost, rows, limits, sums_to_1, np.ones(T), [(0, 1)] * (T * K) + [*bounds], **how
        )
        if result.success:
            break
    return as_rule(require_solved(result).x[: T * K].reshape(T, K)), result


def over_simplex(
    size: int, cost: Any, rows: Any, limits: Any, bounds: Sequence = (), **how: Any
) -> OptimizeResult | None:
    """The same, where x begins with `size` shares that sum to 1. None if there is no such x."""
    sums_to_1 = [np.arange(len(cost)) < size]
    result = linprog(cost, rows, limits, sums_to_1, [1], [(0, 1)] * size + [*bounds], **how)
    return None if result.status == INFEASIBLE else require_solved(result)


def admissible(problem: DiscreteProblem, prior: Prior, rule: Rule) -> Rule:
    """Lower the sum of the class-conditional risks as far as possible, raising none of them.

    `rule` is Bayes at `prior`. A rule that beats it is Bayes too, so only tied decisions can help.
    """
    # Improving class k by d lowers the risk at `prior` by prior[k] * d, which cannot pass V.
    regrets = regret(problem, prior)
    excess = problem.likelihoods.sum(axis=0) @ (regrets * rule).sum(axis=1)  # over V
    if excess + 1e-15 < GAP * prior.min():
        return rule
    is_free = (regrets <= 1e-7) | (rule > 0)
    t, decision = np.nonzero(is_free & (is_free.sum(axis=1) > 1)[:, None])
    if len(t) == 0:
        return rule
    # A variable for each free decision: the change in its probability. Scaled, what it adds to R_k:
    effects = problem.n_profiles * problem.likelihoods[:, t] * problem.loss[:, decision]
    profiles, rows = np.unique(t, return_inverse=True)
    for rise, method in ATTEMPTS:
        result = linprog(
            effects.sum(axis=0),
            A_ub=effects,
            b_ub=np.full(problem.n_classes, problem.n_profiles * rise),
            A_eq=sparse.eye(len(profiles), format="csc")[:, rows],  # a profile's changes sum to 0
            b_eq=np.zeros(len(profiles)),
            bounds=np.column_stack([-rule[t, decision], 1 - rule[t, decision]]),
            method=method,
            options=HIGHS_OPTIONS | {"maxiter": 1000 + 5 * len(t), "time_limit": 2 + len(t) / 2000},
        )
        if result.success:
            better = rule.copy()
            better[t, decision] += result.x
            rises = problem.conditional_risks(as_rule(better)) - problem.conditional_risks(rule)
            if rises.max() <= 8 * GAP:
                return as_rule(better)
    return rule  # it is still minimax


def require_solved(result: OptimizeResult) -> OptimizeResult:
    if not result.success:
        raise RuntimeError(f"HiGHS could not solve the linear program: {result.message}")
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
