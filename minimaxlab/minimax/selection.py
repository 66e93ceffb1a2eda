"""Judging a set of profiles by the risk of its rule on rows that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from minimaxlab.checks import Array, Indices
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.folds import Fold, held_out_confusion
from minimaxlab.minimax.problem import DiscreteProblem, Rule, confusion_risks, loss_variances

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


def at_most_per_class(y: Indices, limit: int, seed: int) -> Indices:
    """A sample of the rows that thins out large classes and keeps rare ones whole."""
    rng = np.random.default_rng(seed)
    rows = [rng.permutation(np.flatnonzero(y == k))[:limit] for k in range(y.max() + 1)]
    return np.sort(np.concatenate(rows))


def held_out_risk(folds: Sequence[Fold], learn: Learner) -> HeldOutRisk:
    """The worst-case risk on held-out rows of the rules that `learn` makes."""
    if not folds:
        return HeldOutRisk(0.0, 0.0)  # one row per class: nothing can be held out
    problems, rules, boxes = zip(*(learn(fold.training_counts) for fold in folds), strict=True)
    confusion, loss = held_out_confusion(folds, rules), problems[0].loss
    risks = np.nan_to_num(confusion_risks(confusion, loss))
    variances = np.nan_to_num(loss_variances(confusion, loss)) / confusion.sum(axis=1).clip(min=1)
    priors = np.mean([box.worst_prior(risks) for box in boxes], axis=0)
    return HeldOutRisk(float(priors @ risks), float(np.sqrt(priors**2 @ variances)))


def first_good(risks: Sequence[HeldOutRisk]) -> int:
    """The first candidate within half a standard error of the best: noise must not choose."""
    best = min(risks, key=lambda risk: risk.value)
    return next(i for i, r in enumerate(risks) if r.value <= best.value + best.error / 2)
