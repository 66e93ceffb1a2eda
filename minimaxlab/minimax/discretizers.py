"""Discretizers: from any rows to the profile numbers that the theory works with."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import Tags

from minimaxlab import checks
from minimaxlab.checks import Array, Indices
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.decision_cells import DecisionCells
from minimaxlab.minimax.neighbours import Neighbours
from minimaxlab.minimax.profiles import Discretizer
from minimaxlab.minimax.selection import Aim
from minimaxlab.scores.cross_fitting import cross_fit, has_column_for_each, shared_scores
from minimaxlab.scores.members import logistic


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
            if cells.is_beaten and not cells.cuts_ties:  # the scores say little: fewest first
                return self._cut_into(
                    sorted({len(aim.loss), *self._sizes(sample)}), points, sample, aim
                )
            if not cells.cuts_ties:
                self.cells_, self.n_profiles_ = cells, len(sample.classes)
                self.held_out_risk_ = cells.held_out_risk
                return cells.predict(points)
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
