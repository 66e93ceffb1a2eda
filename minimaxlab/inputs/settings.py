"""Priors, bounds, caps and losses that are given by label."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from minimaxlab import checks
from minimaxlab.checks import Array, quoted
from minimaxlab.inputs.labels import class_number
from minimaxlab.minimax.box import Box, box_for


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


def read_caps(alpha: Any, classes: np.ndarray) -> dict[int, float]:
    """{class number: cap} in class order, from {label: cap}. A number caps the first class."""
    if not isinstance(alpha, Mapping | pd.Series):
        return {0: checks.fraction(alpha, "alpha")}
    if len(alpha) == 0:
        raise ValueError("alpha names no class. Give {label: cap} for at least one.")
    caps = {
        class_number(label, classes, "alpha"): checks.fraction(cap, f"alpha[{label!r}]")
        for label, cap in alpha.items()
    }
    return dict(sorted(caps.items()))


def read_protected(protected: Any, classes: np.ndarray) -> int:
    """0 or 1: the place of the protected label among two sorted classes; the first by default."""
    if len(classes) != 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} classes "
            f"({quoted(classes.tolist())}): merge all but the protected one, as in y == label."
        )
    return 0 if protected is None else class_number(protected, classes, "protected")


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
        raise ValueError(f"{name} needs exactly one entry for class {quoted(wrong)}.")
