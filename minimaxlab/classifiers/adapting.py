"""What a fitted classifier keeps of its training rows, to read the prior of new ones."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from minimaxlab.checks import Array, Indices, InfeasibleError, quoted
from minimaxlab.classifiers.rules import held_out_rows
from minimaxlab.classifiers.splits import ENOUGH_ROWS, N_FOLDS, stratified_splits
from minimaxlab.classifiers.watching import LEVEL, WAVE_SPREAD, Watch, table_of
from minimaxlab.inputs.rows import Keys, Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.cautious import HeldOut
from minimaxlab.minimax.mixtures import adjusted_count, alike_pairs
from minimaxlab.minimax.prior_shift import PriorEstimate, em_prior

LEAST_ROWS = 5  # for each class
HARMLESS = 0.02  # the most by which a change may move an estimated share, and only widen its box
UNEXPLAINED = "No prior explains the new rows"


class Adapter:
    """Held-out likelihoods, and a watch on the columns if the rows are a table."""

    rows: HeldOut
    columns: Watch | None = None
    group_size: float = 1  #: of a training row's group, on average
    repeats: float = 1  #: the chance that two training rows of a class are equal, at most

    def estimate(self, fitted: Any, rows: Rows, classes: np.ndarray, delta: float) -> PriorEstimate:
        """EM's estimate, in a box from the adjusted count of the posteriors near it."""
        n, _ = self._worth(rows)
        self._require_enough(len(rows), n, classes)
        each = self.each_fold(fitted, rows)  # the held-out rows were scored by single folds too
        prior = self._likeliest(each)
        count = adjusted_count(self.rows, prior)
        box = count.limits(counts := count(each), n, delta)

        highest = count.limits(counts, n, LEVEL).upper  # where the count is negative, its noise
        below_zero = (-counts.mean(axis=(0, 1)) - highest).max(initial=0, where=highest < 1)
        some = np.random.default_rng(0).permutation(len(rows))[:ENOUGH_ROWS]
        one = np.arange(len(some)) % len(each), some  # a fold for each row
        doubt = self._doubt(rows.take(some), each[one], counts[one], count.spread, below_zero)
        box = Box((box.lower - doubt).clip(min=0), (box.upper + doubt).clip(max=1))
        return PriorEstimate(box.project(prior), box)

    def each_fold(self, discretizer: Any, rows: Rows) -> Array:
        """Folds x n x K likelihoods, which sum to 1 in each row."""
        raise NotImplementedError

    def _likeliest(self, each: Array) -> Array:
        return em_prior(each.mean(axis=0).T, np.ones(each.shape[1]), 1)

    @property
    def _unflattered(self) -> HeldOut:
        """The held-out rows, with likelihoods that their own labels had no say in."""
        return self.rows

    def _remember(self, sample: Sample, rows: HeldOut, places: Indices) -> None:
        self.group_size = np.bincount(sample.units)[sample.units].mean()
        self.repeats = pd.Series(sample.rows.keys[places]).groupby(rows.y).agg(_equal_pairs).max()
        # The means of a tiny class would give its rows away, and its share cannot be estimated.
        table = table_of(sample.rows.take(places))
        if table is not None and np.bincount(rows.y).min() >= LEAST_ROWS:
            self.columns = Watch(table, rows)

    def _require_enough(self, n: int, worth: float, classes: np.ndarray) -> None:
        if n < (least := LEAST_ROWS * len(classes)) or worth < least / 2:
            fewer = f", which with copies and groups count as {worth:.0f}" * (n >= least)
            raise InfeasibleError(
                f"Too few new rows to estimate {len(classes)} shares: there are {n:,}{fewer}, and "
                f"it takes at least {least}. Until then, use the classifier as it is."
            )
        if len(pairs := alike_pairs(self._unflattered)):
            raise InfeasibleError(
                f"The classifier cannot tell {quoted(classes[pairs[0]].tolist())} apart on its "
                "held-out rows, so it cannot estimate their shares. Merge them, or give it more "
                "labelled rows or better measurements."
            )

    def _worth(self, rows: Rows) -> tuple[float, float]:
        """How many independent rows these are; and how many at the least, lest a test cry wolf.

        They are taken to come in groups as at fit. If they repeat far more than any class did, as
        a resampled test set does, copies count once.
        """
        n, by_chance = len(rows) / self.group_size, self.repeats * (2 + 20 / len(rows))
        if (copies := _equal_pairs(rows.keys) - by_chance) <= 0:
            return n, n
        return min(n, len(pd.unique(rows.keys))), min(n, 1 / (1 / len(rows) + copies))

    def _doubt(
        self, rows: Rows, scores: Array, counts: Array, spread: float, least: float
    ) -> float:
        """How far a change within the classes could have moved a share. Much is refused."""
        n, of_scores = self._worth(rows)[1], Watch(pd.DataFrame(self.rows.likelihoods), self.rows)
        by_scores = spread * of_scores.moves(pd.DataFrame(scores), counts, n).max() / WAVE_SPREAD
        watch, table = self.columns, table_of(rows)
        by_columns = spread * watch.reach(table, counts, n) if watch else 0
        if (doubt := max(least, by_scores, by_columns)) <= HARMLESS:
            return doubt
        if watch and by_columns:
            raise InfeasibleError(
                f"{UNEXPLAINED}: column {quoted(watch.culprits(table, counts, n))} moved, as no "
                "change in the class shares could explain. Check the units and the coding. If "
                "they are right, the classes themselves have changed, and that needs new labels."
            )
        raise InfeasibleError(
            f"{UNEXPLAINED}: no mixture of the classes has such scores. If these are its training "
            "rows, that is why: it is too sure of rows that it was fitted to, so give it new ones. "
            "If not, the classes or the measurements have changed, and that needs new labels."
        )


class PriorFromScores(Adapter):
    def __init__(self, logs: Array, sample: Sample, seed: int, strays: Array) -> None:
        rows, places = held_out_rows(logs, sample, seed, strays, ENOUGH_ROWS)
        self.rows = replace(rows, likelihoods=rows.likelihoods.astype(np.float32))
        self._remember(sample, rows, places)

    def each_fold(self, discretizer: Any, rows: Rows) -> Array:
        return np.exp(list(discretizer.cross_fitted_.each_fold(rows)))


class PriorFromProfiles(Adapter):
    """Each fold's table puts each profile in one of 2K cells: the class that is likeliest at equal
    priors, and whether it is surer of it than usual. The held-out rows fill those cells."""

    def __init__(self, profiles: Indices, n_profiles: int, sample: Sample, seed: int) -> None:
        K, self.cells, held_out = len(sample.classes), [], 2 * sample.y
        for training, test in stratified_splits(sample.y, N_FOLDS, seed, sample.groups):
            counts = sample.count(profiles, n_profiles + 1, training)  # the last is unseen
            shares = counts / counts.sum(axis=1, keepdims=True)
            chances = ((shares + 1e-12) / (shares + 1e-12).sum(axis=0)).T
            is_sure = chances.max(axis=1) > shares.mean(axis=0) @ chances.max(axis=1) + 1e-6
            self.cells.append(2 * chances.argmax(axis=1) + is_sure)
            held_out[test] = self.cells[-1][profiles[test]]
        table = sample.count(held_out, 2 * K)
        self.table = table / table.sum(axis=1, keepdims=True) * sample.sizes[:, None]
        logs = np.log(self._likelihoods)[held_out]
        self._remember(sample, *held_out_rows(logs, sample, seed, np.zeros(K), ENOUGH_ROWS))

    @property
    def rows(self) -> HeldOut:  # type: ignore[override]
        return self._rows_with(self._likelihoods)

    def each_fold(self, discretizer: Any, rows: Rows) -> Array:
        return self._likelihoods[np.array(self.cells)[:, discretizer.scores(rows)]]

    def _likeliest(self, each: Array) -> Array:
        """A mean of cells is no cell, so each fold's counts for a part of a row."""
        return em_prior(np.vstack(list(each)).T, np.full(each[..., 0].size, 1 / len(each)), 1)

    @property
    def _unflattered(self) -> HeldOut:
        return self._rows_with(np.eye(len(self.table)).repeat(2, axis=0))

    @property
    def _likelihoods(self) -> Array:
        shares = self.table.T / self.table.sum(axis=1) + 0.5 / self.table.sum()
        return shares / shares.sum(axis=1, keepdims=True)

    def _rows_with(self, likelihoods: Array) -> HeldOut:
        (y, cell), sizes = np.nonzero(self.table), self.table.sum(axis=1)
        return HeldOut(likelihoods[cell], y, self.table[y, cell] / sizes[y], sizes)


def _equal_pairs(keys: Keys) -> float:
    """The chance that two of these rows are equal."""
    counts = pd.Series(keys).value_counts().to_numpy()
    return counts @ (counts - 1) / max(len(keys) * (len(keys) - 1), 1)
