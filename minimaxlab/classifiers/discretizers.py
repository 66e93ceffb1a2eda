"""Discretizers: from any rows to the profile numbers that the theory works with."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax
from sklearn.base import TransformerMixin
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import Tags

from minimaxlab import checks
from minimaxlab.checks import Array, Indices
from minimaxlab.classifiers.base import Estimator
from minimaxlab.classifiers.blend import logistic
from minimaxlab.classifiers.cross_fitting import CrossFitted, cross_fit
from minimaxlab.classifiers.encoding import Encoder
from minimaxlab.classifiers.policies import PlugIn
from minimaxlab.classifiers.rules import Goal, HeldOutRisk
from minimaxlab.classifiers.splits import N_FOLDS, enough_rows, stratified_splits
from minimaxlab.inputs.columns import read_new_rows
from minimaxlab.inputs.rows import Rows, read_rows, row_keys
from minimaxlab.inputs.sample import Sample, read_sample
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.cautious import HALF_A_ROW, expected_table, raised_toward, stray_shares
from minimaxlab.minimax.problem import DiscreteProblem, confusion_risks, loss_variances
from minimaxlab.progress import progress

SIZES = (20, 10, 50, 5, 100, 200)  # for cross-validation to choose among, the favourite first
LOGISTIC = logistic(penalty=0.1)


class Discretizer(TransformerMixin, Estimator):
    """A transformer from rows to one column of profile numbers, 0 to `n_profiles_` - 1.

    Each kind maps a row to a point (`_fit_points`, `_points`), and cuts the space of points into
    cells (`_fit_cells`, `_profiles`). Here the points are the standardised columns, and the cells
    those of k-means.
    """

    has_scorer = cells_use_labels = False
    _cells_from_sample = True  # some thousands of rows place the cells; all rows are counted

    def __init__(self, n_profiles: int | None = None, *, random_state: Any = None) -> None:
        self.n_profiles = n_profiles
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        self.fit_transform(X, y, groups)
        return self

    def fit_transform(self, X: Any, y: Any = None, groups: Any = None) -> Indices:
        """Fit, and return the profiles of the training rows that their counts should come from.

        `n_profiles=None` is settled by the held-out risk of the minimax rule for the 0-1 loss, or,
        inside a classifier, by that of its own rule.
        """
        if y is None and not self.__sklearn_tags__().target_tags.required:
            rows = read_rows(X)
            sample = Sample(rows, np.zeros(1), np.zeros(len(rows), dtype=np.intp))
        else:
            sample = read_sample(X, y, groups)
        K = len(sample.classes)
        is_judged = self.n_profiles is None and K > 1
        goal = Goal(1 - np.eye(K), sample.shares, Box.simplex(K)) if is_judged else None
        return self._fit(sample, goal)[1][:, None]

    def fit_table(self, sample: Sample, goal: Goal) -> tuple[Indices, DiscreteProblem]:
        """For a classifier: fit, and give each row's profile, and the table to solve."""
        points, profiles = self._fit(sample, goal)
        return profiles, self._table(points, profiles, self.n_profiles_, sample, goal)

    def transform(self, X: Any) -> Indices:
        """n x 1 profile numbers; -1 marks a row that is like none of the training set."""
        rows = read_new_rows(self, X)
        return self.scores(rows)[:, None]

    def scores(self, rows: Rows) -> Indices:
        """The evidence of a table's rule: each row's profile."""
        return self._profiles(self.cells_, self._points(rows))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(["profile"], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _fit(self, sample: Sample, goal: Goal | None) -> tuple[Any, Indices]:
        """Each row's point and profile. With a goal, it also finds `held_out_risk_`."""
        with self._fitting(sample, None):
            sizes, rows = self._sizes(sample), np.arange(len(sample))
            points = self._fit_points(sample, goal)
            if self.n_profiles is None and goal:
                few = enough_rows(sample.y, self.seed_)
                tried = progress(sizes, "Choosing the number of profiles")
                risks = [self._held_out_risk(points[few], sample.take(few), n, goal) for n in tried]
                best = _first_good(risks)
                sizes, self.held_out_risk_ = [sizes[best]], risks[best]
                rows = few if self._cells_from_sample else rows
            self.cells_, self.n_profiles_ = self._fit_cells(points[rows], sample.y[rows], sizes[0])
            if self.n_profiles is not None and goal:
                cells = None if self.cells_use_labels else (self.cells_, self.n_profiles_)
                self.held_out_risk_ = self._held_out_risk(points, sample, sizes[0], goal, cells)
            return points, self._profiles(self.cells_, points)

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
        self, points: Any, sample: Sample, size: int, goal: Goal, fitted: Any = None
    ) -> HeldOutRisk:
        """Each fold places its own cells, unless they are `fitted`, and solves its own table."""
        folds, loss = [], goal.loss
        for seen, test in stratified_splits(sample.y, N_FOLDS, self.seed_, sample.groups):
            cells, n_cells = fitted or self._fit_cells(points[seen], sample.y[seen], size)
            profiles = self._profiles(cells, points) % (n_cells + 1)  # -1 is one more, empty cell
            table = self._table(points[seen], profiles[seen], n_cells + 1, sample.take(seen), goal)
            folds.append((*goal.solve(table), sample.count(profiles, n_cells + 1, test)))
        if not folds:
            return HeldOutRisk(0.0, 0.0)  # one row of each class: nothing can be held out
        boxes, _, rules, tables = zip(*folds, strict=True)
        counts, rule = np.hstack(tables), np.vstack(rules)  # the folds' profiles, side by side
        risks = np.nan_to_num(confusion_risks(counts @ rule, loss))
        variances = np.nan_to_num(loss_variances(counts, loss @ rule.T))
        prior = np.mean([box.worst_prior(risks) for box in boxes], axis=0)
        error = np.sqrt(prior**2 @ (variances / sample.sizes))
        return HeldOutRisk(float(prior @ risks), float(error), counts @ rule, variances)

    def _table(
        self, points: Any, profiles: Indices, size: int, sample: Sample, goal: Goal
    ) -> DiscreteProblem:
        """Eq. (9). But a dear class is not believed to be absent from a profile."""
        shares = sample.count(profiles, size)
        shares = shares / shares.sum(axis=1, keepdims=True)
        if goal.cautions.any():
            floor = self._least_shares(points, profiles, size, sample) * shares.any(axis=0)
            shares = raised_toward(floor, shares, goal.cautions)
        return DiscreteProblem.from_counts(shares, goal.loss)

    def _least_shares(self, points: Any, profiles: Indices, size: int, sample: Sample) -> Array:
        return HALF_A_ROW / sample.sizes[:, None]

    def _fit_points(self, sample: Sample, goal: Goal | None) -> Any:
        self.encoder_ = Encoder()
        return self.encoder_.fit_transform(sample if self.cells_use_labels else sample.rows)

    def _points(self, rows: Rows) -> Any:
        return self.encoder_.transform(rows)

    def _fit_cells(self, points: Any, y: Indices, size: int) -> tuple[Any, int]:
        return _k_means(points, size, self.seed_)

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

    n_profiles, random_state = None, 0  # only the folds behind `held_out_risk_` are random
    _cells_from_sample = False

    def __init__(self) -> None:
        """It has no settings."""

    def scores(self, rows: Rows) -> Indices:
        profiles = super().scores(rows)
        if self._neighbours and len(new := np.flatnonzero(profiles < 0)):
            profiles[new] = self._neighbours.nearest(rows.take(new).features())
        return profiles

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        return tags

    def _sizes(self, sample: Sample) -> list[int]:
        n_distinct = len(pd.unique(sample.rows.keys))
        checks.table_size(len(sample.classes), n_distinct)
        return [n_distinct]

    def _fit_points(self, sample: Sample, goal: Goal | None) -> Any:
        rows, first = sample.rows, np.flatnonzero(~pd.Index(sample.rows.keys).duplicated())
        is_table = rows.table is not None or sparse.issparse(rows.given)
        self._neighbours = Neighbours(rows.take(first).features()) if is_table else None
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

    cells_use_labels = True

    def _fit_cells(self, points: Any, y: Indices, size: int) -> tuple[Any, int]:
        tree = DecisionTreeClassifier(
            max_leaf_nodes=max(size, 2),
            min_samples_split=2 if size > 1 else len(y) + 1,
            class_weight="balanced",
            random_state=self.seed_,
        ).fit(points, y)
        return tree, int(tree.get_n_leaves())

    def _profiles(self, cells: Any, points: Any) -> Indices:
        leaves = np.flatnonzero(cells.tree_.children_left == -1)
        return np.searchsorted(leaves, cells.apply(points))


class ScoreDiscretizer(Discretizer):
    """Profiles from any classifier's scores: clusters of its calibrated probabilities.

    `fit_transform` scores each training row with a model that did not see it (cross-fitting).
    A random forest is nearly perfect on its own training rows, and counts taken from those
    scores would promise risks near 0. So `fit_transform(X, y)` differs from `transform(X)`, where
    a hash of each row picks one of the same five models.

    Parameters
    ----------
    estimator : scikit-learn classifier or function, optional
        Logistic regression by default. A `FrozenEstimator`, or a function from X to one score or
        one for each class, must have been built from other rows.
    n_profiles : int, optional
        The number of clusters of scores. By default, inside a classifier, there is one profile for
        each decision. If tied scores call for a coin, and outside a classifier, the number of
        clusters is chosen by held-out worst-case risk.

    Attributes
    ----------
    estimators_, estimator_ : the folds' fitted scorers, and the first of them
    """

    has_scorer = True

    def __init__(
        self, estimator: Any = None, n_profiles: int | None = None, *, random_state: Any = None
    ) -> None:
        super().__init__(n_profiles, random_state=random_state)
        self.estimator = estimator

    def fit_scores(self, sample: Sample) -> tuple[CrossFitted, Array]:
        """The first half of a fit: the folds' models, and each row's held-out log-likelihoods."""
        with self._fitting(sample, None):
            scorer = LOGISTIC if self.estimator is None else self.estimator
            self.cross_fitted_, logs = cross_fit(scorer, sample, self.seed_)
            self.estimators_ = self.cross_fitted_.fitted
            self.estimator_ = self.estimators_[0]
        return self.cross_fitted_, logs

    def scores(self, rows: Rows) -> Indices:
        if isinstance(self.cells_, PlugIn):  # as a view of a rule from scores
            return self.cells_.profiles(self.cross_fitted_.scores(rows))
        return super().scores(rows)

    def _fit_points(self, sample: Sample, goal: Goal | None) -> Array:
        logs = self.fit_scores(sample)[1].copy()
        # Five models would give a common row five scores, and hide that it needs a coin.
        if len(common := _common_rows(sample)):
            logs[common] = self._points(sample.rows.take(common))
        self._priors = [np.ones(len(sample.classes)), sample.shares]
        if goal and goal.cautions.any():
            self._priors.append(1 / (1 - goal.cautions + 1e-12))
        return logs

    def _points(self, rows: Rows) -> Array:
        return self.cross_fitted_.one_fold(rows)

    def _fit_cells(self, points: Any, y: Indices, size: int) -> tuple[Any, int]:
        means, size = _k_means(Clusters(None, self._priors).posteriors(points), size, self.seed_)
        return Clusters(means, self._priors), size

    def _least_shares(self, points: Any, profiles: Indices, size: int, sample: Sample) -> Array:
        """What the likelihoods expect, and half a row for each common row, which its scorer saw."""
        # An exact solution keeps no margin of its own, so it needs more strays than a prior does.
        strays = stray_shares(1.5 * self.cross_fitted_.strays_, sample.sizes)
        common = _common_rows(sample)
        expected = expected_table(np.exp(points), profiles, size, sample.share_of_class, strays)
        distinct = common[~pd.Index(sample.rows.keys[common]).duplicated()]
        n_common = np.bincount(profiles[distinct], minlength=size)
        return np.maximum(expected, n_common * HALF_A_ROW / sample.sizes[:, None])


@dataclass(frozen=True, eq=False)
class Clusters:
    """k-means on the posteriors at several priors: equal, as in training, and by cost.

    Each spreads out the rows that are in doubt at that prior.
    """

    k_means: Any
    priors: list[Array]

    def posteriors(self, logs: Array) -> Array:
        return np.hstack([softmax(logs + np.log(prior), axis=1) for prior in self.priors])

    def predict(self, logs: Array) -> Indices:
        return self.k_means.predict(self.posteriors(logs))


class Neighbours:
    """Distinct rows. Their numbers are standardised, and their categories must match exactly."""

    def __init__(self, features: Any) -> None:
        numbers, self.kinds = _parted(features)
        self.encoder = Encoder() if numbers.shape[1] else None
        self.points: Any = self.encoder and self.encoder.fit_transform(numbers)

    def nearest(self, features: Any) -> Indices:
        """The place of each row's neighbour, or -1 if no known row has its categories."""
        (numbers, kinds), places = _parted(features), np.full(features.shape[0], -1)
        if self.encoder is not None:
            points = self.encoder.transform(numbers)
            for kind in np.intersect1d(kinds, self.kinds):
                new, known = np.flatnonzero(kinds == kind), np.flatnonzero(self.kinds == kind)
                places[new] = known[pairwise_distances_argmin(points[new], self.points[known])]
        return places


def _parted(features: Any) -> tuple[Any, Any]:
    """The columns of numbers, and a key for each row's categories."""
    if sparse.issparse(features):
        return features, np.zeros(features.shape[0])
    is_category = (features.dtypes == "category").to_numpy()
    return features.loc[:, ~is_category], row_keys(features.loc[:, is_category])


def _k_means(points: Any, size: int, seed: int) -> tuple[KMeans, int]:
    """No more cells than there are distinct points."""
    keys = row_keys(points if sparse.issparse(points) else points.round(6))
    size = min(size, len(np.unique(keys)))
    return KMeans(size, random_state=seed).fit(points), size


def _first_good(risks: list[HeldOutRisk]) -> int:
    """The first candidate within half a standard error of the best: noise must not choose."""
    best = min(risks, key=lambda risk: risk.value)
    return next(i for i, r in enumerate(risks) if r.value <= best.value + best.error / 2)


def _common_rows(sample: Sample) -> Indices:
    """Rows that a twentieth of some class shows: too many for any one to sway their score."""
    keys = sample.rows.keys
    cases = pd.DataFrame({"key": keys, "y": sample.y, "unit": sample.units}).drop_duplicates()
    counts = cases.value_counts(["key", "y"]).reset_index()
    is_common = counts["count"] >= np.maximum(sample.n_units[counts["y"]] / 20, 10)
    return np.flatnonzero(pd.Index(keys).isin(counts["key"][is_common]))
