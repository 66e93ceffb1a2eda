"""What a fitted classifier keeps of its training rows, to read the prior of new ones."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from minimaxlab.checks import Array, Indices, InfeasibleError, quoted, shares_of_class
from minimaxlab.classifiers.rules import (
    Goal,
    Solved,
    expected,
    from_scores,
    held_out_rows,
    table_rule,
)
from minimaxlab.classifiers.splits import ENOUGH_ROWS, N_FOLDS, enough_rows, stratified_splits
from minimaxlab.classifiers.watching import LEVEL, Watch
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.cautious import HeldOut
from minimaxlab.minimax.mixtures import moments, share_limits
from minimaxlab.minimax.prior_shift import PriorEstimate, em_prior
from minimaxlab.minimax.problem import DiscreteProblem, Prior

LEAST_ROWS = 5  # new ones, for each class
MOST_COLUMNS = 300  # of a table that is watched
HARMLESS = 0.02  # the most by which a change may move an estimated share, and only widen its box
APART = 3  # standard errors between two classes whose shares can be estimated


class Adapter:
    """Held-out likelihoods, and a watch on the columns if the rows are a table."""

    rows: HeldOut
    columns: Watch | None = None
    group_size, repeats = 1.0, 1.0  # of a row's group; the chance that two of a class are equal

    def estimate(self, fitted: Any, rows: Rows, classes: np.ndarray, delta: float) -> PriorEstimate:
        """EM's estimate, and limits from the adjusted count of the posteriors there."""
        K, known, n = len(classes), self.rows, self._independent(rows)
        if len(rows) < LEAST_ROWS * K:
            raise InfeasibleError(
                f"Too few new rows to estimate {K} shares: there are {len(rows)}, and it takes at "
                f"least {LEAST_ROWS * K}. Until then, use the classifier as it is."
            )
        _require_apart(known, classes)
        each = self.each_fold(fitted, rows)  # the held-out rows were scored by single folds too
        prior = em_prior(each.mean(axis=0).T, np.ones(len(rows)), 1)

        held_out, new = (_posteriors(a, (4 * prior + 1 / K) / 5) for a in (known.likelihoods, each))
        adjust = np.linalg.pinv(moments(held_out, known.y, known.weights, known.sizes).means)
        counts = moments(held_out @ adjust, known.y, known.weights, known.sizes)
        shares = new.mean(axis=(0, 1)) @ adjust
        box = share_limits(shares, counts, n, delta)

        some = np.random.default_rng(0).permutation(len(rows))[:ENOUGH_ROWS]
        one_fold = np.arange(len(some)) % len(each), some
        spread = np.sqrt(counts.variances.mean(axis=0).max() + (K - 1) / K**2)
        safe = share_limits(shares, counts, n, LEVEL)
        beyond = (-shares - safe.upper).max()
        sway = self._sway(rows.take(some), each[one_fold], new[one_fold] @ adjust, spread, beyond)
        box = Box((box.lower - sway).clip(min=0), (box.upper + sway).clip(max=1))
        return PriorEstimate(box.project(prior), box)

    def each_fold(self, fitted: Any, rows: Rows) -> Array:
        """Folds x n x K likelihoods, which sum to 1 in each row."""
        raise NotImplementedError

    def _remember(self, sample: Sample, likelihoods: Array, seed: int) -> None:
        keys, table = sample.rows.keys, sample.rows.table
        self.group_size = np.mean(np.bincount(sample.units)[sample.units])
        some = enough_rows(sample.y, seed)
        y = sample.y[some]
        sizes = np.minimum(sample.sizes, np.bincount(y))
        self.repeats = max(_equal_pairs(keys[some][y == k]) for k in range(len(sizes)))
        if table is not None and table.shape[1] <= MOST_COLUMNS:
            weights = shares_of_class(sample.share_of_class[some], y)
            self.columns = Watch(table.iloc[some], HeldOut(likelihoods[some], y, weights, sizes))

    def _independent(self, rows: Rows) -> float:
        """How many rows these are worth. They come in groups as at fit, and copies add nothing."""
        copies = _equal_pairs(rows.keys) - 2 * self.repeats
        return 1 / max(self.group_size / len(rows), 1 / len(rows) + copies)

    def _sway(
        self, rows: Rows, scores: Array, counts: Array, spread: float, beyond: float
    ) -> float:
        """How far a change within the classes could have moved the estimate, if that is little."""
        n, known = self._independent(rows), self.rows
        of_scores = Watch(pd.DataFrame(known.likelihoods), known, is_of_scores=True)
        by_scores = max(spread * of_scores.reach(pd.DataFrame(scores), counts, n).max(), beyond)
        by_columns = spread * self.columns.reach(rows.table, counts, n).sum() if self.columns else 0
        if (sway := max(by_scores, by_columns)) <= HARMLESS:
            return sway
        if by_columns:
            raise InfeasibleError(
                f"No prior explains the new rows: {quoted(self.columns.moved(rows.table, counts, n))}"
                " moved, as no change in the class shares could move it. Check its units and coding."
                " If they are right, the classes themselves have changed, which needs new labels."
            )
        raise InfeasibleError(
            "No prior explains the new rows: no mixture of the classes has such scores. If the "
            "classifier was fitted to these rows, that is why: it is too sure of them, so give it "
            "new ones. If not, the classes or the measurements have changed, which needs new labels."
        )


class PriorFromScores(Adapter):
    def __init__(self, logs: Array, sample: Sample, seed: int, strays: Array) -> None:
        rows = held_out_rows(logs, sample, seed, strays, ENOUGH_ROWS)
        self.rows = replace(rows, likelihoods=rows.likelihoods.astype(np.float32))
        self._remember(sample, np.exp(logs), seed)

    def each_fold(self, fitted: Any, rows: Rows) -> Array:
        return np.exp(list(fitted.each_fold(rows)))

    def bayes(self, prior: Prior, problem: DiscreteProblem) -> Solved:
        box = Box(prior, prior)
        return from_scores(self.rows, box, prior, Goal(problem.loss, prior, box))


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
        self._remember(sample, self._likelihoods[held_out], seed)

    @property
    def rows(self) -> HeldOut:  # type: ignore[override]
        (y, cell), sizes = np.nonzero(self.table), self.table.sum(axis=1)
        return HeldOut(self._likelihoods[cell], y, self.table[y, cell] / sizes[y], sizes)

    def each_fold(self, fitted: Any, rows: Rows) -> Array:
        return self._likelihoods[np.array(self.cells)[:, fitted.scores(rows)]]

    def bayes(self, prior: Prior, problem: DiscreteProblem) -> Solved:
        box, rule = Box(prior, prior), problem.bayes_rule(prior)
        sizes = self.table.sum(axis=1)
        confusion = _left_out(problem, prior, sizes)
        held_out = expected(problem, rule, confusion, np.eye(len(prior)), sizes)
        return Solved(table_rule(problem, box, prior, rule), problem, box, prior, rule, held_out)

    @property
    def _likelihoods(self) -> Array:
        shares = self.table.T / self.table.sum(axis=1) + 0.5 / self.table.sum()
        return shares / shares.sum(axis=1, keepdims=True)


def _left_out(problem: DiscreteProblem, prior: Prior, sizes: Array) -> Array:
    """K x K: the Bayes rule's confusion, where each row is decided by the table without it."""
    weighted, K = prior[:, None] * problem.loss, len(prior)
    costs, rows = (problem.likelihoods + 1e-12).T @ weighted, []
    for shares, stakes, size in zip(problem.likelihoods, weighted, sizes, strict=True):
        said = (costs - np.outer(np.minimum(shares, 1 / size), stakes)).argmin(axis=1)
        rows.append(np.bincount(said, shares, K))
    return np.array(rows)


def _posteriors(likelihoods: Array, prior: Prior) -> Array:
    return likelihoods * prior / (likelihoods @ prior)[..., None]


def _equal_pairs(keys: Array) -> float:
    """The chance that two of these rows are equal."""
    counts = pd.Series(keys).value_counts().to_numpy()
    return counts @ (counts - 1) / max(len(keys) * (len(keys) - 1), 1)


def _require_apart(rows: HeldOut, classes: np.ndarray) -> None:
    """Class j's likelihood, less class k's, must be clearly higher in j than in k."""
    means, variances = [], []
    for k in range(len(classes)):
        own, weights = rows.likelihoods[rows.y == k], rows.weights[rows.y == k]
        leads = own[:, [k]] - own
        means.append(weights @ leads)
        variances.append(weights @ (leads - means[-1]) ** 2)
    gaps = np.array(means) + np.transpose(means)
    noise = (np.array(variances) + 2 * gaps**2 / rows.sizes[:, None]) / rows.sizes[:, None]
    is_alike = np.triu(gaps <= APART * np.sqrt(noise + noise.T) + 1e-6, 1)
    if is_alike.any():
        raise InfeasibleError(
            f"The classifier cannot tell {quoted(classes[np.argwhere(is_alike)[0]].tolist())} apart "
            "on its held-out rows, so it cannot estimate their shares. Merge them, or give it more "
            "labelled rows or better measurements."
        )
