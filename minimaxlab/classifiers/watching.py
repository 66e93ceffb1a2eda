"""What each column looked like in each class, to notice new rows that no prior explains."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, stats

from minimaxlab.checks import Array, Indices
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.tables import FEW_CATEGORIES
from minimaxlab.minimax.cautious import HeldOut
from minimaxlab.minimax.mixtures import misfits, moments

LEVEL = 0.001  # the chance that a mere change of prior is taken for more, in each of three tests
MOST_COLUMNS, MOST_NAMED = 300, 8
WHOLE_RANGE = 3  # of the scores, in standard deviations
WAVE_SPREAD = 8**-0.5  # the standard deviation of a wave, once halved to a range of 1


def table_of(rows: Rows) -> pd.DataFrame | None:
    """The rows as a table that can be watched, if they are one."""
    if sparse.issparse(rows.given) and rows.given.shape[1] <= MOST_COLUMNS:
        return pd.DataFrame(rows.given.toarray().astype(float))
    return rows.table if rows.table is not None and rows.table.shape[1] <= MOST_COLUMNS else None


class Watch:
    """The classes' means of a few bounded features of each column. It keeps no row.

    The methods take new rows, their adjusted counts, and the number n of independent ones.
    """

    def __init__(self, table: pd.DataFrame, rows: HeldOut) -> None:
        self.marks = [_marks(column) for _, column in table.items()]
        features, self.column = self._features(table)
        self.known = moments(features, rows)
        self.slopes, self.sways = _leanings(features, self.column, rows)

    def moves(self, table: pd.DataFrame, counts: Array, n: float) -> Array:
        """How far each feature has moved; 0 where chance could explain it."""
        gaps, errors, _ = misfits(self._features(table)[0], counts, self.known, n)
        return np.where(abs(gaps) > self._z(n) * errors, abs(gaps), 0)

    def reach(self, table: pd.DataFrame, counts: Array, n: float) -> float:
        """By how many of their standard deviations those moves could shift the scores."""
        # Any feature, even one that never varied, may matter as much as its column as a whole.
        slopes = np.maximum(self.slopes, self.sways[self.column] / WAVE_SPREAD)
        each = np.sqrt(np.bincount(self.column, (slopes * self.moves(table, counts, n)) ** 2))
        for j in np.flatnonzero(each):  # the waves end with the training range; a scorer may not
            far = self.sways[j] * _beyond(table.iloc[:, j], self.marks[j])
            each[j] = max(each[j], far.clip(max=WHOLE_RANGE).mean())
        return each.sum()

    def culprits(self, table: pd.DataFrame, counts: Array, n: float) -> list:
        """A few columns without which some prior explains the rest, the worst first.

        A column that has moved misleads the counts, which makes the others look wrong too.
        """
        gaps, errors, spreads = misfits(self._features(table)[0], counts, self.known, n)
        errors = np.maximum(errors, spreads * (errors / spreads).max() / 2)
        per_share = (self.known.means[1:] - self.known.means[0]).T / errors[:, None]

        def left_without(columns: list) -> Array:
            kept = ~np.isin(self.column, columns)
            A, b = per_share[kept], (gaps / errors)[kept]
            return b - A @ np.linalg.lstsq(A, b, rcond=None)[0]

        named: list[int] = []
        for _ in range(MOST_NAMED):
            rest = [j for j in range(len(self.marks)) if j not in named]
            named.append(min(rest, key=lambda j: (left_without([*named, j]) ** 2).sum()))
            if abs(left_without(named)).max(initial=0) <= self._z(n):
                break
        return table.columns[named].tolist()

    def _z(self, n: float) -> float:
        return stats.t.isf(LEVEL / 2 / len(self.column), max(n - 1, 1))

    def _features(self, table: pd.DataFrame) -> tuple[Array, Indices]:
        """n x d, and the column that each comes from."""
        parts = [_features(table.iloc[:, j], marks) / 2 for j, marks in enumerate(self.marks)]
        return np.hstack(parts), np.repeat(range(len(parts)), [part.shape[1] for part in parts])


def _marks(column: pd.Series) -> Any:
    """Quantiles of a column's distinct numbers; or its categories, if it has few."""
    if column.dtype == "category":
        return column.cat.categories if len(column.cat.categories) <= FEW_CATEGORIES else None
    values = np.unique(column.to_numpy())
    values = values[np.isfinite(values)]
    return np.quantile(values if len(values) else [0.0], np.linspace(0, 1, 21))


def _features(column: pd.Series, marks: Any) -> Array:
    """For numbers, three waves over their rank, which see place, spread and skew; a mark for a gap;
    and one for a value out of range. For categories an indicator each, which many share by hash."""
    if isinstance(marks, np.ndarray):
        wave = np.cos(np.pi * np.interp(column.to_numpy(), marks, np.linspace(0, 1, len(marks))))
        waves = np.column_stack([wave, 2 * wave**2 - 1, (4 * wave**2 - 3) * wave])
        far = _beyond(column, marks).clip(max=1)  # by degrees, so that rounding counts for nothing
        return np.column_stack([np.nan_to_num(waves), column.isna(), far])
    if marks is None:
        return np.eye(FEW_CATEGORIES)[pd.util.hash_array(column.array) % FEW_CATEGORIES]
    return np.eye(len(marks) + 1)[column.cat.set_categories(marks).cat.codes]


def _beyond(column: pd.Series, marks: Any) -> Array:
    """How far each number lies outside the training range, in rough standard deviations."""
    if not isinstance(marks, np.ndarray):
        return np.zeros(1)
    values = column.to_numpy(float).clip(-1e100, 1e100)
    excess = np.nan_to_num(abs(values - values.clip(marks[0], marks[-1])))
    return 3 * excess / (marks[-2] - marks[1] or 1)


def _leanings(features: Array, column: Indices, rows: HeldOut) -> tuple[Array, Array]:
    """The standardised scores' slope on each feature, and the spread that each column gives them.

    They come from a regression on the held-out rows, with the classes made equally common.
    """
    shares = rows.weights / rows.weights.sum()
    X, scores = (np.sqrt(shares)[:, None] * (a - shares @ a) for a in (features, rows.likelihoods))
    products, spreads = X.T @ X, np.linalg.norm(scores, axis=0) + 1e-12
    slopes = np.linalg.solve(products + np.eye(len(column)) / len(X), X.T @ scores / spreads)
    parts = (products * (column[:, None] == column)) @ slopes * slopes
    variances = np.array([np.bincount(column, part) for part in parts.T])
    return abs(slopes).max(axis=1), np.sqrt(abs(variances).max(axis=0))
