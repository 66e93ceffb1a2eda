"""Every deterministic rule of a small problem: the slow way to V, which Theorem 1 avoids."""

from itertools import product

import numpy as np

from minimaxlab.checks import Array
from minimaxlab.minimax.problem import DiscreteProblem

MAX_RULES = 10_000


def deterministic_risks(problem: DiscreteProblem) -> Array:
    """K^T x K: the class-conditional risks of each rule, counting through decisions in base K.

    >>> deterministic_risks(DiscreteProblem([[0.8, 0.2], [0.4, 0.6]])).tolist()
    [[0.0, 1.0], [0.2, 0.4], [0.8, 0.6], [1.0, 0.0]]
    """
    n_classes, n_profiles = problem.likelihoods.shape
    if n_classes**n_profiles > MAX_RULES:
        raise ValueError(
            f"{n_classes}^{n_profiles} rules are too many to list. Use fewer profiles."
        )
    decisions = np.array(list(product(range(n_classes), repeat=n_profiles)))
    return np.array([problem.conditional_risks(rule) for rule in np.eye(n_classes)[decisions]])
