"""Feature tables: accept what is sound, name what was misread, and encode the rest."""

import re
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils import check_array, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from minimaxlab.checks import Indices
from minimaxlab.inputs import misreads

MAX_CATEGORIES = 100  # per column; rarer ones share one indicator


def read_table(X: Any) -> pd.DataFrame:
    """`X` as a DataFrame whose columns are finite floats or categories, with a fresh index."""
    frame = _as_frame(X)
    misreads.check_table(frame)
    return _rebuild(frame, [_read_column(name, column) for name, column in frame.items()])


def fit_table(estimator: BaseEstimator, X: Any) -> pd.DataFrame:
    """`read_table`, recording the columns in `estimator` for `predict_table`."""
    table = read_table(X)
    validate_data(estimator, table, skip_check_array=True)
    estimator.categories_ = [
        list(column.cat.categories) if column.dtype == "category" else None
        for _, column in table.items()
    ]
    return table


def predict_table(estimator: BaseEstimator, X: Any) -> pd.DataFrame:
    """`X` with each column read as it was at `fit`, whatever its dtype now."""
    check_is_fitted(estimator)
    frame = _as_frame(X)
    validate_data(estimator, frame, reset=False, skip_check_array=True)
    misreads.check_complete(frame)
    columns = [
        _as_numbers(name, column) if known is None else _as_categories(name, column, known)
        for (name, column), known in zip(frame.items(), estimator.categories_, strict=True)
    ]
    return _rebuild(frame, columns, getattr(estimator, "feature_names_in_", None))


def encoder(table: pd.DataFrame, scale: bool = True) -> Any:
    """An unfitted transformer that standardises the numbers and one-hot encodes the categories."""
    is_category = (table.dtypes == "category").to_numpy()
    if scale and not is_category.any():
        return StandardScaler().set_output(transform="default")
    one_hot = OneHotEncoder(
        handle_unknown="ignore", max_categories=MAX_CATEGORIES, sparse_output=False
    )
    return ColumnTransformer(
        [
            ("numbers", StandardScaler() if scale else "passthrough", np.flatnonzero(~is_category)),
            ("categories", one_hot, np.flatnonzero(is_category)),
        ]
    ).set_output(transform="default")


def clone_for_table(estimator: BaseEstimator, table: pd.DataFrame, seed: int) -> BaseEstimator:
    """An unfitted, seeded copy of a user's classifier that can read `table`.

    Unless it `reads_tables` itself, it gets `encoder` first.
    """
    if not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
        raise ValueError(f"estimator must be a scikit-learn classifier, not {estimator!r}.")
    model = clone(estimator)
    params = model.get_params()
    unseeded = [key for key in params if key.endswith("random_state") and params[key] is None]
    model.set_params(**dict.fromkeys(unseeded, seed))
    if reads_tables(model):
        return model
    return make_pipeline(encoder(table, scale=not get_tags(model).input_tags.positive_only), model)


def reads_tables(estimator: BaseEstimator) -> bool:
    """Whether it does its own preprocessing: a Pipeline, a frozen model, or one of ours."""
    parts = [estimator, *estimator.get_params().values()]
    return any(
        isinstance(p, Pipeline | FrozenEstimator) or hasattr(p, "_reads_tables") for p in parts
    )


def as_given(X: Any) -> Any:
    """The rows for a user's own function or model: as they came, but a list becomes an array."""
    if hasattr(X, "columns") or isinstance(X, np.ndarray):
        return X
    return pd.DataFrame(X if isinstance(X, list | tuple) else np.asarray(X)).to_numpy()


def take_rows(X: Any, rows: Indices) -> Any:
    """Some rows, by position, of what `as_given` or `read_table` returned."""
    return X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]


def _as_frame(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        if isinstance(X, list | tuple):
            X = np.array(X, dtype=object)  # so that numbers beside text stay numbers
        elif hasattr(X, "columns") and not sparse.issparse(X):  # another library's data frame
            return _as_frame(pd.DataFrame({name: X[name] for name in X.columns}))
        X = pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False))
    if 0 in X.shape:
        raise ValueError(f"X has {len(X)} rows and {X.shape[1]} columns: it needs one of each.")
    return X.infer_objects()


def _rebuild(frame: pd.DataFrame, columns: list, names: Any = None) -> pd.DataFrame:
    table = pd.DataFrame(dict(enumerate(columns)), copy=False)
    table.columns = frame.columns if names is None else names
    return table


def _read_column(name: Any, column: pd.Series) -> Any:
    if column.dtype == "category" or misreads.holds_text(column):
        misreads.check_text(name, column)
        return _as_categories(name, column, known=[])
    return _as_numbers(name, column)


def _as_numbers(name: Any, column: pd.Series) -> np.ndarray:
    if column.dtype == "category":
        column = column.astype(column.cat.categories.dtype)
    if misreads.holds_text(column):
        raise misreads.text_among_numbers(name, column)
    if column.dtype.kind in "mMc" or isinstance(column.dtype, pd.PeriodDtype):
        raise misreads.not_real_numbers(name, column)
    values = column.to_numpy(dtype=float)
    if not np.isfinite(values).all():
        raise ValueError(f"Column {name!r} holds inf. Replace it with a number, or drop the row.")
    return values


def _as_categories(name: Any, column: pd.Series, known: list[str]) -> pd.Categorical:
    codes, values = pd.factorize(column)
    texts = [_as_text(value) for value in values]
    misreads.check_spelling(f"Column {name!r} has values", {*texts, *known})
    categories, positions = np.unique(np.array(texts, dtype=object), return_inverse=True)
    return pd.Categorical.from_codes(positions[codes], categories)


def _as_text(value: Any) -> str:
    """One spelling for a category, whether it comes as 1, 1.0 or "1"."""
    if isinstance(value, Real | np.bool_):
        return re.sub(r"\.0$", "", repr(float(value)))
    return str(value)
