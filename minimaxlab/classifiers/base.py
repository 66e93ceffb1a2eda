"""What our estimators do alike, from the opening of `fit` to the format of their pickles."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from minimaxlab import checks
from minimaxlab.checks import Array, Seed
from minimaxlab.inputs.columns import read_new_rows, record_columns
from minimaxlab.inputs.labels import read_protected
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample, read_sample, warn_of_rare_classes

FORMAT = 3  # raise it when what a fitted estimator holds changes, and add a step to `stored.py`


class Estimator(BaseEstimator):
    random_state: Any
    __metadata_request__fit = {"groups": True}

    @contextmanager
    def _fitting(
        self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None
    ) -> Iterator[Sample]:
        """Read the rows, and start afresh. If the block raises, the last fit is put back."""
        before = dict(vars(self))
        for name in before:
            if name.endswith("_") and not name.startswith("_"):
                delattr(self, name)
        try:
            sample = read_sample(X, y, groups, sample_weight)
            record_columns(self, sample.rows)
            self.classes_, self.seed_ = sample.classes, checks.seed(self.random_state)
            yield sample
            if isinstance(self, Classifier) and sample is not X:  # else its reader has warned
                warn_of_rare_classes(sample, stacklevel=5)
        except BaseException:
            self.__dict__ = before
            raise

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_format": FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        stored_format = state.pop("_format", None)
        super().__setstate__(state)
        if stored_format != FORMAT:
            import_module("minimaxlab.stored").upgrade(self, stored_format)


class Classifier(ClassifierMixin, Estimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


class CappedClassifier(Classifier):
    _summary: str

    def summary(self) -> str:
        """In words: what new rows can expect, the guarantee, the scorer and the coins."""
        check_is_fitted(self)
        return self._summary

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # accuracy is not the aim
        return tags


class ProtectedClassifier(CappedClassifier):
    """A classifier that says "other" where its `_score` is positive, and "protected" elsewhere."""

    alpha: float
    delta: float
    protected: Any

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

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _read_settings(self) -> int:
        """Check them, and give the protected class's number."""
        checks.fraction(self.alpha, "alpha")
        checks.fraction(self.delta, "delta")
        k = read_protected(self.protected, self.classes_)
        self.protected_, self.other_ = self.classes_[[k, 1 - k]].tolist()
        return k

    def _score(self, rows: Rows, random_state: Seed) -> Array:
        raise NotImplementedError
