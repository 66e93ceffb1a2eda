"""Minimax regret: stay as near as possible to the Bayes risk, whatever the prior."""

import numpy as np
from scipy import sparse

from minimaxlab.minimax.box import Box, box_for
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Risks, Rule
from minimaxlab.minimax.programs import admissible, best_rule, in_units, risk_rows
from minimaxlab.records import Record


class RegretSolution(Record):
    """The rule with the least worst regret over a box."""

    rule: Rule  #: T x K decision probabilities
    regret: float  #: the most by which its risk passes V, at any prior of the box
    conditional_risks: Risks
    prior: Prior  #: a prior of the box at which it is a Bayes rule


def worst_regret(problem: DiscreteProblem, risks: Risks, box: Box) -> float:
    """max r(prior) - V(prior) over the box. That is convex, so it is largest at a corner."""
    corners = box.corners()
    return max(float((corners @ risks - problem.bayes_risk(corners)).max()), 0.0)


def solve_minimax_regret(problem: DiscreteProblem, box: Box | None = None) -> RegretSolution:
    """Minimise z, with r(u, rule) - V(u) <= z at every corner u of the box.

    The corners multiply with the classes: any box on up to 12 classes will do.

    Examples
    --------
    >>> game = DiscreteProblem([[0.8, 0.2], [0.4, 0.6]])
    >>> solution = solve_minimax_regret(game, Box([0, 0.1], [1, 0.5]))
    >>> solution.rule[:, 1].round(3), round(solution.regret, 3)
    (array([0.   , 0.625]), 0.075)
    """
    box, (unit, _) = box_for(problem.n_classes, box), in_units(problem)
    corners, K = box.corners(), problem.n_classes
    rows = sparse.block_array(  # the variables are the rule, R and z
        [
            [risk_rows(unit), -sparse.eye_array(K), None],  # R_k is at least the rule's risk
            [None, corners, -np.ones((len(corners), 1))],  # u @ R - z <= V(u)
        ]
    )
    cost, limits = np.r_[np.zeros(rows.shape[1] - 1), 1], np.r_[[0] * K, unit.bayes_risk(corners)]
    rule, result = best_rule(unit, cost, rows, limits, [(None, None)] * (K + 1))
    prior = box.project(-result.ineqlin.marginals[K:] @ corners)
    rule = admissible(unit, prior, rule)
    risks = problem.conditional_risks(rule)
    return RegretSolution(rule, worst_regret(problem, risks, box), risks, prior)
