"""Cross-validation of rules on profiles: split the rows, and count each part by profile."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.model_selection import PredefinedSplit

from minimaxlab.checks import Array, Indices
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Rule, count_table

Split = tuple[Indices, Indices]  # the training rows, and the held-out rows
# Learns profiles from the training rows. Gives what it fitted, each row's profile, and T.
Profiler = Callable[[Indices, Indices], tuple[Any, Indices, int]]


@dataclass(frozen=True, eq=False, repr=False)
class Fold:
    """One split, seen through profiles that were learned from its training rows alone."""

    training: Indices
    test: Indices
    discretizer: Any
    profiles: Indices  #: of every row
    training_counts: Indices  #: K x T
    test_counts: Indices  #: K x T
    loss: Array | None

    @cached_property
    def problem(self) -> DiscreteProblem:
        return DiscreteProblem.from_counts(self.training_counts, self.loss)

    @property
    def prior(self) -> Prior:
        return self.training_counts.sum(axis=1) / len(self.training)


def stratified_splits(y: Indices, n_folds: int, seed: int) -> list[Split]:
    """Each class is shuffled, and dealt in turn to the folds.

    Unlike `StratifiedKFold`, this takes classes of any size. The only row of a class is never
    held out, so every training part has every class.
    """
    order = np.lexsort((np.random.default_rng(seed).random(len(y)), y))
    order = order[np.bincount(y)[y[order]] > 1]
    fold = np.full(len(y), -1)
    fold[order] = np.arange(len(order)) % n_folds
    return list(PredefinedSplit(fold).split())


def count_folds(
    y: Indices, splits: Iterable[Split], profiler: Profiler, loss: Array | None = None
) -> Iterator[Fold]:
    for split in splits:
        discretizer, profiles, n_profiles = profiler(*split)
        training, test = (count_table(y[i], profiles[i], y.max() + 1, n_profiles) for i in split)
        yield Fold(*split, discretizer, profiles, training, test, loss)


def held_out_confusion(folds: Iterable[Fold], rules: Iterable[Rule]) -> Array:
    """K x K: how many held-out rows of class k their fold's rule is expected to call l."""
    return np.sum([fold.test_counts @ rule for fold, rule in zip(folds, rules, strict=True)], 0)
