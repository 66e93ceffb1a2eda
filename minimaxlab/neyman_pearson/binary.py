"""What the two Neyman-Pearson classifiers share: two classes, of which one is protected."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from minimaxlab import checks
from minimaxlab.checks import Array, Seed
from minimaxlab.inputs.fitting import all_or_nothing
from minimaxlab.inputs.labels import class_number, fit_labels, warn_of_rare_classes
from minimaxlab.inputs.misreads import quoted
from minimaxlab.inputs.tables import as_given, fit_table, predict_table


class ProtectedClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that says "other" where its `_score` is positive, and "protected" elsewhere."""

    alpha: float
    delta: float
    protected: Any
    random_state: Seed
    _reads_tables = True

    def fit(self, X: Any, y: Any) -> Self:
        """Fit, or raise `InfeasibleError` saying what the guarantee would need."""
        with all_or_nothing(self):
            checks.fraction(self.alpha, "alpha")
            checks.fraction(self.delta, "delta")
            table = fit_table(self, X)
            self.classes_, numbers = fit_labels(y, len(table))
            k = protected_number(self.protected, self.classes_)
            self.protected_, self.other_ = self.classes_[[k, 1 - k]].tolist()
            self.seed_ = checks.seed(self.random_state)
            try:
                self._fit(as_given(X), table, self.classes_[numbers])
            except checks.InfeasibleError as error:
                raise checks.InfeasibleError(f"Protecting {self.protected_!r}: {error}") from None
            warn_of_rare_classes(self.classes_, numbers)
        return self

    def decision_function(self, X: Any) -> Array:
        """Positive where the label is `classes_[1]`, as scikit-learn expects."""
        table = predict_table(self, X)
        scores = self._score(as_given(X), table)
        if self.protected_ == self.classes_[0]:
            return scores
        return np.where(scores == 0, np.finfo(float).tiny, -scores)  # a tie is "protected"

    def predict(self, X: Any) -> np.ndarray:
        """Labels. Each depends on its own row alone, so the batch does not matter."""
        says_second = self.decision_function(X) > 0
        return self.classes_[says_second.astype(int)]

    def summary(self) -> str:
        """What is protected, what is guaranteed, and how, in words."""
        check_is_fitted(self)
        return self._summary

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True  # accuracy is not the aim
        return tags

    def _summarise(self, method: str, is_guaranteed: bool = True) -> None:
        promise = (
            f"With probability at least {1 - self.delta:g} over the sample, a share of at most "
            f"{self.alpha:g} of it is called {self.other_!r}."
        )
        promise = promise if is_guaranteed else "Its error is not guaranteed."
        self._summary = f"The protected class is {self.protected_!r}.\n{promise}\n{method}"

    def _fit(self, X: Any, table: pd.DataFrame, labels: np.ndarray) -> None:
        raise NotImplementedError

    def _score(self, X: Any, table: pd.DataFrame) -> Array:
        raise NotImplementedError


def protected_number(protected: Any, classes: np.ndarray) -> int:
    """0 or 1: the place of the protected label among two sorted classes; the first by default."""
    if len(classes) != 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} classes "
            f"({quoted(classes.tolist())}): merge all but the protected one, as in y == label."
        )
    return 0 if protected is None else class_number(protected, classes, "protected")
