"""Real tables, reduced to the profiles and losses that the lessons work with."""

from functools import cache

import numpy as np

from minimaxlab.datasets.tables import load_abalone
from minimaxlab.minimax.discretizers import ScoreDiscretizer
from minimaxlab.minimax.problem import DiscreteProblem, count_table

ABALONE_CLASSES = ("young", "adult", "old")


@cache
def abalone_problem() -> DiscreteProblem:
    """Young, adult and old abalone, seen through 20 score profiles, with the loss abs(k - l).

    >>> problem = abalone_problem()
    >>> problem.likelihoods.shape
    (3, 20)
    >>> problem.loss[0]
    array([0., 1., 2.])
    """
    X, y = load_abalone(return_X_y=True)
    profiles = ScoreDiscretizer(n_profiles=20, random_state=0).fit_transform(X, y).ravel()
    counts = count_table(np.unique(y, return_inverse=True)[1], profiles, 3, 20)
    return DiscreteProblem.from_counts(counts, abs(np.arange(3) - np.arange(3)[:, None]))
