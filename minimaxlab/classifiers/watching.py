"""What each column looked like in each class, to notice new rows that no prior explains."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import solve
from scipy.stats import norm

from minimaxlab.checks import Array, Indices
from minimaxlab.inputs.tables import FEW_CATEGORIES
from minimaxlab.minimax.cautious import HeldOut
from minimaxlab.minimax.mixtures import misfits, moments

LEVEL = 0.001  # the chance that a mere change of prior is taken for more
MOST_NAMED = 8


class Watch:
    """The classes' means of a few bounded features of each column. It keeps no row.

    `sway` is the share of the scores' spread that each column accounts for.
    """

    def __init__(self, table: pd.DataFrame, rows: HeldOut) -> None:
        self.marks = [_marks(column) for _, column in table.items()]
        features, self.column = self._features(table)
        self.known, self.sway = moments(features, rows), _sway(features, self.column, rows)

    def moves(self, table: pd.DataFrame, counts: Array, n: float) -> Array:
        """How far each column has moved, in standard deviations; 0 if chance could explain it."""
        gaps, errors, spreads = misfits(self._features(table)[0], counts, self.known, n)
        moves = np.where(abs(gaps) > self._z * errors, abs(gaps) / spreads, 0)
        return pd.Series(moves).groupby(self.column).max().to_numpy()

    def culprits(self, table: pd.DataFrame, counts: Array, n: float) -> list:
        """The fewest columns without which some prior explains the rest, the worst first.

        A column that has moved misleads the counts, which makes the others look wrong too.
        """
        gaps, errors, spreads = misfits(self._features(table)[0], counts, self.known, n)
        errors = np.maximum(errors, spreads * (errors / spreads).max(initial=0) / 2)
        slopes = (self.known.means[1:] - self.known.means[0]).T / errors[:, None]

        def left_without(columns: list) -> Array:
            kept = ~np.isin(self.column, columns)
            A, b = slopes[kept], (gaps / errors)[kept]
            return b - A @ np.linalg.lstsq(A, b)[0]

        named: list[int] = []
        for _ in range(MOST_NAMED):
            rest = [j for j in range(len(self.marks)) if j not in named]
            named.append(min(rest, key=lambda j: (left_without([*named, j]) ** 2).sum()))
            if abs(left_without(named)).max(initial=0) <= self._z:
                break
        return table.columns[named].tolist()

    @property
    def _z(self) -> float:
        return norm.isf(LEVEL / 2 / len(self.column))

    def _features(self, table: pd.DataFrame) -> tuple[Array, Indices]:
        """n x d, and the column that each comes from."""
        parts = [_features(table.iloc[:, j], marks) for j, marks in enumerate(self.marks)]
        return np.hstack(parts), np.repeat(range(len(parts)), [part.shape[1] for part in parts])


def _marks(column: pd.Series) -> Any:
    """Quantiles of a column's distinct numbers; or its categories, if it has few."""
    if column.dtype == "category":
        return column.cat.categories if len(column.cat.categories) <= FEW_CATEGORIES else None
    values = np.unique(column[np.isfinite(column)])
    return np.quantile(values if len(values) else [0.0], np.linspace(0, 1, 21))


def _features(column: pd.Series, marks: Any) -> Array:
    """For numbers, three waves over their rank, which see place, spread and skew, and no outlier
    can sway; and a mark for a gap. For categories an indicator each, and many share by a hash."""
    if isinstance(marks, np.ndarray):
        ranks = np.interp(column, marks, np.linspace(0, 1, len(marks)))
        return np.c_[np.nan_to_num(np.cos(np.pi * np.outer(ranks, [1, 2, 3])) / 2), column.isna()]
    if marks is None:
        return np.eye(FEW_CATEGORIES)[pd.util.hash_array(column.array) % FEW_CATEGORIES]
    return np.eye(len(marks) + 1)[column.cat.set_categories(marks).cat.codes]


def _sway(features: Array, column: Indices, rows: HeldOut) -> Array:
    """From a regression of the held-out scores on all the features, with equal classes."""
    shares = rows.weights / rows.weights.sum()
    X, scores = (np.sqrt(shares)[:, None] * (a - shares @ a) for a in (features, rows.likelihoods))
    products, spreads = X.T @ X, np.linalg.norm(scores, axis=0) + 1e-12
    slopes = solve(products + np.eye(len(column)) / len(X), X.T @ scores / spreads, assume_a="pos")
    own = (products * (column[:, None] == column)) @ slopes * slopes
    return np.sqrt(pd.DataFrame(own).groupby(column).sum().max(axis=1).clip(lower=0).to_numpy())
