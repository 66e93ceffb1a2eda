"""From a table to plain numbers, for a model that reads nothing else."""

import re
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator

from minimaxlab.checks import Array, Indices
from minimaxlab.classifiers.splits import ENOUGH_ROWS, N_FOLDS, stratified_splits
from minimaxlab.inputs.rows import Rows, read_rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.inputs.tables import FEW_CATEGORIES, common_categories

MOST_INDICATORS = 100  # for a column, where there are no labels to go by


class Encoder(BaseEstimator):
    """The numbers, a mark for their gaps, and a code for each category. Sparse rows stay sparse.

    A column with few categories gets an indicator for each. In one with many, a category's code is
    the share of each class among its rows. A new category gets the code that says nothing.

    It can `scale` the numbers, `fill` their gaps with the mean, give a DataFrame in which the
    numbers are still `named`, and `tame` wild ones, such as 99999 for "unknown".
    """

    def __init__(
        self, scale: bool = True, fill: bool = True, named: bool = False, tame: bool = False
    ) -> None:
        self.scale, self.fill, self.named, self.tame = scale, fill, named, tame

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Given a `Sample`, it uses the labels. No row's own label then goes into its code."""
        sample = X if isinstance(X, Sample) and len(X.classes) > 1 else None
        rows = X.rows if isinstance(X, Sample) else read_rows(X)
        numbers, texts = rows.columns
        if sparse.issparse(numbers):
            largest = np.nan_to_num(abs(numbers).nanmax(axis=0).toarray().ravel())
            self.spread_ = np.where(self.scale & (largest > 0), largest, 1.0)
            return self.transform(rows)
        self.fences_ = _fences(numbers) if self.tame else None
        numbers = self._tamed(numbers)
        codes = [_fit_codes(column, sample) for column in texts]
        self.places_ = [places for places, _, _ in codes]
        self.codes_ = [table for _, table, _ in codes]
        self.has_gaps_: Any = np.isnan(numbers).any(axis=0) & self.fill
        points = np.hstack([numbers, np.isnan(numbers[:, self.has_gaps_]), *(c[2] for c in codes)])
        known = np.where(np.isnan(points).all(axis=0), 0, points)
        self.mean_, spread = np.nanmean(known, axis=0), np.nanstd(known, axis=0)
        self.is_scaled_ = self.scale & ~np.concatenate(
            [np.zeros(numbers.shape[1] + self.has_gaps_.sum(), bool)]
            + [np.full(table.shape[1], not table[-1].any()) for table in self.codes_]  # indicators
        )
        self.spread_ = np.where(self.is_scaled_ & (spread > 1e-13 * abs(self.mean_)), spread, 1)
        is_text = (rows.features().dtypes == "category").to_numpy()
        self.columns_ = [rows.features().columns[which].tolist() for which in (~is_text, is_text)]
        return self._finished(points)

    def transform(self, X: Any) -> Any:
        numbers, texts = (X if isinstance(X, Rows) else read_rows(X)).columns
        if sparse.issparse(numbers):
            points = sparse.csr_matrix(numbers, dtype=float, copy=True)
            points.data = np.where(np.isnan(points.data), 0, points.data)
            points.data /= self.spread_[points.indices]
            return points
        numbers = self._tamed(numbers)
        parts = zip(texts, self.places_, self.codes_, strict=True)
        codes = [table[_places(column, places)] for column, places, table in parts]
        return self._finished(np.hstack([numbers, np.isnan(numbers[:, self.has_gaps_]), *codes]))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Boosting libraries refuse signs such as < or ], so in a new name those become codes."""
        numbers, texts = self.columns_
        added = [f"{name}_is_missing" for name in compress(numbers, self.has_gaps_)]
        for name, places, table in zip(texts, self.places_, self.codes_, strict=True):
            shares = [f"{name}_share_of_class_{k + 1}" for k in range(table.shape[1])]
            added += shares if table[-1].any() else [f"{name}_is_{value}" for value in places]
        added = [re.sub(r"\W", lambda sign: f"%{ord(sign[0]):X}", name) for name in added]
        return np.array(numbers + added, dtype=object)

    def _tamed(self, numbers: Array) -> Array:
        """Past its column's fences, a number grows as its logarithm, which keeps the order."""
        if self.fences_ is None:
            return numbers
        low, high, span = self.fences_
        if not ((numbers < low) | (numbers > high)).any():
            return numbers
        within = numbers.clip(low, high)
        return within + np.sign(numbers - within) * span * np.log1p(abs(numbers - within) / span)

    def _finished(self, points: Array) -> Any:
        if self.fill:
            np.copyto(points, self.mean_, where=np.isnan(points))
        points -= self.mean_ * self.is_scaled_
        points /= self.spread_
        return pd.DataFrame(points, columns=self.get_feature_names_out()) if self.named else points


def _fences(numbers: Array) -> tuple[Array, Array, Array]:
    """Each column's lie three spans beyond its middle 90%. One that hardly varies has none."""
    some = pd.DataFrame(numbers[:: 1 + len(numbers) // ENOUGH_ROWS], copy=False)
    low, high = some.quantile([0.05, 0.95]).fillna(0).to_numpy()
    reach = np.where(high > low, 3 * (high - low), np.inf)
    return low - reach, high + reach, np.where(high > low, high - low, 1)


def _fit_codes(column: pd.Categorical, sample: Sample | None) -> tuple[dict, Array, Array]:
    """Each category's place, a code for each place and one for no place, and the rows' codes."""
    known, has_many = common_categories(column), len(pd.unique(column.codes)) > FEW_CATEGORIES
    if has_many and sample is None:
        known = pd.Series(column).value_counts()[known].nlargest(MOST_INDICATORS).index
    needs_gap = column.isna().any() or len(known) == 0  # every column gives at least one number
    places = {name: i for i, name in enumerate([*known, None] if needs_gap else known)}
    at = _places(column, places)
    if sample is None or not has_many:
        table = np.eye(len(places) + 1)[:, :-1]
        return places, table, table[at]
    codes = np.tile(sample.shares, (len(at), 1))
    for training, test in stratified_splits(sample.y, N_FOLDS, 0, sample.groups):
        codes[test] = _class_shares(at, len(places), sample, training)[at[test]]
    table = _class_shares(at, len(places), sample, np.arange(len(at)))
    return places, table[:, 1:], codes[:, 1:]  # the first share is 1 minus the rest


def _class_shares(at: Indices, n_places: int, sample: Sample, rows: Indices) -> Array:
    """For each place, with one imagined row in the usual shares. A lone row says nothing."""
    counts = np.zeros((n_places + 1, len(sample.classes)))
    weights = np.ones(len(sample)) if sample.weights is None else sample.weights
    np.add.at(counts, (at[rows], sample.y[rows]), weights[rows] / weights.mean())
    counts[np.bincount(at[rows], minlength=n_places + 1) < 2] = counts[-1] = 0
    return (counts + sample.shares) / (counts.sum(axis=1, keepdims=True) + 1)


def _places(column: pd.Categorical, places: dict) -> Indices:
    """A gap is the category None, and a new category comes after all the known ones."""
    at, used = pd.factorize(column.codes)
    names = column.categories.take(used, allow_fill=True, fill_value=np.nan)
    found = [places.get(name if isinstance(name, str) else None, len(places)) for name in names]
    return np.array(found, dtype=np.intp)[at]
