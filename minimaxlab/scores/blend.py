"""The default scorer: a straight, a smooth and a jagged model, weighed on held-out rows."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from minimaxlab import checks
from minimaxlab.checks import Array, Indices, Seed
from minimaxlab.inputs.columns import read_new_rows, record_columns
from minimaxlab.inputs.encoding import encoder
from minimaxlab.inputs.labels import scorer_labels
from minimaxlab.inputs.sample import Sample, read_sample
from minimaxlab.inputs.splits import N_FOLDS, enough_rows, stratified_splits
from minimaxlab.progress import progress
from minimaxlab.scores.members import Member, members_for
from minimaxlab.scores.pooling import fit_pool, pooled


class Blend(ClassifierMixin, BaseEstimator):
    """Logistic regression, blended with a kernel model and a forest where they clearly help.

    Attributes
    ----------
    members_, weights_, offsets_ : the models that were kept, and how their log-probabilities add up
    """

    def __init__(self, random_state: Seed = None) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self.cross_fit(read_sample(X, y))
        return self

    def cross_fit(self, sample: Sample) -> Array:
        """Fit, and give each row's `predict_proba` by models that did not see it."""
        seed, features, y = checks.seed(self.random_state), sample.rows.features(), sample.y
        self.classes_, self.shares_ = scorer_labels(sample.classes), sample.shares
        record_columns(self, sample.rows)
        self.encoder_ = encoder(features)
        points, shares = self.encoder_.fit_transform(features), sample.share_of_class
        members = members_for(points, seed)
        evidence = np.zeros((len(members), len(y), len(self.classes_)))
        splits = stratified_splits(y, N_FOLDS, seed, sample.groups)
        is_lone = np.ones(len(y), bool)  # the only row of a class cannot be held out
        for _, test in splits:
            is_lone[test] = False
        if is_lone.any():
            splits.append((np.arange(len(y)), np.flatnonzero(is_lone)))
        for training, test in progress(splits, "Cross-fitting"):
            for m, member in enumerate(members):
                member.fit(points[training], y[training], shares[training])
                evidence[m, test] = member.evidence(points[test])
        kept = self._weigh(evidence, sample, enough_rows(y, seed))
        self.members_: list[Member] = [members[m].fit(points, y, shares, final=True) for m in kept]
        return self._probabilities(evidence[kept])

    def predict_proba(self, X: Any) -> Array:
        """Under the class proportions of the training set."""
        points = self.encoder_.transform(read_new_rows(self, X).features())
        return self._probabilities(np.array([member.evidence(points) for member in self.members_]))

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def describe(self) -> str:
        if len(self.members_) == 1:
            return self.members_[0].name
        shares = zip(self.members_, self.weights_ / self.weights_.sum(), strict=True)
        return "a blend of " + ", ".join(f"{member.name} ({share:.0%})" for member, share in shares)

    def _weigh(self, evidence: Array, sample: Sample, rows: Indices) -> Indices:
        """Keep the first member alone, unless all together beat it by a standard error."""
        y, shares = sample.y[rows], sample.share_of_class[rows]

        def pool(kept: Indices) -> tuple[Array, Array, Array]:
            scores, usual = evidence[kept][:, rows], np.full(len(kept), 1 / len(kept))
            weights, offsets = fit_pool(scores, y, shares, sample.sizes, usual, slack=2)
            return weights, offsets, pooled(scores, weights, offsets)[np.arange(len(y)), y]

        alone, together = pool(np.array([0])), pool(np.arange(len(evidence)))
        gains = [(together[2] - alone[2])[y == k] for k in range(len(sample.classes))]
        error = np.sqrt(np.sum([gain.var() for gain in gains] / sample.sizes))
        if sum(gain.mean() for gain in gains) <= error or not together[0].any():
            self.weights_, self.offsets_ = alone[0].clip(min=0.01), alone[1]
            return np.array([0])
        kept = np.flatnonzero(together[0])
        self.weights_, self.offsets_ = together[0][kept], together[1]
        return kept

    def _probabilities(self, evidence: Array) -> Array:
        return softmax(
            pooled(evidence, self.weights_, self.offsets_) + np.log(self.shares_), axis=1
        )
