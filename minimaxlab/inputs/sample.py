"""Labelled rows, with their groups and weights if they have any."""

import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from minimaxlab import checks
from minimaxlab.checks import Array, Indices, quoted
from minimaxlab.inputs.labels import fit_labels
from minimaxlab.inputs.rows import Rows, read_rows
from minimaxlab.minimax.problem import count_table


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    rows: Rows
    classes: np.ndarray  #: the labels, sorted
    y: Indices  #: each row's class number
    groups: Indices | None = None  #: a number for each row, shared by rows that are not independent
    weights: Array | None = None
    memo: dict = field(default_factory=dict, init=False)  #: fits that several classifiers share

    def __len__(self) -> int:
        return len(self.y)

    @property
    def units(self) -> Indices:
        """What is independent: the groups, or else the rows."""
        return np.arange(len(self)) if self.groups is None else self.groups

    @property
    def unit_name(self) -> str:
        return "rows" if self.groups is None else "groups"

    @property
    def n_units(self) -> Indices:
        """How many rows or groups each class occurs in."""
        n_classes = len(self.classes)
        return np.bincount(pd.unique(self.units * n_classes + self.y) % n_classes)

    @property
    def shares(self) -> Array:
        """The class proportions."""
        totals = np.bincount(self.y, self.weights, len(self.classes))
        return totals / totals.sum()

    @property
    def share_of_class(self) -> Array:
        """Each row's share of its own class."""
        weights = np.ones(len(self)) if self.weights is None else self.weights
        return checks.shares_of_class(weights, self.y)

    @cached_property
    def sizes(self) -> Array:
        """How many independent rows each class is worth, were a group's rows all alike (Kish)."""
        cells, distinct = pd.factorize(self.units * len(self.classes) + self.y)
        squares = np.bincount(cells, self.share_of_class) ** 2
        totals = np.bincount(distinct % len(self.classes), squares, len(self.classes))
        return (1 / np.where(totals > 0, totals, np.inf)).round(6)

    def count(self, profiles: Indices, n_profiles: int, rows: Any = slice(None)) -> Array:
        """K x T: the weighted counts of these rows, by class and profile."""
        weights = None if self.weights is None else self.weights[rows]
        return count_table(self.y[rows], profiles[rows], len(self.classes), n_profiles, weights)

    def take(self, places: Indices) -> "Sample":
        groups, weights = (None if a is None else a[places] for a in (self.groups, self.weights))
        return Sample(self.rows.take(places), self.classes, self.y[places], groups, weights)


def read_sample(X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Sample:
    """Check what `fit` was given. Rows of weight 0 are left out."""
    if isinstance(X, Sample):
        return X
    rows = read_rows(X)
    sample = Sample(
        _with_leak_noted(rows, y), *fit_labels(y, len(rows)), _groups(groups, len(rows))
    )
    if groups is not None and (lone := sample.classes[sample.n_units < 2].tolist()):
        raise ValueError(
            f"Class {quoted(lone)} lies in a single group, so none of it can be held out. A group "
            "should be what is independent, such as a patient."
        )
    if sample_weight is None:
        return sample
    weights = read_weights(sample_weight, len(rows))
    if weightless := sample.classes[np.bincount(sample.y, weights) == 0].tolist():
        raise ValueError(f"sample_weight is zero for all of class {quoted(weightless)}.")
    return _with_counts_spread(replace(sample, weights=weights).take(np.flatnonzero(weights)))


def read_weights(sample_weight: Any, n_rows: int) -> Array:
    weights = checks.non_negative(sample_weight, "sample_weight", 1)
    if len(weights) != n_rows or not weights.any():
        raise ValueError(f"sample_weight needs a weight for each of {n_rows} rows, not all zero.")
    return weights


def warn_of_rare_classes(sample: Sample, stacklevel: int = 3) -> None:
    sizes, unit = sample.n_units, sample.unit_name
    if rare := sample.classes[sizes <= 2].tolist():
        warnings.warn(
            f"Class {quoted(rare)} has only one or two {unit}, so its risk is barely known. "
            "If it is a typing slip, correct it: a minimax rule weighs it like any other class.",
            stacklevel=stacklevel,
        )


def _with_counts_spread(sample: Sample) -> Sample:
    """A table of counts, with a row for each profile and class, as the cases that it counts.

    Holding out one of its rows would hold out a whole cell. Other weighted rows must stay whole,
    or a scorer would be tested on their copies.
    """
    counts, keys = np.asarray(sample.weights), pd.Index(sample.rows.keys)
    is_shared = keys.duplicated(keep=False)  # by several classes
    is_discrete = keys.nunique() <= 8 or counts[is_shared].sum() > counts.sum() / 2
    has_repeats = pd.MultiIndex.from_arrays([keys, sample.y]).has_duplicates
    if has_repeats or not is_discrete or (counts % 1).any() or sample.groups is not None:
        return sample
    copies = np.ceil(counts * min(1, 100_000 / counts.sum())).astype(int)
    return replace(sample, weights=counts / copies).take(np.arange(len(sample)).repeat(copies))


def _groups(groups: Any, n_rows: int) -> Indices | None:
    if groups is None:
        return None
    if np.shape(groups) != (n_rows,):
        raise ValueError(f"groups needs one value for each of the {n_rows} rows, as a column has.")
    numbers = pd.factorize(np.asarray(groups, dtype=object))[0]
    if n_missing := (numbers < 0).sum():
        raise ValueError(f"groups has {n_missing} gaps. Give a lone row a group of its own.")
    return numbers


def _with_leak_noted(rows: Rows, y: Any) -> Rows:
    name, names = getattr(y, "name", None), list(getattr(rows.table, "columns", []))
    is_named = isinstance(rows.given, pd.DataFrame) and isinstance(name, str) and name in names
    if is_named and rows.given[name].astype(object).equals(pd.Series(y).astype(object)):
        return replace(rows, table_fault=f"X holds the labels, in column {name!r}. Drop it.")
    return rows
