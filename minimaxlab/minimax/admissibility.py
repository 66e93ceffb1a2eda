"""A minimax rule may neglect a class that Nature does not send. This mends that."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from minimaxlab.minimax.problem import DiscreteProblem, Prior, Rule
from minimaxlab.minimax.tolerances import GAP, HIGHS_OPTIONS, as_rule, regret

# With no rise in risk allowed, the program may have no inside, and near-twin classes can make HiGHS
# fail or circle. Then allow a rise that is too small to show in the gap, and change the method.
ATTEMPTS = [
    (0, "highs-ds"),
    (GAP / 10, "highs-ds"),
    (GAP, "highs-ipm"),
    (5 * GAP, "highs-ipm"),
    (5 * GAP, "highs-ds"),
]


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
