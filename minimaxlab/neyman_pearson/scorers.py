"""Any classifier or function, as a score that is high for the class that is not protected."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import check_is_fitted

from minimaxlab.checks import Array, Indices
from minimaxlab.inputs.misreads import quoted
from minimaxlab.inputs.tables import clone_for_table, reads_tables, take_rows
from minimaxlab.neyman_pearson.binary import ProtectedClassifier


class Scorer:
    """A user's estimator, with the form of the rows that it should get."""

    def __init__(self, estimator: Any, protected: Any, other: Any) -> None:
        self.model = LogisticRegression(max_iter=2000) if estimator is None else estimator
        self.protected, self.other = protected, other
        is_function = callable(estimator) and not hasattr(estimator, "fit")
        self.is_fixed = is_function or isinstance(estimator, FrozenEstimator)
        self._takes_rows_as_given = True

    def fit(
        self, X: Any, table: pd.DataFrame, labels: np.ndarray, rows: Indices, seed: int
    ) -> None:
        """Fit a copy of the estimator on `rows`, unless it is fixed."""
        if self.is_fixed:
            return
        model = clone_for_table(self.model, table, seed)
        _warn_if_fitted(self.model)
        if isinstance(model, ProtectedClassifier) and model.protected is None:
            model.protected = self.protected
        self._takes_rows_as_given = reads_tables(self.model)
        self.model = model.fit(self._rows(X, table, rows), labels[rows])

    def scores(self, X: Any, table: pd.DataFrame, rows: Indices | None = None) -> Array:
        scores = np.asarray(self._raw_scores(self._rows(X, table, rows)))
        n_rows = len(table if rows is None else rows)
        if scores.size != n_rows or np.isnan(scores.astype(float)).any():
            raise ValueError("The scorer must give one number for each row, and no NaN.")
        return scores.ravel() if scores.dtype.kind == "f" else scores.ravel().astype(float)

    def _rows(self, X: Any, table: pd.DataFrame, rows: Indices | None) -> Any:
        source = X if self._takes_rows_as_given else table
        return source if rows is None else take_rows(source, rows)

    def _raw_scores(self, rows: Any) -> Any:
        if not hasattr(self.model, "fit"):
            return self.model(rows)
        known = np.asarray(getattr(self.model, "classes_", [])).tolist()
        if set(known) != {self.protected, self.other}:
            raise ValueError(
                f"The scorer must be a classifier of {quoted([self.protected, self.other])}, but "
                f"its classes are [{quoted(known)}]."
            )
        sign = 1 if known[1] == self.other else -1
        if hasattr(self.model, "decision_function"):
            return sign * self.model.decision_function(rows)
        if hasattr(self.model, "predict_proba"):  # log odds keep apart probabilities near 1
            chances = self.model.predict_proba(rows)
            logs = np.log(chances.clip(min=np.finfo(chances.dtype).tiny))
            return sign * (logs[:, 1] - logs[:, 0])
        return self.model.predict(rows) == self.other


def _warn_if_fitted(estimator: Any) -> None:
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        return
    warnings.warn(
        "The scorer is already fitted, perhaps on these rows, so a fresh copy is fitted. To keep "
        "one that never saw them, pass sklearn.frozen.FrozenEstimator(scorer).",
        stacklevel=5,
    )
