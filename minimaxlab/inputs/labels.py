"""Class labels."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from minimaxlab import checks
from minimaxlab.checks import Indices
from minimaxlab.inputs import misreads
from minimaxlab.inputs.misreads import quoted


def read_labels(y: Any, name: str = "y") -> np.ndarray:
    """`y` as a flat array of class labels, none missing and all of one kind."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    if isinstance(y, list | tuple | pd.Series | pd.Categorical) and np.ndim(y) == 1:
        y = np.array(y, dtype=object)  # so that a NaN or a number among text stays what it is
    column = pd.Series(column_or_1d(y, warn=True)).infer_objects()
    if n_missing := misreads.is_missing(column).sum():
        raise ValueError(f"{name} has {n_missing} missing labels (NaN or blank). Drop those rows.")
    distinct = column.unique().tolist()
    texts = [label for label in distinct if isinstance(label, str)]
    if 0 < len(texts) < len(distinct):
        raise ValueError(f"{name} mixes text and numbers: {quoted(distinct)}. Use one kind.")
    if marks := misreads.no_value_marks(texts):
        raise ValueError(f"{name} has missing labels, marked {quoted(marks)}. Drop those rows.")
    misreads.check_spelling(f"{name} has labels", texts)
    if column.dtype.kind == "f" and not (np.isfinite(column) & (column == column.round())).all():
        raise _continuous(name)
    labels = column.to_numpy()
    check_classification_targets(np.repeat(column.unique(), 3).tolist())
    return labels


def fit_labels(y: Any, n_rows: int) -> tuple[np.ndarray, Indices]:
    """The sorted classes of a training set, and each row's class number."""
    labels = read_labels(y)
    if len(labels) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but y has {len(labels)} labels.")
    numbers, classes = pd.factorize(labels, sort=True)
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {quoted(classes.tolist())}: two are needed.")
    if n_rows > 20 and len(classes) > n_rows / 2:
        raise _continuous("y")
    checks.table_size(len(classes), len(classes))
    return classes, numbers


def warn_of_rare_classes(classes: np.ndarray, y: Indices) -> None:
    if rare := classes[np.bincount(y) <= 2].tolist():
        warnings.warn(
            f"Class {quoted(rare)} has only one or two rows, so its risk is barely known. "
            "If it is a typing slip, correct it: a minimax rule weighs it like any other class.",
            stacklevel=3,
        )


def class_number(label: Any, classes: np.ndarray, name: str) -> int:
    known = classes.tolist()
    if label not in known:
        raise ValueError(f"{name} names {label!r}, but the classes are {quoted(known)}.")
    return known.index(label)


def _continuous(name: str) -> ValueError:
    return ValueError(
        f"Unknown label type: {name} looks continuous, or like an ID, not like class labels. "
        "Cut a measurement into classes first, for example with pd.cut."
    )
