"""The columns met at `predict` must be those of `fit`, in order and in kind."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from minimaxlab.checks import quoted
from minimaxlab.inputs.labels import is_category, plain_spelling
from minimaxlab.inputs.rows import Rows, read_rows
from minimaxlab.inputs.tables import as_frame, common_categories

READ_AS_GAPS = {"None", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan"}  # by pd.read_csv


def record_columns(estimator: BaseEstimator, rows: Rows) -> None:
    estimator.categories_, estimator._kinds, estimator._names = None, rows.kinds, _names(rows)
    if rows.table is not None or sparse.issparse(rows.given):
        validate_data(estimator, _header(rows), skip_check_array=True)
    if rows.table is not None:
        estimator.categories_ = [
            list(common_categories(column.array)) if column.dtype == "category" else None
            for _, column in rows.table.items()
        ]
        estimator._had_gaps = rows.table.isna().any().tolist()


def read_new_rows(estimator: BaseEstimator, X: Any) -> Rows:
    """`X` with each column read as it was at `fit`, whatever its dtype now."""
    check_is_fitted(estimator)
    if isinstance(X, Rows):
        return X
    rows = read_rows(_in_fitted_order(X, estimator._names), estimator.categories_)
    if not hasattr(estimator, "n_features_in_"):
        return rows
    if estimator.categories_ is None:  # it was sparse, and a row's key depends on that
        rows = rows if sparse.issparse(rows.given) else Rows(sparse.csr_matrix(rows.features()))
    elif rows.table is None:
        raise ValueError(
            "X was a dense table at fit, and must be one now. Reshape your data to a row for each "
            "case: a single case is [row]."
        )
    validate_data(estimator, _header(rows), reset=False, skip_check_array=True)
    then, now = estimator._names, _names(rows)
    if then and now and then != now:
        raise ValueError(
            f"The columns are {quoted(now)}, but were {quoted(then)}. Feature names must be in "
            "the same order as they were in fit."
        )
    return rows if rows.table is None else _with_kinds_checked(estimator, rows, rows.table)


def _in_fitted_order(X: Any, names: list | None) -> Any:
    """A dict, or a list of them, as the DataFrame of `fit`. Keys have no order to be wrong in."""
    if isinstance(X, pd.Series) and names and set(X.index) == set(names):  # a DataFrame's row
        X = X.to_dict()
    is_dicts = isinstance(X, list | tuple) and len(X) and isinstance(X[0], Mapping)
    if not (names and (is_dicts or isinstance(X, Mapping))):
        return X
    table = pd.DataFrame(X) if is_dicts else read_rows(X).given
    return table[names] if set(table.columns) == set(names) else table


def _with_kinds_checked(estimator: BaseEstimator, rows: Rows, table: pd.DataFrame) -> Rows:
    given_fault = None
    for j, (then, now) in enumerate(zip(estimator._kinds, rows.kinds, strict=True)):
        name, known = table.columns[j], estimator.categories_[j]
        new = set() if known is None else set(table.iloc[:, j].cat.categories) - set(known)
        if then != "categories" and now not in (then, None) and (then or now == "text"):
            given_fault = (
                f"Column {name!r} held {then or 'only gaps'} at fit, but holds {now} now. Give it "
                "the same dtype, as with pd.read_csv(..., dtype=...)."
            )
            if known is None or new:  # otherwise it is 1 for "1", which the table reads the same
                raise ValueError(given_fault)
        if new and not is_category(pd.DataFrame(as_frame(rows.given)).iloc[:, j]):
            _check_spelling(name, new, known)
        if known is not None:
            _check_gaps(table.iloc[:, j], known, estimator._had_gaps[j])
    names = getattr(estimator, "feature_names_in_", table.columns)
    return replace(rows, table=table.set_axis(names, axis=1), given_fault=given_fault)


def _check_spelling(name: Any, new: set[str], known: list[str]) -> None:
    twins = {plain_spelling(text): text for text in known}
    for text in sorted(new):
        if twin := twins.get(plain_spelling(text)):
            raise ValueError(
                f"Column {name!r} has {text!r}, which differs from {twin!r} at fit only by case "
                'or spaces. Spell it the same, or use .astype("category") if it is another value.'
            )


def _check_gaps(column: pd.Series, known: list[str], had_gaps: bool) -> None:
    """A category must not turn into gaps, or the other way round."""
    then, now = READ_AS_GAPS & set(known), READ_AS_GAPS & set(column.cat.categories)
    is_lost = then and not now and column.hasnans and not had_gaps
    if is_lost or (had_gaps and now and not then):
        raise ValueError(
            f"Column {column.name!r} has {quoted(sorted(then | now))} on one side of fit and gaps "
            "on the other. pd.read_csv turns such text into gaps, unless keep_default_na=False."
        )


def _names(rows: Rows) -> list | None:
    """A DataFrame's column names, of any type. scikit-learn checks only those that are text."""
    return rows.given.columns.tolist() if isinstance(rows.given, pd.DataFrame) else None


def _header(rows: Rows) -> Any:
    return rows.given if rows.table is None else rows.table
