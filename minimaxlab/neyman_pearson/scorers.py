"""Any classifier or function, as a score that is high for the class that is not protected."""

import warnings
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from minimaxlab.checks import Array, quoted
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.neyman_pearson.binary import ProtectedClassifier
from minimaxlab.scores.blend import Blend
from minimaxlab.scores.fitting import fit_scorer, is_fixed


class Scorer:
    """A user's estimator, or the default blend, with the form of the rows that it should get."""

    def __init__(self, estimator: Any, protected: Any, other: Any) -> None:
        self.model = Blend() if estimator is None else estimator
        self.protected, self.other = protected, other
        self.is_fixed = is_fixed(estimator)
        self._takes_rows_as_given = True

    def fit(self, sample: Sample, seed: int) -> None:
        """Fit a copy of the estimator, unless it is fixed."""
        model = self.model
        if isinstance(model, ProtectedClassifier) and model.protected is None:
            model = clone(model).set_params(protected=self.protected)
        fitted = fit_scorer(model, sample, seed)
        if not self.is_fixed:
            _warn_if_fitted(self.model)
        self.model, self._takes_rows_as_given = fitted

    def scores(self, rows: Rows) -> Array:
        is_ours = isinstance(self.model, Blend)
        scores = np.asarray(
            self._raw_scores(rows if is_ours else rows.for_scorer(self._takes_rows_as_given))
        )
        if scores.size != len(rows) or np.isnan(scores.astype(float)).any():
            raise ValueError("The scorer must give one number for each row, and no NaN.")
        return scores.ravel() if scores.dtype.kind == "f" else scores.ravel().astype(float)

    def _raw_scores(self, X: Any) -> Any:
        if not hasattr(self.model, "fit"):
            return self.model(X)
        known = np.asarray(getattr(self.model, "classes_", [])).tolist()
        if not {self.protected, self.other} <= set(known):
            raise ValueError(
                f"The scorer must be a classifier of {quoted([self.protected, self.other])}, but "
                f"its classes are [{quoted(known)}]."
            )
        other, protected = known.index(self.other), known.index(self.protected)
        if hasattr(self.model, "decision_function"):
            scores = np.asarray(self.model.decision_function(X))
            if len(known) == 2 and scores.size == len(scores):
                return scores if other == 1 else -scores
        elif hasattr(self.model, "predict_proba"):  # log odds keep apart probabilities near 1
            chances = np.asarray(self.model.predict_proba(X))
            scores = np.log(chances.clip(min=np.finfo(chances.dtype).tiny))
        else:
            return self.model.predict(X) == self.other
        return scores[:, other] - scores[:, protected]


def _warn_if_fitted(estimator: Any) -> None:
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        return
    warnings.warn(
        "The scorer is already fitted, perhaps on these rows, so a fresh copy is fitted. To keep "
        "one that never saw them, pass sklearn.frozen.FrozenEstimator(scorer).",
        stacklevel=6,
    )
