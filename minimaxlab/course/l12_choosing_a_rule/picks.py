"""Bayes, box, minimax and Neyman-Pearson as four points of one two-class risk set."""

import numpy as np

from minimaxlab.minimax.box import Box
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Risks, Rule, error_costs
from minimaxlab.neyman_pearson.lemma import most_powerful_test
from minimaxlab.records import Record


class Pick(Record):
    """A rule, its point of the risk set, and a prior for which it is a Bayes rule."""

    rule: Rule
    risks: Risks
    prior: Prior


def pick_bayes(problem: DiscreteProblem, prior: Prior) -> Pick:
    """The least risk at one prior."""
    rule = problem.bayes_rule(prior)
    return Pick(rule, problem.conditional_risks(rule), np.asarray(prior))


def pick_minimax(problem: DiscreteProblem, box: Box | None = None) -> Pick:
    """The least worst-case risk over a box of priors, by default over all of them."""
    solution = solve_minimax(problem, box)
    return Pick(solution.rule, solution.conditional_risks, solution.prior)


def pick_capped(problem: DiscreteProblem, alpha: float, protected: int) -> Pick:
    """The least error on the other class, with at most alpha on class number `protected`.

    The prior is the one that ties the profile on which alpha runs out.

    Examples
    --------
    >>> pick_capped(DiscreteProblem([[0.8, 0.2], [0.4, 0.6]]), alpha=0.1, protected=1)
    Pick(rule=[[0.25, 0.75], [0, 1]], risks=[0.8, 0.1], prior=[0.3333, 0.6667])
    """
    costs, other = error_costs(problem), 1 - protected
    price, gain = problem.likelihoods[[protected, other]]
    chances = most_powerful_test(price, gain, alpha)
    rule = np.outer(1 - chances, np.eye(2)[protected]) + np.outer(chances, np.eye(2)[other])
    prior = np.eye(2)[other]
    if (unmet := np.flatnonzero((gain > 0) & (chances < 1))).size:
        tied = unmet[(price[unmet] / gain[unmet]).argmin()]
        prior = (costs * problem.likelihoods[:, tied])[::-1]
    return Pick(rule, problem.conditional_risks(rule), prior / prior.sum())
