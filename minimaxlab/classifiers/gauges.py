"""What a fitted classifier keeps of its training rows, to read the prior of new ones.

Each row falls in one of 2K cells: the class that is likeliest at equal priors, and whether it is
more or less sure of it than usual. A gauge knows how each class's held-out rows fill those cells.
"""

from itertools import combinations
from typing import Any

import numpy as np

from minimaxlab.checks import Array, Indices, InfeasibleError, quoted, shares_of_class
from minimaxlab.classifiers.splits import N_FOLDS, enough_rows, stratified_splits
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.limits import binomial_limits
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.prior_shift import PriorEstimate, em_prior, prior_box
from minimaxlab.minimax.problem import count_table

LEAST_ROWS = 5  # new ones, for each class


class ScoreGauge:
    """For a rule from scores. It reads each row's likelihoods, scaled to sum to 1."""

    def __init__(self, likelihoods: Array, sample: Sample, seed: int) -> None:
        rows = enough_rows(sample.y, seed)
        self.likelihoods, self.y = likelihoods[rows].astype(np.float32), sample.y[rows]
        self.shares = shares_of_class(sample.share_of_class[rows], self.y)
        self.sizes, K = np.minimum(sample.sizes, np.bincount(self.y)), len(sample.classes)
        self.usual = self.shares @ self.likelihoods.max(axis=1) / K
        cells = _cells(likelihoods[rows], self.usual)
        self.table = count_table(self.y, cells, K, 2 * K, self.shares) * self.sizes[:, None]

    def estimate(self, models: Any, rows: Rows, classes: np.ndarray, delta: float) -> PriorEstimate:
        """The table is that of the folds' single models, so each of those fills the cells."""
        each, size = np.exp(list(models.each_fold(rows))), 2 * len(classes)
        new = np.mean([np.bincount(_cells(one, self.usual), minlength=size) for one in each], 0)
        box, likelihoods = _box(self.table, new, classes, delta), each.mean(axis=0)
        return PriorEstimate(box.project(em_prior(likelihoods.T, [1] * len(likelihoods), 1)), box)


class TableGauge:
    """For a rule from a table. It reads profiles, and each fold's table puts those in cells."""

    def __init__(self, profiles: Indices, n_profiles: int, sample: Sample, seed: int) -> None:
        K, self.cells = len(sample.classes), []
        table = np.zeros((K, 2 * K))
        for training, test in stratified_splits(sample.y, N_FOLDS, seed, sample.groups):
            counts = sample.count(profiles, n_profiles + 1, training)  # the last is unseen
            shares = counts / counts.sum(axis=1, keepdims=True)
            chances = ((shares + 1e-12) / (shares + 1e-12).sum(axis=0)).T
            self.cells.append(_cells(chances, shares.mean(axis=0) @ chances.max(axis=1)))
            table += sample.count(self.cells[-1][profiles], 2 * K, test)
        totals = table.sum(axis=1, keepdims=True)
        self.table = table / np.where(totals > 0, totals, 1) * sample.sizes[:, None]

    def estimate(
        self, discretizer: Any, rows: Rows, classes: np.ndarray, delta: float
    ) -> PriorEstimate:
        profiles = discretizer.scores(rows)
        by_fold = [np.bincount(cells[profiles], minlength=2 * len(classes)) for cells in self.cells]
        new = np.mean(by_fold or [np.full(2 * len(classes), len(profiles))], axis=0)
        box, shares = _box(self.table, new, classes, delta), self.table.T / self.table.sum(axis=1)
        return PriorEstimate(box.project(em_prior(shares.T, new, 1)), box)


def _cells(chances: Array, usual: float) -> Indices:
    return 2 * chances.argmax(axis=1) + (chances.max(axis=1) > usual + 1e-6)


def _box(table: Array, new: Array, classes: np.ndarray, delta: float) -> Box:
    """From the K likeliest classes, which gives the narrowest. The 2K cells test the fit."""
    K, sizes = len(classes), table.sum(axis=1, keepdims=True)
    if (n := round(new.sum())) < LEAST_ROWS * K:
        raise InfeasibleError(
            f"Too few new rows to estimate {K} shares: there are {n}, and it takes at least "
            f"{LEAST_ROWS * K}. Until then, use the classifier as it is."
        )
    coarse = table.reshape(K, K, 2).sum(axis=2)
    _require_apart(np.c_[coarse, table], sizes, classes)
    prior_box(table, new, 0.001)
    return prior_box(coarse, new.reshape(K, 2).sum(axis=1), delta)


def _require_apart(counts: Array, sizes: Array, classes: np.ndarray) -> None:
    lower, upper = binomial_limits(counts, sizes, 0.05 / counts.shape[1])
    for j, k in combinations(range(len(classes)), 2):
        if ((lower[j] <= upper[k]) & (lower[k] <= upper[j])).all():
            raise InfeasibleError(
                f"The classifier cannot tell {quoted(classes[[j, k]].tolist())} apart on its "
                "held-out rows, so it cannot estimate their shares. Merge them, or give it more "
                "labelled rows or better measurements."
            )
