"""Discretizers: from any rows to the profile numbers that the theory works with."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.cluster import KMeans
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import Tags

from minimaxlab import checks
from minimaxlab.checks import Array, Indices
from minimaxlab.inputs.columns import read_new_rows, record_columns
from minimaxlab.inputs.encoding import encoder
from minimaxlab.inputs.fitting import all_or_nothing
from minimaxlab.inputs.hashing import row_keys
from minimaxlab.inputs.migration import Stored
from minimaxlab.inputs.rows import Rows, read_rows
from minimaxlab.inputs.sample import Sample, read_sample
from minimaxlab.inputs.splits import at_most_per_class, stratified_splits
from minimaxlab.minimax import selection
from minimaxlab.minimax.decision_cells import DecisionCells
from minimaxlab.minimax.folds import count_folds, count_sample
from minimaxlab.minimax.neighbours import Neighbours
from minimaxlab.minimax.selection import Aim, HeldOutRisk
from minimaxlab.progress import progress
from minimaxlab.scores.blend import N_FOLDS
from minimaxlab.scores.cross_fitting import cross_fit, has_column_for_each, shared_scores
from minimaxlab.scores.members import ENOUGH_ROWS, logistic

SIZES = (20, 10, 50, 5, 100, 200)  # for cross-validation to choose among, the favourite first


class Discretizer(Stored, TransformerMixin, BaseEstimator):
    """A transformer from rows to one column of profile numbers, 0 to `n_profiles_` - 1.

    Each kind maps a row to a point (`_fit_points`, `_points`) and cuts the space of points into
    cells (`_fit_cells`, `_profiles`).
    """

    n_profiles: int | None
    random_state: Any
    _cells_from_sample = True  # some thousands of rows place the cells; all rows are counted
    _cells_use_labels = False
    __metadata_request__fit = {"groups": True}

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        self.fit_transform(X, y, groups)
        return self

    def fit_transform(self, X: Any, y: Any = None, groups: Any = None) -> Indices:
        """Fit, and return the profiles of the training rows that their counts should come from.

        `n_profiles=None` is settled by the held-out risk of the minimax rule for the 0-1 loss, or,
        inside a classifier, by that of its own rule.
        """
        with all_or_nothing(self):
            if y is None and not self.__sklearn_tags__().target_tags.required:
                rows = read_rows(X)
                sample = Sample(rows, np.zeros(1), np.zeros(len(rows), dtype=np.intp))
            else:
                sample = read_sample(X, y, groups)
            is_judged = self.n_profiles is None and len(sample.classes) > 1
            aim = selection.minimax_aim(sample.shares) if is_judged else None
            return self._cut(self._place(sample), sample, aim)[:, None]

    def transform(self, X: Any) -> Indices:
        """n x 1 profile numbers; -1 marks a row that is like none of the training set."""
        rows = read_new_rows(self, X)
        return self._transform(rows)[:, None]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(["profile"], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _place(self, sample: Sample) -> Any:
        """The first half of a fit, which does not depend on the aim: each row's point."""
        record_columns(self, sample.rows)
        self.classes_, self._seed = sample.classes, checks.seed(self.random_state)
        self._sizes(sample)  # a bad size fails here, before the long work
        return self._fit_points(sample)

    def _cut(self, points: Any, sample: Sample, aim: Aim | None) -> Indices:
        """The second half: each row's profile. With an aim, also the rule's held-out risk."""
        sizes, rows = self._sizes(sample), np.arange(len(sample))
        if self.n_profiles is None and aim is not None:
            limit = max(ENOUGH_ROWS // len(sample.classes), 500)
            few = at_most_per_class(sample.y, limit, self._seed)
            risks = [
                self._held_out_risk(points[few], sample.take(few), size, aim)
                for size in progress(sizes, "Choosing the number of profiles")
            ]
            best = selection.first_good(risks)
            sizes, self.held_out_risk_ = [sizes[best]], risks[best]
            rows = few if self._cells_from_sample else rows
        self.cells_, self.n_profiles_ = self._fit_cells(points[rows], sample.y[rows], sizes[0])
        if self.n_profiles is not None and aim is not None:
            cells = None if self._cells_use_labels else (self.cells_, self.n_profiles_)
            self.held_out_risk_ = self._held_out_risk(points, sample, sizes[0], aim, cells)
        return self._profiles(self.cells_, points)

    def _sizes(self, sample: Sample) -> list[int]:
        n_classes, n_distinct = len(sample.classes), len(pd.unique(sample.rows.keys))
        if self.n_profiles is not None:
            sizes = [min(checks.count(self.n_profiles, "n_profiles"), n_distinct)]
        else:
            largest = min(max(len(sample) // 20, 5, 4 * n_classes), n_distinct)
            sizes = list(dict.fromkeys(min(max(size, n_classes), largest) for size in SIZES))
        checks.table_size(n_classes, max(sizes))
        return sizes

    def _held_out_risk(
        self, points: Any, sample: Sample, size: int, aim: Aim, fitted: Any = None
    ) -> HeldOutRisk:
        def profiler(training: Indices, _: Indices) -> tuple[Any, Indices, int]:
            cells, n_cells = fitted or self._fit_cells(points[training], sample.y[training], size)
            n_cells += 1  # profile -1 is one more, empty cell
            return cells, self._profiles(cells, points) % n_cells, n_cells

        splits = stratified_splits(sample.y, N_FOLDS, self._seed, sample.groups)
        folds = list(count_folds(sample, splits, profiler, aim.loss))
        return selection.held_out_risk(folds, aim, sample.sizes)

    def _transform(self, rows: Rows) -> Indices:
        return self._profiles(self.cells_, self._points(rows))

    def _fit_points(self, sample: Sample) -> Any:
        self.encoder_ = encoder(sample.rows.features())
        return self.encoder_.fit_transform(sample.rows.features())

    def _points(self, rows: Rows) -> Any:
        return self.encoder_.transform(rows.features())

    def _fit_cells(self, points: Any, y: Indices, size: int) -> tuple[Any, int]:
        """k-means cells, no more than there are distinct points."""
        keys = row_keys(points if sparse.issparse(points) else pd.DataFrame(points.round(6)))
        size = min(size, len(np.unique(keys)))
        return KMeans(size, random_state=self._seed).fit(points), size

    def _profiles(self, cells: Any, points: Any) -> Indices:
        return cells.predict(points).astype(np.intp)


class ExactDiscretizer(Discretizer):
    """One profile for each distinct row: the setting of the theory, for discrete features.

    A new row joins the known one with the nearest numbers, among those with its categories.

    Examples
    --------
    >>> discretizer = ExactDiscretizer().fit([["smoker"], ["never"], ["smoker"]])
    >>> discretizer.transform([["never"], ["smoker"], ["former"]]).ravel()
    array([ 1,  0, -1])
    """

    n_profiles = None
    random_state = 0  # only the folds behind `held_out_risk_` are random
    _cells_from_sample = False
    _neighbours: Neighbours | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        return tags

    def _sizes(self, sample: Sample) -> list[int]:
        n_distinct = len(pd.unique(sample.rows.keys))
        checks.table_size(len(sample.classes), n_distinct)
        return [n_distinct]

    def _transform(self, rows: Rows) -> Indices:
        profiles = super()._transform(rows)
        if self._neighbours and len(new := np.flatnonzero(profiles < 0)):
            profiles[new] = self._neighbours.nearest(rows.take(new).features())
        return profiles

    def _fit_points(self, sample: Sample) -> Any:
        rows, self._neighbours = sample.rows, None
        if rows.table is not None or sparse.issparse(rows.given):
            first = np.flatnonzero(~pd.Index(rows.keys).duplicated())
            self._neighbours = Neighbours(rows.take(first).features())
        return rows.keys

    def _points(self, rows: Rows) -> Any:
        return rows.keys

    def _fit_cells(self, points: Any, y: Indices, size: int) -> tuple[Any, int]:
        distinct = pd.Index(points).unique()
        return distinct, len(distinct)

    def _profiles(self, cells: Any, points: Any) -> Indices:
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

    _cells_use_labels = True

    def __init__(self, n_profiles: int | None = None, *, random_state: Any = None) -> None:
        self.n_profiles = n_profiles
        self.random_state = random_state

    def _fit_cells(self, points: Any, y: Indices, size: int) -> tuple[Any, int]:
        tree = DecisionTreeClassifier(
            max_leaf_nodes=max(size, 2),
            min_samples_split=2 if size > 1 else len(y) + 1,
            class_weight="balanced",
            random_state=self._seed,
        ).fit(points, y)
        return tree, int(tree.get_n_leaves())

    def _profiles(self, cells: Any, points: Any) -> Indices:
        leaves = np.flatnonzero(cells.tree_.children_left == -1)
        return np.searchsorted(leaves, cells.apply(points))


class ScoreDiscretizer(Discretizer):
    """Profiles from any classifier's scores. This makes that classifier minimax.

    `fit_transform` scores each training row with a model that did not see it (cross-fitting).
    A random forest is nearly perfect on its own training rows, and counts taken from those
    scores would promise risks near 0. So `fit_transform(X, y)` differs from `transform(X)`.

    Parameters
    ----------
    estimator : scikit-learn classifier or function, optional
        Logistic regression by default. A `FrozenEstimator`, or a function from X to one score or
        one for each class, must have been built from other rows.
    n_profiles : int, optional
        The number of clusters of scores. By default, inside a classifier, there is one profile for
        each decision. If tied scores call for a coin, and outside a classifier, the number of
        clusters is chosen by held-out worst-case risk.
    """

    def __init__(
        self, estimator: Any = None, n_profiles: int | None = None, *, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.n_profiles = n_profiles
        self.random_state = random_state

    def _cut(self, points: Any, sample: Sample, aim: Aim | None) -> Indices:
        is_free = self.n_profiles is None and aim is not None and not aim.needs_table
        if aim and is_free and has_column_for_each(self.estimator_, points, sample.classes):
            cells = DecisionCells(points, sample, aim, self._seed)
            if not cells.needs_coins:
                self.cells_, self.n_profiles_ = cells, len(sample.classes)
                profiles = cells.predict(points)
                confusion = count_sample(sample, profiles, self.n_profiles_)
                self.held_out_risk_ = selection.judged(
                    confusion, aim.loss, [cells.box], sample.sizes
                )
                return profiles
        return super()._cut(points, sample, aim)

    def _fit_points(self, sample: Sample) -> Array:
        scorer = logistic(penalty=0.1) if self.estimator is None else self.estimator
        self._class_shares = sample.shares
        self._models, scores = cross_fit(scorer, sample, self._seed)
        self.estimator_ = self._models[0][0]
        return scores

    def _points(self, rows: Rows) -> Array:
        return shared_scores(self._models, rows, self.classes_)

    def _fit_cells(self, points: Any, y: Indices, size: int) -> tuple[Any, int]:
        return super()._fit_cells(self._spread_out(points), y, size)

    def _profiles(self, cells: Any, points: Any) -> Indices:
        is_clusters = not isinstance(cells, DecisionCells)
        return super()._profiles(cells, self._spread_out(points) if is_clusters else points)

    def _spread_out(self, scores: Array) -> Array:
        """Scores on a scale that suits k-means."""
        if hasattr(self.estimator_, "predict_proba") and scores.shape[1] == len(self.classes_):
            # Add the probabilities under equal priors: they spread out where a rare class is
            # in doubt, and the plain ones where it is likely.
            balanced = scores / self._class_shares + 1e-300
            return np.hstack([scores, balanced / balanced.sum(axis=1, keepdims=True)])
        if hasattr(self.estimator_, "decision_function") or not hasattr(self.estimator_, "fit"):
            return np.arcsinh(scores)  # squashed, or outliers would take the centroids
        return scores
