"""Judging a set of profiles by the risk of its rule on rows that it has not seen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from minimaxlab.checks import Array, Indices
from minimaxlab.metrics import confusion_risks
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, Rule

# How a classifier turns a K x T table of counts into a rule, and the priors it must withstand.
Learner = Callable[[Array], tuple[DiscreteProblem, Rule, Box]]


@dataclass(frozen=True)
class HeldOutRisk:
    """A cross-validated worst-case risk, and a rough standard error for it."""

    value: float
    error: float


def minimax_learner(counts: Array) -> tuple[DiscreteProblem, Rule, Box]:
    """The minimax rule for the 0-1 loss, against every prior."""
    problem = DiscreteProblem.from_counts(counts)
    return problem, solve_minimax(problem).rule, Box.simplex(len(counts))


def stratified_folds(y: Indices, n_folds: int, seed: int) -> Iterator[tuple[Indices, Indices]]:
    """(training rows, held-out rows), with each class dealt in turn to the folds.

    The only row of a class is never held out, so every training part has every class.
    """
    order = np.lexsort((np.random.default_rng(seed).random(len(y)), y))
    order = order[np.bincount(y)[y[order]] > 1]
    fold = np.full(len(y), -1)
    fold[order] = np.arange(len(order)) % n_folds
    for number in range(min(n_folds, len(order))):
        yield np.flatnonzero(fold != number), np.flatnonzero(fold == number)


def at_most_per_class(y: Indices, limit: int, seed: int) -> Indices:
    """A sample of the rows that thins out large classes and keeps rare ones whole."""
    rng = np.random.default_rng(seed)
    rows = [rng.permutation(np.flatnonzero(y == k))[:limit] for k in range(y.max() + 1)]
    return np.sort(np.concatenate(rows))


def held_out_risk(folds: Sequence[tuple[Array, Array]], learn: Learner) -> HeldOutRisk:
    """The worst-case risk of `learn`, from each fold's (training counts, held-out counts)."""
    if not folds:
        return HeldOutRisk(0.0, 0.0)  # one row per class: nothing can be held out
    problems, rules, boxes = zip(*(learn(training) for training, _ in folds), strict=True)
    confusion = np.sum([test @ rule for (_, test), rule in zip(folds, rules, strict=True)], axis=0)
    loss, sizes = problems[0].loss, confusion.sum(axis=1).clip(min=1)
    risks = np.nan_to_num(confusion_risks(confusion, loss))
    variances = (np.nan_to_num(confusion_risks(confusion, loss**2)) - risks**2).clip(min=0) / sizes
    priors = np.mean([problem_box.worst_prior(risks) for problem_box in boxes], axis=0)
    return HeldOutRisk(float(priors @ risks), float(np.sqrt(priors**2 @ variances)))


def first_good(risks: Sequence[HeldOutRisk]) -> int:
    """The first candidate within half a standard error of the best: noise must not choose."""
    best = min(risks, key=lambda risk: risk.value)
    return next(i for i, r in enumerate(risks) if r.value <= best.value + best.error / 2)
