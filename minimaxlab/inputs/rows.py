"""The rows that a user passes, read once: tables, sparse matrices, texts, images, anything."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import joblib
import narwhals as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.util import hash_array
from scipy import sparse

from minimaxlab.checks import Array, Indices
from minimaxlab.inputs import tables

Keys = NDArray[np.uint64]  # 64 bits for each row, of any kind: equal rows have equal keys


@dataclass(frozen=True, eq=False, repr=False)
class Rows:
    """The rows as the user gave them, and also as a plain table if they are one."""

    given: Any
    table: pd.DataFrame | None = None
    kinds: tuple = ()  #: what each column held
    table_fault: str | None = None  #: why `table` would mislead a model
    given_fault: str | None = None  #: why `given` would

    def __len__(self) -> int:
        return self.given.shape[0] if hasattr(self.given, "shape") else len(self.given)

    @cached_property
    def keys(self) -> Keys:
        """Equal for equal rows."""
        return row_keys(self.given if self.table is None else self.table)

    @property
    def is_numeric(self) -> bool:
        is_plain = self.table is not None and not (self.table.dtypes == "category").any()
        return is_plain and set(self.kinds) <= {"numbers", None}

    def features(self) -> Any:
        """The table or sparse matrix, for a model that reads nothing else."""
        if sparse.issparse(self.given):
            return self.given
        if self.table is None or self.table_fault:
            raise ValueError(
                self.table_fault
                or "X is not a table. Reshape your data to a row for each case, as with "
                "X.reshape(len(X), -1), or pd.DataFrame(X) for dicts. Or give a scorer that reads "
                "it, such as a Pipeline."
            )
        return self.table

    @cached_property
    def columns(self) -> tuple[Any, list[pd.Categorical]]:
        """`features()` as a matrix of its numbers, and a list of its columns of categories."""
        if sparse.issparse(table := self.features()):
            return table, []
        is_text = np.array([isinstance(dtype, pd.CategoricalDtype) for dtype in table.dtypes])
        if not is_text.any():
            return table.to_numpy(), []
        texts = [table.iloc[:, j].array for j in np.flatnonzero(is_text)]
        return table.iloc[:, ~is_text].to_numpy(float), texts

    def as_given(self) -> Any:
        """For a user's own model."""
        if self.given_fault:
            raise ValueError(self.given_fault)
        return self.given

    def take(self, places: Indices) -> "Rows":
        table = None if self.table is None else self.table.iloc[places]
        return replace(self, given=_take(self.given, places), table=table)


def read_rows(X: Any, categories: list | None = None) -> Rows:
    """`categories` has each column's at `fit`, or None for numbers. By default they are found."""
    if isinstance(X, Rows):
        return X
    given = _indexable(X)
    frame = tables.as_frame(given)
    if len(Rows(given)) == 0:
        raise ValueError("X has no rows.")
    if frame is None:
        return Rows(given)
    if frame.shape[1] == 0:
        raise ValueError(
            f"X has 0 feature(s) (shape={frame.shape}) while a minimum of 1 is required."
        )
    columns, kinds, faults = {}, [], []
    for j, (_, column) in enumerate(frame.items()):
        kinds.append(kind := tables.kind_of(column))
        known = categories[j] if categories and j < len(categories) else None
        is_new = categories is None and tables.is_categories(column, kind)
        if is_new or known is not None or kind == "text":
            columns[j] = tables.as_categories(column, set(known or ()))
        else:
            columns[j] = tables.as_numbers(column, kind)
        if known is None and (fault := tables.fault_in(column, columns[j])):
            faults.append(fault)
    is_mixed = len({isinstance(name, str) for name in frame.columns}) > 1  # scikit-learn refuses it
    table = pd.DataFrame(columns, copy=False)
    table.columns = frame.columns.map(str) if is_mixed else frame.columns
    return Rows(given, table, tuple(kinds), "\n".join(faults[:5]) or None)


def _indexable(X: Any) -> Any:
    """`X` itself, but a list of numbers, or of equally long rows, becomes an array."""
    if (
        isinstance(X, pd.DataFrame)
        and X.shape[1]
        and all(getattr(t, "fill_value", None) == 0 for t in X.dtypes)
    ):
        X = X.sparse.to_coo()
    if sparse.issparse(X):
        return X if X.format in ("csr", "csc") else X.tocsr()
    if isinstance(X, list | tuple):
        if all(isinstance(row, list | tuple | np.ndarray | pd.Series) for row in X):
            is_table = len({len(row) for row in X}) == 1 and all(np.ndim(v) == 0 for v in X[0])
            return pd.DataFrame(map(list, X)).to_numpy() if is_table else X
        return np.array(X) if all(isinstance(row, int | float | np.number) for row in X) else X
    if hasattr(X, "__array__") and (not hasattr(X, "__getitem__") or isinstance(X, np.matrix)):
        return np.asarray(X)
    if isinstance(X, Mapping):  # of one row's values, or of whole columns
        return pd.DataFrame(X if any(map(np.ndim, X.values())) else [X])
    if isinstance(X, str) or not hasattr(X, "__len__"):
        raise ValueError(
            f"X must have a row for each case, as a DataFrame, array or list does, but it is a "
            f"{type(X).__name__}. For a file, use load_table."
        )
    return X


def _take(X: Any, places: Indices) -> Any:
    if isinstance(X, pd.DataFrame | pd.Series):
        return X.iloc[places]
    if nw.dependencies.is_into_dataframe(X) or nw.dependencies.is_into_series(X):
        return nw.from_native(X, allow_series=True)[places].to_native()
    return X[places] if hasattr(X, "shape") else [X[i] for i in places]


def row_keys(X: Any) -> Keys:
    """Fractions count to single precision, so that 0.1 has one key in any dtype."""
    if isinstance(X, np.ndarray) and X.ndim == 2:
        X = pd.DataFrame(X)
    if isinstance(X, pd.DataFrame):
        keys = np.zeros(len(X), np.uint64)
        for _, column in X.items():
            is_category = column.dtype == "category"
            values = column.array if is_category else _canonical(column.to_numpy())
            keys = hash_array(keys) + hash_array(values)
        return keys
    if sparse.issparse(X):
        cells, keys = sparse.coo_array(X), np.zeros(X.shape[0], np.uint64)
        parts = hash_array(
            hash_array(cells.col.astype(np.int64)) + hash_array(_canonical(cells.data))
        )
        np.add.at(keys, cells.row, parts * (cells.data != 0))
        return keys
    if getattr(X, "ndim", 0) == 1 and np.asarray(X).dtype.kind in "biuf":
        return hash_array(_canonical(np.asarray(X)))
    texts = [str(row) if isinstance(row, str) else joblib.hash(_plain(row)) for row in X]
    return hash_array(np.array(texts, dtype=object))


def _canonical(values: Array) -> Array:
    values = values.astype(float) + 0.0  # -0.0 becomes 0.0
    values[np.isnan(values)] = np.nan  # and NaN has one pattern of bits
    with np.errstate(over="ignore"):  # what overflows is a whole number, and is kept as it is
        return np.where(values == values.round(), values, values.astype(np.float32))


def _plain(row: Any) -> Any:
    """An array's key must not depend on its layout in memory."""
    return np.ascontiguousarray(row) if hasattr(row, "__array__") else row
