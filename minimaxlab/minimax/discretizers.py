"""Discretizers: from rows of any table to the profile numbers that the theory works with."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import Tags

from minimaxlab import checks
from minimaxlab.checks import Array, Indices
from minimaxlab.inputs.fitting import all_or_nothing
from minimaxlab.inputs.hashing import row_keys
from minimaxlab.inputs.labels import fit_labels
from minimaxlab.inputs.tables import (
    as_given,
    clone_for_table,
    encoder,
    fit_table,
    predict_table,
    reads_tables,
    take_rows,
)
from minimaxlab.minimax import selection
from minimaxlab.minimax.folds import count_folds, stratified_splits
from minimaxlab.minimax.selection import HeldOutRisk, Learner, minimax_learner
from minimaxlab.progress import progress

SIZES = (20, 10, 50, 5, 100, 200)  # for cross-validation to choose among, the favourite first
N_FOLDS = 5
SAMPLE = 20_000  # rows enough to place the cells and choose their number; all rows are counted


class Discretizer(TransformerMixin, BaseEstimator):
    """A transformer from rows to one column of profile numbers, 0 to `n_profiles_` - 1.

    Each kind maps a row to a point (`_fit_points`, `_points`) and cuts the space of points into
    cells (`_fit_cells`, `_profiles`).
    """

    n_profiles: int | None
    random_state: Any
    _cells_from_sample = True

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None, learn: Learner | None = None) -> Indices:
        """Fit, and return the profiles of the training rows that their counts should come from.

        A classifier passes its own way to `learn` a rule, so that `n_profiles=None` is settled by
        that rule's held-out risk. The default is the minimax rule for the 0-1 loss.
        """
        with all_or_nothing(self):
            table = fit_table(self, X)
            if y is None and not self.__sklearn_tags__().target_tags.required:
                numbers = np.zeros(len(table), dtype=np.intp)
            else:
                self.classes_, numbers = fit_labels(y, len(table))
            self._seed = checks.seed(self.random_state)
            return self._fit(X, table, numbers, learn or minimax_learner)[:, None]

    def transform(self, X: Any) -> Indices:
        """n x 1 profile numbers; -1 marks a profile that the training set did not have."""
        table = predict_table(self, X)
        return self._profiles(self.cells_, self._points(X, table))[:, None]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(["profile"], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _fit(self, X: Any, table: pd.DataFrame, y: Indices, learn: Learner) -> Indices:
        n_classes = y.max() + 1
        sizes = self._sizes(n_classes, len(table), n_distinct=len(pd.unique(row_keys(table))))
        points, size = self._fit_points(X, table, y), sizes[0]
        rows = selection.at_most_per_class(y, max(SAMPLE // n_classes, 500), self._seed)
        if self.n_profiles is None and n_classes > 1:
            risks = [
                self._held_out_risk(points[rows], y[rows], size, learn)
                for size in progress(sizes, "Choosing the number of profiles")
            ]
            best = selection.first_good(risks)
            size, self.held_out_risk_ = sizes[best], risks[best]
        if not self._cells_from_sample or self.n_profiles is not None:
            rows = np.arange(len(table))
        self.cells_, self.n_profiles_ = self._fit_cells(points[rows], y[rows], size)
        return self._profiles(self.cells_, points)

    def _sizes(self, n_classes: int, n_rows: int, n_distinct: int) -> list[int]:
        if self.n_profiles is not None:
            sizes = [min(checks.count(self.n_profiles, "n_profiles"), n_distinct)]
        else:
            largest = min(max(n_rows // 20, 5, 4 * n_classes), n_distinct)
            sizes = list(dict.fromkeys(min(max(size, n_classes), largest) for size in SIZES))
        checks.table_size(n_classes, max(sizes))
        return sizes

    def _held_out_risk(self, points: Array, y: Indices, size: int, learn: Learner) -> HeldOutRisk:
        def profiler(training: Indices, _: Indices) -> tuple[Any, Indices, int]:
            cells, n_cells = self._fit_cells(points[training], y[training], size)
            n_cells += 1  # profile -1 is one more, empty cell
            return cells, self._profiles(cells, points) % n_cells, n_cells

        folds = count_folds(y, stratified_splits(y, N_FOLDS, self._seed), profiler)
        return selection.held_out_risk(list(folds), learn)

    def _fit_points(self, X: Any, table: pd.DataFrame, y: Indices) -> Array:
        self.encoder_ = encoder(table)
        return self.encoder_.fit_transform(table)

    def _points(self, X: Any, table: pd.DataFrame) -> Array:
        return self.encoder_.transform(table)

    def _fit_cells(self, points: Array, y: Indices, size: int) -> tuple[Any, int]:
        """k-means cells, no more than there are distinct points."""
        size = min(size, len(np.unique(row_keys(pd.DataFrame(points.round(6))))))
        return KMeans(size, random_state=self._seed).fit(points), size

    def _profiles(self, cells: Any, points: Array) -> Indices:
        return cells.predict(points).astype(np.intp)


class ExactDiscretizer(Discretizer):
    """One profile for each distinct row: the setting of the theory, for discrete features.

    Examples
    --------
    >>> discretizer = ExactDiscretizer().fit([["smoker"], ["never"], ["smoker"]])
    >>> discretizer.transform([["never"], ["smoker"], ["former"]]).ravel()
    array([ 1,  0, -1])
    """

    n_profiles = None
    random_state = 0  # only the folds behind `held_out_risk_` are random
    _cells_from_sample = False

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        return tags

    def _sizes(self, n_classes: int, n_rows: int, n_distinct: int) -> list[int]:
        checks.table_size(n_classes, n_distinct)
        return [n_distinct]

    def _fit_points(self, X: Any, table: pd.DataFrame, y: Indices) -> Any:
        return self._points(X, table)

    def _points(self, X: Any, table: pd.DataFrame) -> Any:
        return row_keys(table)

    def _fit_cells(self, points: Array, y: Indices, size: int) -> tuple[Any, int]:
        distinct = pd.Index(points).unique()
        return distinct, len(distinct)

    def _profiles(self, cells: Any, points: Array) -> Indices:
        return cells.get_indexer(points)


class KMeansDiscretizer(Discretizer):
    """The paper's quantiser: a row's profile is its nearest centroid, after standardising.

    Parameters
    ----------
    n_profiles : int, optional
        T. By default it is chosen by held-out worst-case risk, which needs `y`. For the paper's
        own choice, see `experiments.profile_curve`.
    """

    def __init__(self, n_profiles: int | None = None, *, random_state: Any = None) -> None:
        self.n_profiles = n_profiles
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.n_profiles is None
        return tags


class TreeDiscretizer(Discretizer):
    """Profiles are the leaves of a decision tree, grown with all classes weighted equally.

    The same rows shape the leaves and fill them, so training risks are optimistic.

    Parameters
    ----------
    n_profiles : int, optional
        The most leaves. By default it is chosen by held-out worst-case risk.
    """

    def __init__(self, n_profiles: int | None = None, *, random_state: Any = None) -> None:
        self.n_profiles = n_profiles
        self.random_state = random_state

    def _fit_cells(self, points: Array, y: Indices, size: int) -> tuple[Any, int]:
        tree = DecisionTreeClassifier(
            max_leaf_nodes=max(size, 2),
            min_samples_split=2 if size > 1 else len(y) + 1,
            class_weight="balanced",
            random_state=self._seed,
        ).fit(points, y)
        return tree, int(tree.get_n_leaves())

    def _profiles(self, cells: Any, points: Array) -> Indices:
        leaves = np.flatnonzero(cells.tree_.children_left == -1)
        return np.searchsorted(leaves, cells.apply(points))


class ScoreDiscretizer(Discretizer):
    """Profiles are clusters of any classifier's scores. This makes that classifier minimax.

    `fit_transform` scores each training row with a model that did not see it (cross-fitting).
    A random forest is nearly perfect on its own training rows, and counts taken from those
    scores would promise risks near 0. So `fit_transform(X, y)` differs from `transform(X)`.

    Parameters
    ----------
    estimator : scikit-learn classifier, optional
        Logistic regression by default. Features are encoded and standardised for it, unless it
        is a Pipeline, or a `FrozenEstimator` that was fitted on other rows.
    n_profiles : int, optional
        The number of clusters. By default it is chosen by held-out worst-case risk.
    """

    def __init__(
        self, estimator: Any = None, n_profiles: int | None = None, *, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.n_profiles = n_profiles
        self.random_state = random_state

    def _fit_points(self, X: Any, table: pd.DataFrame, y: Indices) -> Array:
        estimator = _lightly_penalised() if self.estimator is None else self.estimator
        labels = y if self.estimator is None else self.classes_[y]
        model = clone_for_table(estimator, table, self._seed)
        self._class_shares = np.bincount(y) / len(y)
        self._takes_rows_as_given = reads_tables(estimator)
        rows = self._rows(X, table)
        self.estimator_ = clone(model).fit(rows, labels)
        points = self._points(X, table)
        # `cross_val_predict` would show the model class numbers in place of the user's labels.
        for training, test in progress(stratified_splits(y, N_FOLDS, self._seed), "Cross-fitting"):
            fold_model = clone(model).fit(take_rows(rows, training), labels[training])
            points[test] = self._scores(fold_model, take_rows(rows, test))
        return points

    def _points(self, X: Any, table: pd.DataFrame) -> Array:
        return self._scores(self.estimator_, self._rows(X, table))

    def _rows(self, X: Any, table: pd.DataFrame) -> Any:
        return as_given(X) if self._takes_rows_as_given else table

    def _scores(self, model: Any, rows: Any) -> Array:
        if hasattr(model, "predict_proba"):
            # Add the probabilities under equal priors: they spread out where a rare class is
            # in doubt, and the plain ones where it is likely.
            plain = np.asarray(model.predict_proba(rows), dtype=float)
            balanced = plain / self._class_shares
            return np.hstack([plain, balanced / balanced.sum(axis=1, keepdims=True)])
        if hasattr(model, "decision_function"):  # squashed, or outliers would take the centroids
            return np.arcsinh(model.decision_function(rows), dtype=float).reshape(len(rows), -1)
        return (model.predict(rows)[:, None] == self.classes_).astype(float)


def _lightly_penalised() -> LogisticRegression:
    """A tenth of the usual penalty. It is set by `C` until scikit-learn 1.9, then by `alpha`."""
    penalty = {"alpha": 0.1} if "alpha" in LogisticRegression().get_params() else {"C": 10}
    return LogisticRegression(max_iter=2000, **penalty)
