"""Risks of any classifier's predictions. Lower is better for all of them."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from minimaxlab.checks import Array, Indices, quoted
from minimaxlab.inputs.labels import (
    check_spelling,
    class_number,
    is_category,
    read_box,
    read_labels,
    read_loss,
)
from minimaxlab.inputs.sample import read_weights
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.confidence import measured, risk_bound, worst_case_error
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


def worst_case(counts: Array, loss: Array, box: Box, delta: float) -> tuple[float, float, float]:
    """From a confusion table of independent rows: the worst risk, its standard error and bound."""
    rows = measured(counts, loss)
    risks, errors = np.nan_to_num([rows.risks, rows.errors])  # of an absent class
    bound = risk_bound(counts, loss, box, delta)
    return box.worst_risk(risks), worst_case_error(risks, errors, box), bound


def confidence(delta: float) -> str:
    return f"{100 * (1 - delta):.10g}%"


def numbered(
    y_true: Any, y_pred: Any, loss: Any, labels: Any, names: tuple[str, str] = ("y_true", "y_pred")
) -> tuple[np.ndarray, Indices, Indices]:
    """The sorted classes, and the class numbers of both columns, which errors call `names`."""
    trusted, (first, second) = labels is not None or is_category(y_true), names
    true, said = read_labels(y_true, first, trusted), read_labels(y_pred, second, trusted)
    if len(true) != len(said) or len(true) == 0:
        raise ValueError(
            f"{first} has {len(true)} labels and {second} {len(said)}: give one per row."
        )
    (true, present), (said, given) = pd.factorize(true), pd.factorize(said)
    seen = [*present.tolist(), *given.tolist()]
    if labels is None and not set(given) <= set(present):
        check_spelling(f"{first} with {second}", seen)
    named = loss.index.tolist() if isinstance(loss, pd.DataFrame) else seen
    classes = np.unique(
        read_labels(list(named if labels is None else labels), "The set of labels", True)
    )

    def numbers(distinct: np.ndarray, name: str) -> Indices:
        return np.array([class_number(label, classes, name) for label in distinct.tolist()])

    return classes, numbers(present, first)[true], numbers(given, second)[said]


def _risks_by_class(
    y_true: Any, y_pred: Any, loss: Any, labels: Any, sample_weight: Any
) -> tuple[np.ndarray, Risks]:
    classes, confusion = _confusion(y_true, y_pred, loss, labels, sample_weight)
    return classes, confusion_risks(confusion, read_loss(loss, classes))


def _confusion(
    y_true: Any, y_pred: Any, loss: Any, labels: Any, sample_weight: Any
) -> tuple[np.ndarray, Array]:
    classes, true, said = numbered(y_true, y_pred, loss, labels)
    if (
        labels is not None
        and list(labels) != classes.tolist()
        and not isinstance(loss, pd.DataFrame | None)
    ):
        raise ValueError(
            "labels are not sorted, so the order of loss is in doubt. Give it as a DataFrame "
            "labelled by class, or sort both."
        )
    size = len(classes)
    weights = None if sample_weight is None else read_weights(sample_weight, len(true))
    return classes, count_table(true, said, size, size, weights)


def _warn_of_absent(classes: np.ndarray, risks: Risks) -> None:
    if absent := classes[np.isnan(risks)].tolist():
        message = f"y_true has no row of class {quoted(absent)}, so its risk is left out."
        warnings.warn(message, stacklevel=3)
