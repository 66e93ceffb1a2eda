"""A labelled table, read once and cut into folds."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from minimaxlab import checks
from minimaxlab.checks import Indices, Seed
from minimaxlab.inputs.sample import read_sample
from minimaxlab.inputs.settings import read_loss
from minimaxlab.inputs.splits import stratified_splits
from minimaxlab.minimax.discretizers import KMeansDiscretizer
from minimaxlab.minimax.folds import Fold, count_folds


class Study:
    """The checked rows, class numbers, loss and splits of one cross-validation."""

    def __init__(
        self, X: Any, y: Any, loss: Any, n_folds: int, random_state: Seed, groups: Any = None
    ) -> None:
        self.sample = read_sample(X, y, groups)
        self.classes, self.y = self.sample.classes, self.sample.y
        self.loss = read_loss(loss, self.classes)
        self.seed = checks.seed(random_state)
        self.n_folds = checks.count(n_folds, "n_folds", 2)
        self.splits = stratified_splits(self.y, self.n_folds, self.seed, self.sample.groups)

    def kmeans_folds(self, n_profiles: int, seed: int | None = None) -> Iterator[Fold]:
        """The folds of the minimax paper: each split, seen through its own k-means cells."""
        size = checks.count(n_profiles, "n_profiles")

        def profiler(training: Indices, test: Indices) -> tuple[Any, Indices, int]:
            fitted = KMeansDiscretizer(size, random_state=self.seed if seed is None else seed)
            profiles = np.empty((len(self.y), 1), np.intp)
            profiles[training] = fitted.fit_transform(self.sample.take(training), self.y[training])
            profiles[test] = fitted.transform(self.sample.rows.take(test))
            return fitted, profiles.ravel(), fitted.n_profiles_

        return count_folds(self.sample, self.splits, profiler, self.loss)
