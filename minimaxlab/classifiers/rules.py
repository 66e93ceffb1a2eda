"""The two ways to a Bayes or minimax rule: from held-out likelihoods, and from a table."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from minimaxlab.checks import Array, shares_of_class
from minimaxlab.classifiers.cross_fitting import CrossFitted
from minimaxlab.classifiers.discretizers import Discretizer, ScoreDiscretizer
from minimaxlab.classifiers.gauges import ScoreGauge
from minimaxlab.classifiers.goal import Goal
from minimaxlab.classifiers.policies import PlugIn, TableRule
from minimaxlab.classifiers.splits import ENOUGH_ROWS, enough_rows
from minimaxlab.inputs.rows import row_keys
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax import cautious
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.problem import (
    DiscreteProblem,
    Prior,
    Rule,
    confusion_risks,
    count_table,
    loss_variances,
    standard_errors,
)

NEAR = 1.3  # a row is near the border if its two cheapest decisions are within this factor


@dataclass(frozen=True, eq=False)
class Solved:
    """A policy, and what a classifier reports of it."""

    policy: Any
    problem: DiscreteProblem
    box: Box
    prior: Prior
    rule: Rule
    held_out: tuple[Array, Array] | None  #: each class's risk, and its standard error


def from_scores(models: CrossFitted, logs: Array, sample: Sample, goal: Goal) -> Solved:
    """Bayes's rule at the cautious prior. Its table has a profile for each decision."""
    rows, loss = enough_rows(sample.y, models.seed_, 5 * ENOUGH_ROWS), goal.loss
    likelihoods, y = np.exp(logs[rows]), sample.y[rows]
    weights = shares_of_class(sample.share_of_class[rows], y)
    sizes = np.minimum(sample.sizes, np.bincount(y))
    terms: dict = {"weights": weights, "sizes": sizes, "trusts_tails": models.has_tails}
    box, prior = goal.prior(partial(cautious.cautious_prior, likelihoods, y, loss, **terms))

    held = cautious.HeldOut(likelihoods, y, **terms)
    said = cautious.decisions(likelihoods, prior, loss)
    counts, table = held.counted(said), held.estimated(said, goal.cautions)
    problem = DiscreteProblem.from_counts(
        cautious.raised_toward(table, counts, goal.cautions), loss
    )
    risks, variances = confusion_risks(table, loss), loss_variances(problem.likelihoods, loss)
    rule = goal.hedge(problem, box, cautious.possible_risks(risks, variances, sizes))
    held_out = _risks_and_errors(counts @ rule, loss, sizes)
    return Solved(PlugIn(prior, loss, rule), problem, box, prior, rule, held_out)


def from_table(
    cells: Discretizer, problem: DiscreteProblem, sample: Sample, goal: Goal, is_asked_for: bool
) -> Solved:
    """The exact solution, if the folds show that it beats a blind coin.

    Cells that the user asked for, with no scorer and no dear class, get the paper's rule as it is.
    """
    (box, prior, rule), folds, held_out = goal.solve(problem), cells.held_out_risk_, None
    are_counts = not isinstance(cells, ScoreDiscretizer)  # or do likelihoods add to them?
    if (confusion := folds.confusion) is not None:
        if goal.cautions.any() or not (are_counts and is_asked_for):
            risks = np.fmax(problem.conditional_risks(rule), confusion_risks(confusion, goal.loss))
            own = loss_variances(problem.likelihoods, goal.loss @ rule.T)
            variances = np.fmax(own, folds.variances)
            possible = cautious.possible_risks(risks, variances, sample.sizes, are_means=are_counts)
            mixture = goal.hedge(problem, box, possible)
            rule, confusion = rule @ mixture, confusion @ mixture
        held_out = _risks_and_errors(confusion, goal.loss, sample.sizes)
    return Solved(table_rule(problem, box, prior, rule), problem, box, prior, rule, held_out)


def at_prior(prior: Prior, problem: DiscreteProblem, gauge: Any) -> Solved:
    """Bayes's rule at another prior, on the evidence that a fitted classifier has kept."""
    box, loss = Box(prior, prior), problem.loss
    if not isinstance(gauge, ScoreGauge):
        rule = problem.bayes_rule(prior)
        return Solved(table_rule(problem, box, prior, rule), problem, box, prior, rule, None)
    said = cautious.decisions(gauge.likelihoods, prior, loss)
    counts = count_table(gauge.y, said, len(loss), len(loss), gauge.shares)
    problem = DiscreteProblem.from_counts(counts, loss)
    rule, held_out = np.eye(len(prior)), _risks_and_errors(counts, loss, gauge.sizes)
    return Solved(PlugIn(prior, loss, rule), problem, box, prior, rule, held_out)


def table_rule(problem: DiscreteProblem, box: Box, prior: Prior, rule: Rule) -> TableRule:
    """Of a profile that is first met at predict, only the prior is known."""
    unseen = np.eye(len(prior))[(prior @ problem.loss).argmin()]
    prior = prior if prior.min() > 1e-9 else box.project(np.zeros(len(prior)))
    return TableRule(np.vstack([rule, unseen]), np.vstack([problem.posterior(prior), prior]))


def cuts_ties(models: CrossFitted, logs: Array, sample: Sample, solved: Solved) -> bool:
    """Whether the border runs through a lump of tied scores, which only a coin could split.

    A lump counts if it holds more than 1 / sqrt(n) of a class of n rows: two standard errors.
    """
    if solved.box.is_one_prior:  # there a coin gains nothing
        return False
    costs = np.sort(np.exp(logs) * solved.prior @ solved.problem.loss, axis=1)
    near = np.flatnonzero(costs[:, 1] <= NEAR * costs[:, 0])
    cases = pd.DataFrame({"y": sample.y[near], "score": row_keys(logs[near])})
    lumps = cases.assign(unit=sample.units[near]).drop_duplicates().value_counts(["y", "score"])
    y, sizes = lumps.index.get_level_values("y").to_numpy(), sample.n_units
    pairs = np.bincount(y, lumps * (lumps - 1), len(sizes))
    return bool((len(models.models_) * pairs > sizes).any())  # only rows of one model can tie


def _risks_and_errors(confusion: Array, loss: Array, sizes: Array) -> tuple[Array, Array]:
    risks = np.where(sizes > 1, confusion_risks(confusion, loss), np.nan)
    return risks, standard_errors(confusion, loss, sizes)
