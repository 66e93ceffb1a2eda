"""What a fitted classifier keeps of its training rows, to read the prior of new ones.

Each row falls in one of 2K cells: the class that is likeliest at equal priors, and whether it is
more or less sure of it than usual. The folds show how each class fills those cells.
"""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from minimaxlab.checks import Array, Indices, InfeasibleError, quoted
from minimaxlab.classifiers.rules import Goal, Solved, from_scores, held_out_rows, table_rule
from minimaxlab.classifiers.splits import ENOUGH_ROWS, N_FOLDS, stratified_splits
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.confidence import binomial_limits
from minimaxlab.minimax.prior_shift import PriorEstimate, em_prior, prior_box
from minimaxlab.minimax.problem import DiscreteProblem, Prior, count_table

LEAST_ROWS = 5  # new ones, for each class


class PriorFromScores:
    """It keeps held-out likelihoods, which sum to 1 in each row."""

    def __init__(self, logs: Array, sample: Sample, seed: int, strays: Array) -> None:
        rows, K = held_out_rows(logs, sample, seed, strays, ENOUGH_ROWS), len(sample.classes)
        self.rows = replace(rows, likelihoods=rows.likelihoods.astype(np.float32))
        self.usual = rows.weights @ rows.likelihoods.max(axis=1) / K
        cells = _cells(rows.likelihoods, self.usual)
        self.table = count_table(rows.y, cells, K, 2 * K, rows.weights) * rows.sizes[:, None]

    def bayes(self, prior: Prior, problem: DiscreteProblem) -> Solved:
        box = Box(prior, prior)
        return from_scores(self.rows, box, prior, Goal(problem.loss, prior, box))

    def estimate(self, models: Any, rows: Rows, classes: np.ndarray, delta: float) -> PriorEstimate:
        """The table is that of the folds' single models, so each of those fills the cells."""
        each, size = np.exp(list(models.each_fold(rows))), 2 * len(classes)
        new = np.mean([np.bincount(_cells(one, self.usual), minlength=size) for one in each], 0)
        box, likelihoods = _box(self.table, new, classes, delta), each.mean(axis=0)
        return PriorEstimate(box.project(em_prior(likelihoods.T, [1] * len(likelihoods), 1)), box)


class PriorFromProfiles:
    """It keeps the cell in which each fold's table puts each profile."""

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

    def bayes(self, prior: Prior, problem: DiscreteProblem) -> Solved:
        box, rule = Box(prior, prior), problem.bayes_rule(prior)
        return Solved(table_rule(problem, box, prior, rule), problem, box, prior, rule, None)

    def estimate(self, fitted: Any, rows: Rows, classes: np.ndarray, delta: float) -> PriorEstimate:
        profiles = fitted.scores(rows)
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
    prior_box(table, new, 0.001)  # it refuses rows that no prior explains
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
