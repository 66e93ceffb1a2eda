"""Risks of any classifier's predictions. Lower is better for all of them."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from minimaxlab.inputs.labels import class_number, read_labels
from minimaxlab.inputs.misreads import check_spelling, quoted
from minimaxlab.inputs.settings import read_loss
from minimaxlab.minimax.distrust import read_box
from minimaxlab.minimax.problem import Risks, confusion_risks, count_table


def conditional_risks(
    y_true: ArrayLike, y_pred: ArrayLike, *, loss: Any = None, labels: ArrayLike | None = None
) -> Risks:
    """Eq. (2): the mean loss within each true class, in sorted label order.

    A class with no row in `y_true` gets NaN. `loss` is a K x K table in sorted label order, or a
    DataFrame labelled by class; the default is 0-1. `labels` lists the classes, for samples that
    may lack one.

    Examples
    --------
    >>> conditional_risks(["ill", "ill", "well"], ["ill", "well", "well"])
    array([0.5, 0. ])
    """
    return _risks_by_class(y_true, y_pred, loss, labels)[1]


def worst_case_risk(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    loss: Any = None,
    box: Any = None,
    labels: ArrayLike | None = None,
) -> float:
    """The largest risk over the priors in `box`; with no box, the worst class's risk.

    For model selection, use `make_scorer(worst_case_risk, greater_is_better=False)`. A class
    with no row in `y_true` counts as risk 0, with a warning.

    Examples
    --------
    >>> worst_case_risk(["ill", "ill", "well"], ["ill", "well", "well"], box={"ill": (0, 0.3)})
    0.15
    """
    classes, risks = _risks_by_class(y_true, y_pred, loss, labels)
    _warn_of_absent(classes, risks)
    return read_box(box, classes).worst_risk(np.nan_to_num(risks))


def risk_spread(
    y_true: ArrayLike, y_pred: ArrayLike, *, loss: Any = None, labels: ArrayLike | None = None
) -> float:
    """Psi of eq. (20): the largest class-conditional risk minus the smallest.

    Examples
    --------
    >>> risk_spread(["ill", "ill", "well"], ["ill", "well", "well"])
    0.5
    """
    classes, risks = _risks_by_class(y_true, y_pred, loss, labels)
    _warn_of_absent(classes, risks)
    return float(np.nanmax(risks) - np.nanmin(risks))


def _risks_by_class(y_true: Any, y_pred: Any, loss: Any, labels: Any) -> tuple[np.ndarray, Risks]:
    true, said = read_labels(y_true, "y_true"), read_labels(y_pred, "y_pred")
    if len(true) != len(said) or len(true) == 0:
        raise ValueError(f"y_true has {len(true)} labels and y_pred {len(said)}: give one per row.")
    seen = [*pd.unique(true).tolist(), *pd.unique(said).tolist()]
    check_spelling("y_true and y_pred have labels", set(seen))
    if labels is None:
        labels = loss.index.tolist() if isinstance(loss, pd.DataFrame) else seen
    classes = np.unique(read_labels(list(labels), "The set of labels"))

    def numbers(values: np.ndarray, name: str) -> np.ndarray:
        codes, distinct = pd.factorize(values)
        return np.array([class_number(label, classes, name) for label in distinct.tolist()])[codes]

    size = len(classes)
    confusion = count_table(numbers(true, "y_true"), numbers(said, "y_pred"), size, size)
    return classes, confusion_risks(confusion, read_loss(loss, classes))


def _warn_of_absent(classes: np.ndarray, risks: Risks) -> None:
    if absent := classes[np.isnan(risks)].tolist():
        message = f"y_true has no row of class {quoted(absent)}, so its risk is left out."
        warnings.warn(message, stacklevel=3)
