"""A 64-bit key for each row, of any kind: equal rows have equal keys."""

from typing import Any

import joblib
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.util import hash_array
from scipy import sparse

from minimaxlab.checks import Array

Keys = NDArray[np.uint64]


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
