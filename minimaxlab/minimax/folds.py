"""Cross-validation of rules on profiles: count each part of each split by profile."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from minimaxlab.checks import Array, Indices
from minimaxlab.inputs.sample import Sample
from minimaxlab.inputs.splits import Split
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Rule, count_table

# Learns profiles from the training rows. Gives what it fitted, each row's profile, and T.
Profiler = Callable[[Indices, Indices], tuple[Any, Indices, int]]


@dataclass(frozen=True, eq=False, repr=False)
class Fold:
    """One split, seen through profiles that were learned from its training rows alone."""

    training: Indices
    test: Indices
    discretizer: Any
    profiles: Indices  #: of every row
    training_counts: Array  #: K x T
    test_counts: Array  #: K x T
    loss: Array | None

    @cached_property
    def problem(self) -> DiscreteProblem:
        return DiscreteProblem.from_counts(self.training_counts, self.loss)

    @property
    def prior(self) -> Prior:
        return self.training_counts.sum(axis=1) / self.training_counts.sum()


def count_sample(
    sample: Sample, profiles: Indices, n_profiles: int, rows: Any = slice(None)
) -> Array:
    """K x T: the weighted counts of these rows."""
    weights = None if sample.weights is None else sample.weights[rows]
    return count_table(sample.y[rows], profiles[rows], len(sample.classes), n_profiles, weights)


def count_folds(
    sample: Sample, splits: Iterable[Split], profiler: Profiler, loss: Array | None = None
) -> Iterator[Fold]:
    for split in splits:
        discretizer, profiles, n_profiles = profiler(*split)
        training, test = (count_sample(sample, profiles, n_profiles, rows) for rows in split)
        yield Fold(*split, discretizer, profiles, training, test, loss)


def held_out_confusion(folds: Iterable[Fold], rules: Iterable[Rule]) -> Array:
    """K x K: how many held-out rows of class k their fold's rule is expected to call l."""
    return np.sum([fold.test_counts @ rule for fold, rule in zip(folds, rules, strict=True)], 0)
