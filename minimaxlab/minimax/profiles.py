"""What all discretizers share: rows become points, and cells of points become profiles."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.cluster import KMeans
from sklearn.utils import Tags

from minimaxlab import checks
from minimaxlab.checks import Indices
from minimaxlab.inputs.columns import read_new_rows, record_columns
from minimaxlab.inputs.encoding import encoder
from minimaxlab.inputs.fitting import all_or_nothing
from minimaxlab.inputs.hashing import row_keys
from minimaxlab.inputs.migration import Stored
from minimaxlab.inputs.rows import Rows, read_rows
from minimaxlab.inputs.sample import Sample, read_sample
from minimaxlab.inputs.splits import N_FOLDS, enough_rows, stratified_splits
from minimaxlab.minimax import selection
from minimaxlab.minimax.folds import count_folds
from minimaxlab.minimax.selection import Aim, HeldOutRisk
from minimaxlab.progress import progress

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
        return self._cut_into(self._sizes(sample), points, sample, aim)

    def _cut_into(self, sizes: list[int], points: Any, sample: Sample, aim: Aim | None) -> Indices:
        rows = np.arange(len(sample))
        if self.n_profiles is None and aim is not None:
            few = enough_rows(sample.y, self._seed)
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
        keys = row_keys(points if sparse.issparse(points) else points.round(6))
        size = min(size, len(np.unique(keys)))
        return KMeans(size, random_state=self._seed).fit(points), size

    def _profiles(self, cells: Any, points: Any) -> Indices:
        return cells.predict(points).astype(np.intp)
