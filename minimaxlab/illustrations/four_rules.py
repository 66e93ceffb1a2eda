"""Bayes, box, minimax and Neyman-Pearson as four points of one two-class risk set."""

from dataclasses import dataclass

import numpy as np

from minimaxlab import checks
from minimaxlab.checks import Array
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Risks, Rule
from minimaxlab.results import Result


@dataclass(frozen=True, eq=False, repr=False)
class Pick(Result):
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

    This is the Neyman-Pearson lemma: spend alpha on the profiles that speak most for the other
    class. The prior is the one that ties the profile on which alpha runs out.

    Examples
    --------
    >>> pick_capped(DiscreteProblem([[0.8, 0.2], [0.4, 0.6]]), alpha=0.1, protected=1)
    Pick(rule=[[0.25, 0.75], [0, 1]], risks=[0.8, 0.1], prior=[0.3333, 0.6667])
    """
    costs, budget = error_costs(problem), checks.fraction(alpha, "alpha", closed=True)
    other = 1 - protected
    price, gain = problem.likelihoods[[protected, other]]
    rule, prior = np.eye(2)[[protected] * problem.n_profiles], np.eye(2)[other]
    for t in sorted(np.flatnonzero(gain), key=lambda t: price[t] / gain[t]):
        chance = 1 if price[t] <= budget else budget / price[t]
        rule[t, [other, protected]] = chance, 1 - chance
        if chance < 1:
            prior = (costs * problem.likelihoods[:, t])[::-1]
            break
        budget -= price[t]
    return Pick(rule, problem.conditional_risks(rule), prior / prior.sum())


def error_costs(problem: DiscreteProblem) -> Array:
    """What an error adds to the loss, in each of two classes."""
    if problem.n_classes != 2:
        raise ValueError(f"A cap on one error needs 2 classes, not {problem.n_classes}.")
    costs = problem.loss[[0, 1], [1, 0]] - problem.loss.diagonal()
    if (costs <= 0).any():
        raise ValueError("In this loss, each error must cost more than the right answer.")
    return costs
