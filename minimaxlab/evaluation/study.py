"""A labelled table, read once and cut into folds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from minimaxlab import checks
from minimaxlab.checks import Array, Indices, Seed
from minimaxlab.classifiers.discretizers import KMeansDiscretizer
from minimaxlab.classifiers.splits import stratified_splits
from minimaxlab.inputs.labels import read_loss
from minimaxlab.inputs.sample import read_sample
from minimaxlab.minimax.problem import DiscreteProblem, Prior


@dataclass(frozen=True, eq=False, repr=False)
class Fold:
    """One split, seen through profiles that were learned from its training rows alone."""

    training: Indices
    test: Indices
    discretizer: Any
    profiles: Indices  #: of every row
    training_counts: Array  #: K x T
    test_counts: Array  #: K x T
    loss: Array | None

    @cached_property
    def problem(self) -> DiscreteProblem:
        return DiscreteProblem.from_counts(self.training_counts, self.loss)

    @property
    def prior(self) -> Prior:
        return self.training_counts.sum(axis=1) / self.training_counts.sum()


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
        for training, test in self.splits:
            fitted = KMeansDiscretizer(size, random_state=self.seed if seed is None else seed)
            fitted.fit(self.sample.take(training), self.y[training])
            profiles = fitted.scores(self.sample.rows)
            count = partial(self.sample.count, profiles, fitted.n_profiles_)
            yield Fold(training, test, fitted, profiles, count(training), count(test), self.loss)
