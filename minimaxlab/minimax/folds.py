"""A labelled table cut into folds, each quantised by k-means on its own training part."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone

from minimaxlab import checks
from minimaxlab.checks import Array, Indices, Seed
from minimaxlab.inputs.labels import fit_labels, read_loss, warn_of_rare_classes
from minimaxlab.inputs.tables import read_table
from minimaxlab.minimax.discretizers import KMeansDiscretizer
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Risks, Rule, count_table
from minimaxlab.minimax.selection import stratified_folds


class Study:
    """The checked table, labels and loss of one experiment."""

    def __init__(self, X: Any, y: Any, loss: Any, n_folds: int, random_state: Seed) -> None:
        self.table = read_table(X)
        self.classes, self.y = fit_labels(y, len(self.table))
        warn_of_rare_classes(self.classes, self.y)
        self.loss = read_loss(loss, self.classes)
        self.seed = checks.seed(random_state)
        self.splits = list(stratified_folds(self.y, checks.count(n_folds, "n_folds", 2), self.seed))

    def folds(self, n_profiles: int) -> Iterator["Fold"]:
        return (Fold(self, training, test, n_profiles) for training, test in self.splits)

    def training_and_minimax_priors(self, n_profiles: int) -> tuple[Prior, Prior]:
        """The two ends of eq. (19). V is flat at its top, so the second is a mean over folds."""
        priors = [solve_minimax(fold.problem).prior for fold in self.folds(n_profiles)]
        return np.bincount(self.y) / len(self.y), np.mean(priors, axis=0)

    def class_means(self, losses: Array, rows: Indices) -> Risks:
        """The mean of `losses` within each class, over `rows`; NaN for a class that they lack."""
        y, size = self.y[rows], len(self.classes)
        with np.errstate(invalid="ignore"):
            return np.bincount(y, losses[rows], size) / np.bincount(y, minlength=size)

    def named(self, quantity: str) -> list[str]:
        """A column name for each class."""
        return [f"{quantity} of {label}" for label in self.classes]


class Fold:
    """One split. Everything is learned from the `training` rows, and applied to all rows."""

    def __init__(self, study: Study, training: Indices, test: Indices, n_profiles: int) -> None:
        self.study, self.training, self.test = study, training, test
        quantiser = KMeansDiscretizer(
            checks.count(n_profiles, "n_profiles"), random_state=study.seed
        )
        quantiser.fit(study.table.iloc[training])
        self.points = quantiser.encoder_.transform(study.table)
        self.profiles = quantiser.cells_.predict(self.points)
        self.centroids = quantiser.cells_.cluster_centers_[self.profiles]
        self.n_profiles = quantiser.n_profiles_
        counts = self.counts(training)
        self.prior = counts.sum(axis=1) / len(training)
        self.problem = DiscreteProblem.from_counts(counts, study.loss)

    def counts(self, rows: Indices) -> Array:
        """The K x T table of these rows."""
        study = self.study
        return count_table(study.y[rows], self.profiles[rows], len(study.classes), self.n_profiles)

    def losses(self, rule: Rule) -> Array:
        """The expected loss of a rule on each row."""
        return (rule @ self.study.loss.T)[self.profiles, self.study.y]

    def model_losses(self, model: Any, features: Array) -> Array:
        """The loss on each row of a classifier that takes the decision of least expected loss."""
        y, loss = self.study.y, self.study.loss
        fitted = clone(model).fit(features[self.training], y[self.training])
        return loss[y, (fitted.predict_proba(features) @ loss).argmin(axis=1)]
