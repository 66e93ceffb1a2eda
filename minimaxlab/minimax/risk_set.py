"""The risk set of a two-class problem: the pairs (R_1, R_2) that rules can reach."""

import numpy as np

from minimaxlab.checks import Array
from minimaxlab.minimax.problem import DiscreteProblem


def threshold_rules(problem: DiscreteProblem) -> Array:
    """(T + 1) x T x 2: rule j decides class 2 on the j profiles of largest likelihood ratio."""
    if problem.n_classes != 2:
        raise ValueError(f"A risk set is drawn for 2 classes, not {problem.n_classes}.")
    first, second = problem.likelihoods
    ranks = np.argsort(np.argsort(np.arctan2(first, second), kind="stable"))
    return np.eye(2)[(ranks < np.arange(problem.n_profiles + 1)[:, None]).astype(int)]


def risk_set(problem: DiscreteProblem) -> Array:
    """The corners of the risk set, in order around it: the threshold rules, then their opposites.

    Where errors cost more than right answers, the first T + 1 corners are the lower left edge.

    Examples
    --------
    >>> risk_set(DiscreteProblem([[0.8, 0.2], [0.4, 0.6]])).tolist()
    [[0.0, 1.0], [0.2, 0.4], [1.0, 0.0], [0.8, 0.6]]
    """
    rules = threshold_rules(problem)
    return np.array([problem.conditional_risks(rule) for rule in [*rules, *(1 - rules[1:-1])]])


def error_costs(problem: DiscreteProblem) -> Array:
    """What an error adds to the loss, in each of two classes."""
    if problem.n_classes != 2:
        raise ValueError(f"This needs 2 classes, not {problem.n_classes}.")
    costs = problem.loss[[0, 1], [1, 0]] - problem.loss.diagonal()
    if (costs <= 0).any():
        raise ValueError("In this loss, each error must cost more than the right answer.")
    return costs
