"""A labelled table, read once and cut into folds."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone

from minimaxlab import checks
from minimaxlab.checks import Indices, Seed
from minimaxlab.inputs.labels import fit_labels
from minimaxlab.inputs.settings import read_loss
from minimaxlab.inputs.tables import read_table
from minimaxlab.minimax.discretizers import Discretizer, KMeansDiscretizer
from minimaxlab.minimax.folds import Fold, count_folds, stratified_splits


class Study:
    """The checked table, class numbers, loss and splits of one cross-validation."""

    def __init__(self, X: Any, y: Any, loss: Any, n_folds: int, random_state: Seed) -> None:
        self.table = read_table(X)
        self.classes, self.y = fit_labels(y, len(self.table))
        self.sizes = np.bincount(self.y)
        self.loss = read_loss(loss, self.classes)
        self.seed = checks.seed(random_state)
        self.n_folds = checks.count(n_folds, "n_folds", 2)
        self.splits = stratified_splits(self.y, self.n_folds, self.seed)

    def folds(self, discretizer: Discretizer) -> Iterator[Fold]:
        """Each split, seen through its own fit of `discretizer`."""

        def profiler(training: Indices, test: Indices) -> tuple[Discretizer, Indices, int]:
            fitted, profiles = clone(discretizer), np.empty((len(self.y), 1), np.intp)
            profiles[training] = fitted.fit_transform(self.table.iloc[training], self.y[training])
            profiles[test] = fitted.transform(self.table.iloc[test])
            return fitted, profiles.ravel(), fitted.n_profiles_

        return count_folds(self.y, self.splits, profiler, self.loss)

    def kmeans_folds(self, n_profiles: int) -> Iterator[Fold]:
        """The folds of the minimax paper."""
        size = checks.count(n_profiles, "n_profiles")
        return self.folds(KMeansDiscretizer(size, random_state=self.seed))
