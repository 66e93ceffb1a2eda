"""Tables of classes by profiles that several lessons work with."""

from functools import cache

import numpy as np

from minimaxlab.datasets.tables import load_abalone
from minimaxlab.minimax.discretizers import ScoreDiscretizer
from minimaxlab.minimax.problem import DiscreteProblem, count_table

ABALONE_CLASSES = ("young", "adult", "old")
CLINIC_CLASSES = ("healthy", "sick")


def clinic_problem() -> DiscreteProblem:
    """250 made-up patients: a clear scan without and with chest pain, then a shadow likewise.

    >>> clinic_problem().likelihoods[1]
    array([0.1, 0.3, 0.1, 0.5])
    """
    return DiscreteProblem.from_counts([[120, 40, 30, 10], [5, 15, 5, 25]])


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
