"""Random numbers that are a function of a row, so that a randomised rule repeats."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from minimaxlab.checks import Array

GOLDEN = (5**0.5 - 1) / 2  # its multiples spread over [0, 1) as evenly as any number's


def row_keys(table: pd.DataFrame, exact: bool = False) -> NDArray[np.uint64]:
    """A 64-bit key for each row of a table from `read_table`: equal rows have equal keys.

    Unless `exact`, fractions count to single precision, so that 0.1 has one key in any dtype.
    """
    keys = np.zeros(len(table), np.uint64)
    for _, column in table.items():
        values = column.array if column.dtype == "category" else _canonical(column, exact)
        keys = pd.util.hash_array(keys) + pd.util.hash_array(values)
    return keys


def row_uniforms(table: pd.DataFrame, seed: int) -> Array:
    """A uniform number in [0, 1) that depends only on the seed and the row's values."""
    salt = pd.util.hash_array(np.array([seed], np.uint64))
    return (pd.util.hash_array(row_keys(table) ^ salt) >> 11) / 2.0**53


def row_draws(table: pd.DataFrame, seed: int) -> Array:
    """`row_uniforms`, with the repeats of a row in this batch spread evenly over [0, 1)."""
    keys = row_keys(table, exact=True)
    repeat_number = pd.Series(keys).groupby(keys, sort=False).cumcount().to_numpy()
    return (row_uniforms(table, seed) + GOLDEN * repeat_number) % 1


def _canonical(column: pd.Series, exact: bool) -> Array:
    values = column.to_numpy() + 0.0  # -0.0 becomes 0.0
    if exact:
        return values
    with np.errstate(over="ignore"):  # what overflows is a whole number, and is kept as it is
        return np.where(values == values.round(), values, values.astype(np.float32))
