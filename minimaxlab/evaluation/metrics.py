"""Risks of any classifier's predictions. Lower is better for all of them."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from minimaxlab.checks import Array, quoted
from minimaxlab.inputs.labels import (
    check_spelling,
    class_number,
    is_category,
    read_box,
    read_labels,
    read_loss,
)
from minimaxlab.inputs.sample import read_weights
from minimaxlab.minimax.confidence import risk_bound
from minimaxlab.minimax.problem import Risks, confusion_risks, count_table


def conditional_risks(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    loss: Any = None,
    labels: Any = None,
    sample_weight: ArrayLike | None = None,
) -> Any:
    """Eq. (2): the mean loss within each true class, as an array in sorted label order.

    With `labels`, which lists the classes, it is a Series in that order, indexed by class. A class
    with no row in `y_true` gets NaN. `loss` is a K x K table in sorted label order, or a DataFrame
    labelled by class; the default is 0-1.

    Examples
    --------
    >>> conditional_risks(["ill", "ill", "well"], ["ill", "well", "well"])
    array([0.5, 0. ])
    >>> conditional_risks(["ill", "ill"], ["ill", "well"], labels=["well", "ill"]).to_dict()
    {'well': nan, 'ill': 0.5}
    """
    classes, risks = _risks_by_class(y_true, y_pred, loss, labels, sample_weight)
    if labels is None:
        return risks
    places = [class_number(label, classes, "labels") for label in labels]
    return pd.Series(risks[places], classes[places], name="risk")


def worst_case_risk(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    loss: Any = None,
    box: Any = None,
    labels: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The largest risk over the priors in `box`; with no box, the worst class's risk.

    For model selection, use `make_scorer(worst_case_risk, greater_is_better=False)`. A class
    with no row in `y_true` counts as risk 0, with a warning.

    Examples
    --------
    >>> worst_case_risk(["ill", "ill", "well"], ["ill", "well", "well"], box={"ill": (0, 0.3)})
    0.15
    """
    classes, risks = _risks_by_class(y_true, y_pred, loss, labels, sample_weight)
    _warn_of_absent(classes, risks)
    return read_box(box, classes).worst_risk(np.nan_to_num(risks))


def worst_case_bound(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    loss: Any = None,
    box: Any = None,
    delta: float = 0.05,
    labels: ArrayLike | None = None,
) -> float:
    """A number that the true `worst_case_risk` is below, on at least 1 - delta of test sets.

    The rows must be independent, and must have played no part in making or choosing the rule. A
    class with no row counts at its largest loss.

    Examples
    --------
    >>> y, said = ["ill"] * 50 + ["well"] * 200, ["well"] * 10 + ["ill"] * 60 + ["well"] * 180
    >>> worst_case_risk(y, said), round(worst_case_bound(y, said), 3)
    (0.2, 0.316)
    """
    classes, confusion = _confusion(y_true, y_pred, loss, labels, None)
    return risk_bound(confusion, read_loss(loss, classes), read_box(box, classes), delta)


def risk_spread(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    loss: Any = None,
    labels: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Psi of eq. (20): the largest class-conditional risk minus the smallest.

    Examples
    --------
    >>> risk_spread(["ill", "ill", "well"], ["ill", "well", "well"])
    0.5
    """
    classes, risks = _risks_by_class(y_true, y_pred, loss, labels, sample_weight)
    _warn_of_absent(classes, risks)
    return float(np.nanmax(risks) - np.nanmin(risks))


def _risks_by_class(
    y_true: Any, y_pred: Any, loss: Any, labels: Any, sample_weight: Any
) -> tuple[np.ndarray, Risks]:
    classes, confusion = _confusion(y_true, y_pred, loss, labels, sample_weight)
    return classes, confusion_risks(confusion, read_loss(loss, classes))


def _confusion(
    y_true: Any, y_pred: Any, loss: Any, labels: Any, sample_weight: Any
) -> tuple[np.ndarray, Array]:
    trusted = labels is not None or is_category(y_true)
    true, said = read_labels(y_true, "y_true", trusted), read_labels(y_pred, "y_pred", trusted)
    if len(true) != len(said) or len(true) == 0:
        raise ValueError(f"y_true has {len(true)} labels and y_pred {len(said)}: give one per row.")
    seen = [*pd.unique(true).tolist(), *pd.unique(said).tolist()]
    if labels is None and not set(pd.unique(said)) <= set(pd.unique(true)):
        check_spelling("y_true with y_pred", seen)
    named = loss.index.tolist() if isinstance(loss, pd.DataFrame) else seen
    classes = np.unique(
        read_labels(list(named if labels is None else labels), "The set of labels", True)
    )
    if (
        labels is not None
        and list(labels) != classes.tolist()
        and not isinstance(loss, pd.DataFrame | None)
    ):
        raise ValueError(
            "labels are not sorted, so the order of loss is in doubt. Give it as a DataFrame "
            "labelled by class, or sort both."
        )

    def numbers(values: np.ndarray, name: str) -> np.ndarray:
        codes, distinct = pd.factorize(values)
        return np.array([class_number(label, classes, name) for label in distinct.tolist()])[codes]

    size = len(classes)
    weights = None if sample_weight is None else read_weights(sample_weight, len(true))
    confusion = count_table(numbers(true, "y_true"), numbers(said, "y_pred"), size, size, weights)
    return classes, confusion


def _warn_of_absent(classes: np.ndarray, risks: Risks) -> None:
    if absent := classes[np.isnan(risks)].tolist():
        message = f"y_true has no row of class {quoted(absent)}, so its risk is left out."
        warnings.warn(message, stacklevel=3)
