"""A table in one form, whatever library held it: each column is floats or categories."""

import re
from numbers import Integral, Real
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

# A number as people write it: "1,5", "1 234", "<0.1", "12%", "$3", "3.5 kg".
WRITTEN_NUMBER = re.compile(
    r"\W*\d[\d.,'\s]*([eE][-+]?\d+)?(\W*|(\s[^\W\d]{1,5}|[a-z]{1,2})(/\w+)?)"
)
FEW_VALUES = 12  # so few written numbers lose nothing as categories
FEW_CATEGORIES = 30  # a column with more is not given an indicator for each
KINDS = {  # by what pandas finds in a column; anything else counts as text
    **dict.fromkeys(["floating", "integer", "mixed-integer-float", "boolean"], "numbers"),
    **dict.fromkeys(["datetime64", "datetime", "date", "period"], "dates"),
    **dict.fromkeys(["timedelta64", "timedelta"], "durations"),
    "decimal": "numbers",
}


def as_frame(X: Any) -> pd.DataFrame | None:
    """`X` in pandas, with its values as they are; None if it is not a table."""
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, np.ndarray):
        return pd.DataFrame(X, copy=False) if X.ndim == 2 else None
    if not nw.dependencies.is_into_dataframe(X):
        return None
    return pd.DataFrame(
        {column.name: _in_pandas(column) for column in nw.from_native(X).iter_columns()}
    )


def kind_of(column: pd.Series) -> str | None:
    """ "numbers", "dates", "durations" or "text"; None if it is all gaps."""
    if column.isna().all():
        return None
    found = infer_dtype(column.cat.categories if column.dtype == "category" else column)
    if found == "complex":
        raise ValueError(f"Complex data not supported: column {column.name!r} holds it.")
    if found.startswith("mixed") and all(isinstance(value, Real) for value in column.dropna()):
        return "numbers"
    return KINDS.get(found, "text")


def is_categories(column: pd.Series, kind: str | None) -> bool:
    """Text, what the user calls categories, and whole numbers so long that floats merge them."""
    if kind == "text" or column.dtype == "category":
        return True
    is_long = column.dtype.kind in "iu" and kind is not None and column.abs().max() > 2**53
    return bool(is_long and column.astype(float).nunique() < column.nunique())


def as_numbers(column: pd.Series, kind: str | None) -> np.ndarray:
    """Floats, with NaN for a gap. Dates and durations count in seconds."""
    if kind is None:
        return np.full(len(column), np.nan)
    if column.dtype == "category":
        column = column.astype(object).infer_objects()
    if kind == "dates":
        column = column.dt.start_time if isinstance(column.dtype, pd.PeriodDtype) else column
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
    if kind != "numbers":
        column = pd.to_timedelta(column).dt.total_seconds()
    return pd.to_numeric(column).to_numpy(float, na_value=np.nan)


def as_categories(column: pd.Series, known: Any = ()) -> pd.Categorical:
    """Categories named by text. A whole number takes the name that it has in `known` as a float."""
    if column.dtype == object and infer_dtype(column) != "string":  # lists cannot be counted
        column = column.map(_as_text, na_action="ignore")
    codes, values = pd.factorize(column)
    texts = [
        repr(float(v)) if isinstance(v, Integral) and repr(float(v)) in known else _as_text(v)
        for v in values
    ]
    categories, positions = np.unique(np.array(texts, dtype=object), return_inverse=True)
    return pd.Categorical.from_codes(np.append(positions, -1)[codes], categories)


def common_categories(column: pd.Categorical) -> pd.Index:
    """Those that a model may keep. Among many, one that a single row shows would give it away."""
    counts = np.bincount(column.codes.astype(int) + 1, minlength=len(column.categories) + 1)[1:]
    return column.categories[counts > (np.count_nonzero(counts) > FEW_CATEGORIES)]


def fault_in(column: pd.Series, values: Any) -> str | None:
    """Why `values`, read from `column`, would mislead a model that learns from them."""
    if isinstance(values, np.ndarray):
        is_infinite = np.isinf(values).any()
        return (
            f"Column {column.name!r} holds inf: make it a number or a gap." if is_infinite else None
        )
    if column.dtype == "category" or column.dtype.kind in "iu":
        return None
    texts = pd.Series(values.categories[:: 1 + len(values.categories) // 1000], dtype=object)
    numbers = texts[[bool(WRITTEN_NUMBER.fullmatch(text)) for text in texts]]
    has_decimal_commas = len(numbers) == len(texts) and numbers.str.fullmatch(r"-?\d+,\d+").any()
    is_many = len(numbers) > max(FEW_VALUES, len(texts) / 2)
    if not (has_decimal_commas or is_many) or numbers.str.fullmatch(r"0\d+").any():  # 007 is a code
        return None
    example = [*texts[pd.to_numeric(texts, errors="coerce").isna()], texts[0]][0]
    return (
        f"Column {column.name!r} holds numbers as text, such as {example!r}. Read the file with "
        'load_table, or use pd.to_numeric. If they are categories, use .astype("category").'
    )


def _in_pandas(column: Any) -> pd.Series:
    if column.dtype.is_numeric():
        return pd.Series(column.to_numpy())
    is_category = column.dtype in (nw.Categorical, nw.Enum)
    return pd.Series(column.to_list(), dtype="category" if is_category else None)


def _as_text(value: Any) -> str:
    """One spelling for a category, whether it comes as 1, 1.0 or "1"."""
    if isinstance(value, Integral | np.bool_):
        return str(int(value))
    return repr(float(value)).removesuffix(".0") if isinstance(value, Real) else str(value)
