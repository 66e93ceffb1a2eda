"""From a table to plain numbers, for a model that reads nothing else."""

import re
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator

from minimaxlab.checks import Array, Indices
from minimaxlab.classifiers.splits import N_FOLDS, stratified_splits
from minimaxlab.inputs.rows import Rows, read_rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.inputs.tables import FEW_CATEGORIES, common_categories

MOST_INDICATORS = 100  # for a column, where there are no labels to go by


class Encoder(BaseEstimator):
    """The numbers, a mark for their gaps, and a code for each category. Sparse rows stay sparse.

    A column with few categories gets an indicator for each. In one with many, a category's code is
    the share of each class among its rows. A new category gets the code that says nothing.

    It can `scale` the numbers, `fill` their gaps with the mean, and give a DataFrame in which the
    numbers are still `named`.
    """

    def __init__(self, scale: bool = True, fill: bool = True, named: bool = False) -> None:
        self.scale, self.fill, self.named = scale, fill, named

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
        codes = [_fit_codes(column, sample) for column in texts]
        self.places_ = [places for places, _, _ in codes]
        self.codes_ = [table for _, table, _ in codes]
        self.has_gaps_ = np.isnan(numbers).any(axis=0) & self.fill
        points = np.hstack([numbers, np.isnan(numbers[:, self.has_gaps_]), *(c[2] for c in codes)])
        known = np.where(np.isnan(points).all(axis=0), 0, points)
        self.mean_, spread = np.nanmean(known, axis=0), np.nanstd(known, axis=0)
        self.is_scaled_ = self.scale & ~np.concatenate(
            [np.zeros(numbers.shape[1] + self.has_gaps_.sum(), bool)]
            + [np.full(table.shape[1], not table[-1].any()) for table in self.codes_]  # indicators
        )
        self.spread_ = np.where(self.is_scaled_ & (spread > 1e-13 * abs(self.mean_)), spread, 1)
        self.names_ = self._names(rows.features()) if self.named else None
        return self._finished(points)

    def transform(self, X: Any) -> Any:
        numbers, texts = (X if isinstance(X, Rows) else read_rows(X)).columns
        if sparse.issparse(numbers):
            points = sparse.csr_matrix(numbers, dtype=float, copy=True)
            points.data = np.where(np.isnan(points.data), 0, points.data)
            points.data /= self.spread_[points.indices]
            return points
        parts = zip(texts, self.places_, self.codes_, strict=True)
        codes = [table[_places(column, places)] for column, places, table in parts]
        return self._finished(np.hstack([numbers, np.isnan(numbers[:, self.has_gaps_]), *codes]))

    def _finished(self, points: Array) -> Any:
        if self.fill:
            np.copyto(points, self.mean_, where=np.isnan(points))
        points -= self.mean_ * self.is_scaled_
        points /= self.spread_
        return pd.DataFrame(points, columns=self.names_) if self.named else points

    def _names(self, table: pd.DataFrame) -> list[str]:
        """Boosting libraries refuse names with signs such as < or ], so ours have none."""
        is_text = (table.dtypes == "category").to_numpy()
        numbers = table.columns[~is_text]
        added = [f"{name}_is_missing" for name in numbers[self.has_gaps_]]
        for name, codes in zip(table.columns[is_text], self.codes_, strict=True):
            added += [f"{name}_code_{j}" for j in range(codes.shape[1])]
        return [*numbers, *(re.sub(r"\W", lambda m: f"%{ord(m[0]):X}", name) for name in added)]


def _fit_codes(column: pd.Categorical, sample: Sample | None) -> tuple[dict, Array, Array]:
    """Each category's place, a code for each place and one for no place, and the rows' codes."""
    known, has_many = common_categories(column), len(pd.unique(column.codes)) > FEW_CATEGORIES
    if has_many and sample is None:
        known = pd.Series(column).value_counts()[known].nlargest(MOST_INDICATORS).index
    places = {name: i for i, name in enumerate([*known, *[None] * bool(column.isna().any())])}
    at = _places(column, places)
    if sample is None or not has_many:
        table = np.eye(len(places) + 1)[:, : max(len(places), 1)] * bool(places)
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
    names = np.asarray(column.categories.take(used[used >= 0]), dtype=object)
    names = np.insert(names, np.flatnonzero(used < 0), None)
    return np.array([places.get(name, len(places)) for name in names], dtype=np.intp)[at]
