"""True labels, and what each of a few named rules said about the same rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from minimaxlab.checks import Array, Indices
from minimaxlab.inputs.labels import class_number, fit_labels, read_labels
from minimaxlab.minimax.problem import count_table

MAX_RULES = 4  # more do not fit in one picture


@dataclass(frozen=True, eq=False)
class Predictions:
    """Labels as class numbers, in the sorted order of `classes`."""

    classes: np.ndarray
    true: Indices
    said: dict[str, Indices]

    @property
    def prior(self) -> Array:
        return np.bincount(self.true) / len(self.true)

    def confusions(self, rows: Any = slice(None)) -> Array:
        """Rules x K x K: how many of these rows are of class k and were called l."""
        size = len(self.classes)
        return np.array(
            [count_table(self.true[rows], said[rows], size, size) for said in self.said.values()]
        )


def read_predictions(y: Any, said: Any) -> Predictions:
    """From true labels and {a rule's name: its predicted labels}."""
    classes, true = fit_labels(y, len(read_labels(y)))
    if not isinstance(said, Mapping | pd.DataFrame) or not 1 <= len(said.keys()) <= MAX_RULES:
        raise ValueError(f"Give 1 to {MAX_RULES} rules, as {{name: predicted labels}}.")
    numbers = {}
    for name, labels in said.items():
        codes, distinct = pd.factorize(read_labels(labels, f"Rule {name!r}"))
        if len(codes) != len(true):
            raise ValueError(f"Rule {name!r} has {len(codes)} labels, but y has {len(true)}.")
        known = [class_number(label, classes, f"Rule {name!r}") for label in distinct.tolist()]
        numbers[str(name)] = np.array(known)[codes]
    return Predictions(classes, true, numbers)
