"""Class labels, and the priors, boxes and losses that are given by label."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from minimaxlab import checks
from minimaxlab.checks import Array, Indices
from minimaxlab.inputs import misreads
from minimaxlab.inputs.misreads import listed
from minimaxlab.minimax.box import Box, box_for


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
        raise ValueError(f"{name} mixes text and numbers: {listed(distinct)}. Use one kind.")
    if marks := misreads.no_value_marks(texts):
        raise ValueError(f"{name} has missing labels, marked {listed(marks)}. Drop those rows.")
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
        raise ValueError(f"y has only one class, {listed(classes.tolist())}: two are needed.")
    if n_rows > 20 and len(classes) > n_rows / 2:
        raise _continuous("y")
    checks.table_size(len(classes), len(classes))
    return classes, numbers


def warn_of_rare_classes(classes: np.ndarray, y: Indices) -> None:
    if rare := classes[np.bincount(y) <= 2].tolist():
        warnings.warn(
            f"Class {listed(rare)} has only one or two rows, so its risk is barely known. "
            "If it is a typing slip, correct it: a minimax rule weighs it like any other class.",
            stacklevel=3,
        )


def class_number(label: Any, classes: np.ndarray, name: str) -> int:
    known = classes.tolist()
    if label not in known:
        raise ValueError(f"{name} names {label!r}, but the classes are {listed(known)}.")
    return known.index(label)


def read_prior(prior: Any, classes: np.ndarray) -> Array:
    """A prior in class order, from a list in that order or from {label: proportion}."""
    if isinstance(prior, Mapping | pd.Series):
        _check_all_named(list(prior.keys()), classes, "prior")
        prior = [dict(prior)[label] for label in classes.tolist()]
    prior = checks.numbers(prior, "prior", 1)
    if len(prior) == len(classes):
        checks.proportions(prior, "prior", classes.tolist())
    return checks.distributions(prior, "prior", len(classes))


def read_box(box: Any, classes: np.ndarray) -> Box:
    """A Box, from one in class order or from {label: (low, high)}; other classes are free."""
    if not isinstance(box, Mapping):
        return box_for(len(classes), box)
    lower, upper = np.zeros(len(classes)), np.ones(len(classes))
    for label, pair in box.items():
        k, bounds = class_number(label, classes, "box"), checks.proportions(pair, f"box[{label!r}]")
        if bounds.shape != (2,) or bounds[0] > bounds[1]:
            raise ValueError(f"box[{label!r}] is {pair!r}: give (low, high), with low <= high.")
        lower[k], upper[k] = bounds
    return Box(lower, upper)


def read_loss(loss: Any, classes: np.ndarray) -> Array:
    """A loss in class order, from a table in that order or a DataFrame labelled by class."""
    if isinstance(loss, pd.DataFrame):
        _check_all_named(loss.index.tolist(), classes, "The index of loss")
        _check_all_named(loss.columns.tolist(), classes, "The header of loss")
        known = classes.tolist()
        rows, columns = ([axis.tolist().index(label) for label in known] for axis in loss.axes)
        loss = loss.iloc[rows, columns].apply(pd.to_numeric, errors="coerce").to_numpy(float)
        checks.refuse(~(loss >= 0), loss, "loss", "it must be a number, 0 or more", known)
    return checks.loss_matrix(loss, len(classes))


def _check_all_named(labels: list, classes: np.ndarray, name: str) -> None:
    named = [class_number(label, classes, name) for label in labels]
    if wrong := [label for k, label in enumerate(classes.tolist()) if named.count(k) != 1]:
        raise ValueError(f"{name} needs exactly one entry for class {listed(wrong)}.")


def _continuous(name: str) -> ValueError:
    return ValueError(
        f"Unknown label type: {name} looks continuous, or like an ID, not like class labels. "
        "Cut a measurement into classes first, for example with pd.cut."
    )
