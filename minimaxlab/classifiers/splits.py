"""Ways to part the rows that respect their classes and their groups."""

import numpy as np
import pandas as pd
from sklearn.model_selection import PredefinedSplit

from minimaxlab.checks import Indices, InfeasibleError
from minimaxlab.inputs.sample import Sample

Split = tuple[Indices, Indices]  # the training rows, and the held-out rows
N_FOLDS = 5  # of every cross-validation inside a fit
ENOUGH_ROWS = 20_000  # to place cells, weigh scores or grow a tree: it keeps a fit linear


def stratified_splits(
    y: Indices, n_folds: int, seed: int, groups: Indices | None = None
) -> list[Split]:
    """Each class is shuffled, and dealt in turn to the folds. A group goes with its rarest class.

    Unlike `StratifiedGroupKFold`, this takes classes of any size, and is quick with many groups.
    Every training part has every class: the only row or group of a class is never held out.
    """
    unit = np.arange(len(y)) if groups is None else pd.factorize(groups)[0]
    kind = np.zeros(unit.max() + 1, int)
    for k in np.argsort(-np.bincount(y)):
        kind[unit[y == k]] = k
    order = np.lexsort((np.random.default_rng(seed).random(len(kind)), kind))
    order = order[np.bincount(kind)[kind[order]] > 1]
    fold = np.full(len(kind), -1)
    fold[order] = np.arange(len(order)) % n_folds
    for k in np.unique(y):
        if np.ptp(fold[unit[y == k]]) == 0:
            fold[unit[y == k][0]] = -1
    return list(PredefinedSplit(fold[unit]).split())


def hold_out(
    sample: Sample, parts: dict[int, slice], rng: np.random.Generator
) -> dict[int, Indices]:
    """For each class number, that slice of its shuffled rows: independent ones, one to a group."""
    units = sample.units
    rows = {k: one_for_each_unit(np.flatnonzero(sample.y == k), units, rng) for k in parts}
    if sample.groups is None:
        return {k: rows[k][part] for k, part in parts.items()}
    turn = rng.permutation(units.max() + 1)[units]  # one for all classes, so few groups are taken
    return {k: rows[k][np.argsort(turn[rows[k]])][: len(rows[k][parts[k]])] for k in parts}


def apart_from(sample: Sample, *held_out: Indices) -> Indices:
    """The rows that share no group with any of these."""
    return np.flatnonzero(~np.isin(sample.units, sample.units[np.concatenate(held_out)]))


def training_part(sample: Sample, held_out: dict[int, Indices]) -> Sample:
    """All that a scorer may see."""
    training = sample.take(apart_from(sample, *held_out.values()))
    if len(np.unique(training.y)) < len(sample.classes):
        raise InfeasibleError(
            f"The {sample.unit_name} left to train on lack a class. Collect more."
        )
    return training


def one_for_each_unit(places: Indices, units: Indices, rng: np.random.Generator) -> Indices:
    """One of `places` from each unit that has any, drawn at random, with the units shuffled."""
    places = rng.permutation(places)
    chosen = places[~pd.Index(units[places]).duplicated()]
    # So far large units tend to come first, which would bias any part cut from the front.
    return chosen if len(chosen) == len(places) else rng.permutation(chosen)


def enough_rows(y: Indices, seed: int, size: int = ENOUGH_ROWS) -> Indices:
    """A sample of about this size that thins out large classes and keeps rare ones whole."""
    rng, limit = np.random.default_rng(seed), max(size // (y.max() + 1), 500)
    rows = [rng.permutation(np.flatnonzero(y == k))[:limit] for k in range(y.max() + 1)]
    return np.sort(np.concatenate(rows))
