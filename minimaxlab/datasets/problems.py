"""Tables of classes by profiles that several lessons work with."""

from functools import cache

import numpy as np
from sklearn.cluster import KMeans
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

from minimaxlab import checks
from minimaxlab.classifiers.blend import logistic
from minimaxlab.classifiers.encoding import Encoder
from minimaxlab.classifiers.splits import stratified_splits
from minimaxlab.datasets.tables import load_abalone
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
    ages, seed = np.unique(y, return_inverse=True)[1], checks.seed(0)
    scorer, folds = make_pipeline(Encoder(), logistic(0.1)), stratified_splits(ages, 5, seed)
    chances = cross_val_predict(scorer, X, ages, cv=folds, method="predict_proba")
    balanced = chances / np.bincount(ages)  # at equal priors, which spreads out the few old ones
    points = np.c_[chances, balanced / balanced.sum(axis=1, keepdims=True)]
    counts = count_table(ages, KMeans(20, random_state=seed).fit_predict(points), 3, 20)
    return DiscreteProblem.from_counts(counts, abs(np.arange(3) - np.arange(3)[:, None]))
