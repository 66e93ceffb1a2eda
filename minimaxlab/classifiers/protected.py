"""What the threshold and the vote share: two classes, of which one is protected."""

import warnings
from typing import Any

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from minimaxlab import checks
from minimaxlab.checks import Array, Seed
from minimaxlab.classifiers.base import Classifier
from minimaxlab.inputs.columns import read_new_rows
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.inputs.settings import read_protected

ENOUGH_TO_JUDGE = 20  # rows of the other class; with fewer, no power may be bad luck
NO_POWER = "This rule is no better than a coin."


class ProtectedClassifier(Classifier):
    """A classifier that says "other" where its `_score` is positive, and "protected" elsewhere."""

    alpha: float
    delta: float
    protected: Any
    _summary: str

    def decision_function(self, X: Any, random_state: Seed = None) -> Array:
        """Positive where the label is `classes_[1]`, as scikit-learn expects."""
        scores = self._score(read_new_rows(self, X), random_state)
        if self.protected_ == self.classes_[0]:
            return scores
        return np.where(scores == 0, np.finfo(float).tiny, -scores)  # a tie is "protected"

    def predict(self, X: Any, random_state: Seed = None) -> np.ndarray:
        """Labels, with the same errors however the rows arrive.

        A row always gets the same label, unless it repeated in training and needs a coin.
        It then takes its turn in a sequence that goes on from call to call, or a draw from
        `random_state`. The same seed in call after call of single rows repeats the same draw.
        """
        says_second = self.decision_function(X, random_state) > 0
        return self.classes_[says_second.astype(int)]

    def summary(self) -> str:
        """The promise, the held-out risk of each class, the scorer and the coins, in words."""
        check_is_fitted(self)
        return self._summary

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True  # accuracy is not the aim
        return tags

    def _read_settings(self) -> int:
        """Check them, and give the protected class's number."""
        checks.fraction(self.alpha, "alpha")
        checks.fraction(self.delta, "delta")
        k = read_protected(self.protected, self.classes_)
        self.protected_, self.other_ = self.classes_[[k, 1 - k]].tolist()
        return k

    def _promise(self, sample: Sample, is_guaranteed: bool = True) -> str:
        share = (
            "a share" if sample.groups is None else "and counting each new group equally, a share"
        )
        promise = (
            f"With probability at least {1 - self.delta:g} over the sample, {share} of at most "
            f"{self.alpha:g} of it is called {self.other_!r}."
        )
        promise = promise if is_guaranteed else "Its error is not guaranteed."
        return f"The protected class is {self.protected_!r}.\n{promise}"

    def _errors(self, protected: Array, other: Array, where: str) -> str:
        """In words, from the `_score` of some rows of each class. Warns if a coin would do."""
        errors = [
            f"{is_wrong.sum():,} of {len(is_wrong):,} rows of {label!r}"
            for label, is_wrong in [(self.protected_, protected > 0), (self.other_, other <= 0)]
        ]
        if len(other) == 0:
            return (
                f"{where} it gets {errors[0]} wrong. Too few rows were left to measure its power."
            )
        power = (other > 0).mean()
        words = (
            f"{where} it gets {errors[0]} wrong, and {errors[1]}.\nIts power is about {power:.2f}."
        )
        if power > (protected > 0).mean() or len(other) < ENOUGH_TO_JUDGE:
            return words
        warnings.warn(f"{NO_POWER} {words}", stacklevel=4)
        return f"{words} {NO_POWER}"

    def _score(self, rows: Rows, random_state: Seed) -> Array:
        raise NotImplementedError
