"""Likelihoods from five models, each measured on the rows that it did not see.

A figure from folds is true only of the folds' own models. So those are the ones that are kept:
nothing is fitted again on all the rows.
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any, Self

import numpy as np
from scipy.special import log_softmax, softmax

from minimaxlab.checks import Array, Seed
from minimaxlab.classifiers.base import Classifier
from minimaxlab.classifiers.blend import BLEND, Blend
from minimaxlab.classifiers.calibration import (
    OnOneScale,
    calibrate,
    looks_normal,
    members_that_help,
    normal_logs,
)
from minimaxlab.classifiers.scorer import fit_scorer, is_fixed
from minimaxlab.classifiers.splits import N_FOLDS, enough_rows, stratified_splits
from minimaxlab.inputs.columns import read_new_rows
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.cautious import STRAYS
from minimaxlab.neyman_pearson.convex import one_thread
from minimaxlab.progress import progress


class CrossFitted(Classifier):
    """A scorer, fitted once for each fold, and calibrated on the held-out rows.

    Attributes
    ----------
    models_ : the folds' models; just one if the scorer is frozen, or a function
    calibration_ : how their scores become likelihoods
    strays_ : how far the tails of those are doubted, for `cautious_prior`
    """

    def __init__(self, estimator: Any = BLEND, random_state: Seed = None) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self.cross_fit(X, y)
        return self

    def cross_fit(self, X: Any, y: Any = None) -> Array:
        """Fit, and give each row's n x K log-likelihoods by the model that did not see it."""
        with self._fitting(X, y) as sample:
            splits = stratified_splits(sample.y, N_FOLDS, self.seed_, sample.groups)
            splits = [] if is_fixed(self.estimator) else splits
            parts = (sample.take(training) for training, _ in progress(splits, "Cross-fitting"))
            self.models_ = [self._fit_one(part, sample) for part in (parts if splits else [sample])]
            # The last model also scores what no fold holds out, such as the only row of a class.
            fold = np.full(len(sample), len(self.models_) - 1)
            for number, (_, test) in enumerate(splits):
                fold[test] = number
            return self._calibrate(self._by_model(sample.rows, fold), sample)

    def scores(self, rows: Rows) -> Array:
        """n x K log-likelihoods, up to a constant for each row: the mean of the models'."""
        return reduce(np.add, self.each_fold(rows)) / len(self.models_)

    def each_fold(self, rows: Rows) -> Iterator[Array]:
        return (self._log_likelihoods(model.scores(rows)) for model in self.models_)

    def one_fold(self, rows: Rows) -> Array:
        """By the one model that a hash of each row picks. These are spread as held-out ones are."""
        fold = (rows.keys % len(self.models_)).astype(int)
        return self._log_likelihoods(self._by_model(rows, fold))

    def predict_proba(self, X: Any) -> Array:
        """Under the class proportions of the training set."""
        return softmax(self.scores(read_new_rows(self, X)) + np.log(self.calibration_.shares), 1)

    def predict(self, X: Any) -> np.ndarray:
        chances = self.predict_proba(X)
        return self.classes_[chances.argmax(axis=1)]

    @property
    def fitted(self) -> list:
        """The user's scorer, as each fold fitted it. The default is this whole object."""
        return [self] if self._is_blend else [model.scorer.model for model in self.models_]

    @property
    def scores_each_class(self) -> bool:
        """Or had the classes to be read from some other scores? Between two, one will do."""
        return self.normal_ is None or len(self.classes_) in (2, len(self.normal_[0]))

    @property
    def name(self) -> str:
        if not self._is_blend:
            return self.models_[0].scorer.name
        members, weights = self.models_[0].members, self.calibration_.weights[:-1]
        if len(members) == 1:
            return members[0].name
        shares = zip(members, weights / weights.sum(), strict=True)
        return "a blend of " + ", ".join(f"{member.name} ({share:.0%})" for member, share in shares)

    @property
    def _is_blend(self) -> bool:
        return isinstance(self.estimator, str) and self.estimator == BLEND

    def _fit_one(self, part: Sample, sample: Sample) -> Any:
        if self._is_blend:
            return Blend(part, self.seed_)
        common = sample.rows.take(enough_rows(sample.y, self.seed_, size=1000))
        return OnOneScale(fit_scorer(self.estimator, part, self.seed_), common, sample.shares)

    def _by_model(self, rows: Rows, fold: Array) -> Array:
        """Each row's scores, by the model with its number."""
        parts = [
            self.models_[f].scores(rows.take(np.flatnonzero(fold == f))) for f in np.unique(fold)
        ]
        return np.concatenate(parts)[np.argsort(np.argsort(fold, kind="stable"))]

    @one_thread
    def _calibrate(self, scores: Array, sample: Sample) -> Array:
        rows = enough_rows(sample.y, self.seed_)
        self.normal_ = normal_logs(scores, sample) if scores.ndim == 2 else None
        if self._is_blend:
            kept = members_that_help(scores, sample, rows)
            scores = scores[:, :, kept]
            for model in self.models_:
                model.keep(kept)
        self.calibration_ = calibrate(logs := self._as_logs(scores), sample, rows)
        # A margin says something of how rare a class is where no row of it was seen. A probability
        # near 0 may only mean that a tree or a network has learned its rows.
        is_margin = self._is_blend or (self.normal_ is not None and not self.models_[0].is_chance)
        is_normal = looks_normal(logs[rows] @ self.calibration_.weights[:-1], sample.y[rows])
        self.strays_ = np.where(is_margin, STRAYS / np.where(is_normal, 10, 1), 1)
        return self.calibration_.log_likelihoods(logs)

    def _as_logs(self, scores: Array) -> Array:
        if self.normal_ is None:
            return scores
        return log_softmax(scores @ self.normal_[0] + self.normal_[1], axis=1)[:, :, None]

    def _log_likelihoods(self, scores: Array) -> Array:
        return self.calibration_.log_likelihoods(self._as_logs(scores))


def cross_fit(estimator: Any, sample: Sample, seed: int) -> tuple[CrossFitted, Array]:
    """The models, and the held-out log-likelihoods. Classifiers of one sample share the work."""
    if (key := (id(estimator), seed)) not in sample.memo:
        models = CrossFitted(estimator, seed)
        sample.memo[key] = models, models.cross_fit(sample)
    return sample.memo[key]
