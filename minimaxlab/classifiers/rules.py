"""What a Bayes or minimax rule is for, and the two ways to it: from scores, and from a table."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from minimaxlab.checks import Array, Indices, shares_of_class
from minimaxlab.classifiers.policies import PlugIn, TableRule
from minimaxlab.classifiers.splits import ENOUGH_ROWS, enough_rows
from minimaxlab.inputs.rows import row_keys
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax import cautious
from minimaxlab.minimax.box import Box, solve_beta
from minimaxlab.minimax.confidence import Measured, measured
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import (
    DiscreteProblem,
    Prior,
    Rule,
    confusion_risks,
    loss_variances,
)
from minimaxlab.minimax.programs import in_units
from minimaxlab.minimax.regret import solve_minimax_regret
from minimaxlab.minimax.subgradient import projected_subgradient
from minimaxlab.records import Record

NEAR = 1.3  # a row is near the border if its two cheapest decisions are within this factor


@dataclass(frozen=True, eq=False)
class Goal:
    """The loss, and the priors that the rule must withstand. Bayes's box holds a single one."""

    loss: Array
    training_prior: Prior
    box: Box
    beta: float | None = None  #: in place of the box
    method: str = "exact"  #: or "subgradient", or "regret"

    @cached_property
    def cautions(self) -> Array:
        return cautious.caution(self.loss)

    def cautious_prior(self, rows: cautious.HeldOut) -> tuple[Box, Prior]:
        """The box, and the prior at which to decide."""
        find = partial(cautious.cautious_prior, **vars(rows), loss=self.loss)

        def within(box: Box) -> Prior:
            return box.lower if box.is_one_prior else find(box=box)

        if self.beta is None:
            return self.box, within(self.box)
        return solve_beta(within, self.training_prior, find(), self.beta)

    def solve(self, problem: DiscreteProblem) -> tuple[Box, Prior, Rule]:
        """The box, and the prior and rule for it on this table."""
        box, solve = self.box, partial(self._solve, problem)
        if self.beta is None and box.is_one_prior:
            return box, box.lower, problem.bayes_rule(box.lower)
        if self.beta is None:
            solution = solve(box)
        else:
            top = solve_minimax(problem).prior
            box, solution = solve_beta(solve, self.training_prior, top, self.beta)
            solution = solve(box) if self.method == "regret" and self.beta == 1 else solution
        return box, solution.prior, solution.rule

    def hedge(self, problem: DiscreteProblem, box: Box, possible: Array) -> Rule:
        """K x K: what to make of the decisions of a rule with these `possible_risks`."""
        K = len(self.loss)

        def worst(stack: Array) -> Array:
            if self.method != "regret":
                return (box.worst_priors(stack) * stack).sum(axis=1)
            return (stack @ corners.T - least).max(axis=1)

        if box.is_one_prior:
            return np.eye(K)
        if self.method == "regret":
            least = problem.bayes_risk(corners := box.corners())
        # Noise must not pass for skill. A dear class's estimate is on the safe side already.
        margins = (1 - self.cautions) * possible.std(axis=0) / 2
        share, coin = cautious.hedged(possible + margins, self.loss, box, worst)
        return share * np.eye(K) + (1 - share) * coin

    def _solve(self, problem: DiscreteProblem, box: Box) -> Any:
        if self.method == "subgradient":  # its steps suit a largest loss of 1
            return projected_subgradient(in_units(problem)[0], box, start=self.training_prior)
        return (solve_minimax_regret if self.method == "regret" else solve_minimax)(problem, box)


class HeldOutRisk(Record):
    """A table's cross-validated worst-case risk, and a rough standard error for it."""

    value: float
    error: float
    confusion: Any = field(default=None, repr=False)  #: K x K held-out rows, by class and decision
    variances: Any = field(default=None, repr=False)  #: of one row's loss, without any coin's luck


class Solved(Record):
    """A policy, and what a classifier reports of it."""

    policy: Any
    problem: DiscreteProblem
    box: Box
    prior: Prior
    rule: Rule
    held_out: Measured | None


def held_out_rows(
    logs: Array, sample: Sample, seed: int, strays: Array, most: int = 5 * ENOUGH_ROWS
) -> tuple[cautious.HeldOut, Indices]:
    """The sample's likelihoods, with its large classes thinned out; and the rows that are left."""
    rows = enough_rows(sample.y, seed, most)
    y, weights = sample.y[rows], shares_of_class(sample.share_of_class[rows], sample.y[rows])
    sizes = np.minimum(sample.sizes, np.bincount(y))
    return cautious.HeldOut(np.exp(logs[rows]), y, weights, sizes, strays), rows


def from_scores(rows: cautious.HeldOut, box: Box, prior: Prior, goal: Goal) -> Solved:
    """Bayes's rule at this prior, if it beats a blind coin. It has a profile for each decision."""
    loss, said = goal.loss, cautious.decisions(rows.likelihoods, prior, goal.loss)
    counts, table = rows.counted(said), rows.estimated(said, goal.cautions)
    floored = cautious.raised_toward(table, counts, goal.cautions)
    problem = DiscreteProblem.from_counts(floored, loss)
    risks, variances = confusion_risks(table, loss), loss_variances(problem.likelihoods, loss)
    rule = goal.hedge(problem, box, cautious.possible_risks(risks, variances, rows.sizes))
    held_out = expected(problem, rule, counts, rule, rows.sizes)
    return Solved(PlugIn(prior, loss, rule), problem, box, prior, rule, held_out)


def from_table(
    cells: Any, problem: DiscreteProblem, sizes: Array, goal: Goal, is_asked_for: bool
) -> Solved:
    """The exact solution, if the discretizer's folds show that it beats a blind coin.

    Cells that the user asked for, with no scorer and no dear class, get the paper's rule as it is.
    """
    (box, prior, rule), folds, held_out = goal.solve(problem), cells.held_out_risk_, None
    if (confusion := folds.confusion) is not None:
        mixture = np.eye(len(prior))
        if goal.cautions.any() or cells.has_scorer or not is_asked_for:
            risks = np.fmax(problem.conditional_risks(rule), confusion_risks(confusion, goal.loss))
            own = loss_variances(problem.likelihoods, goal.loss @ rule.T)
            variances = np.fmax(own, folds.variances)
            possible = cautious.possible_risks(risks, variances, sizes, not cells.has_scorer)
            mixture = goal.hedge(problem, box, possible)
        rule = rule @ mixture
        held_out = expected(problem, rule, confusion, mixture, sizes)
    return Solved(table_rule(problem, box, prior, rule), problem, box, prior, rule, held_out)


def bayes_on_table(problem: DiscreteProblem, prior: Prior, sizes: Array) -> Solved:
    """With no folds at hand, each row is held out of the table in turn."""
    box, rule, K = Box(prior, prior), problem.bayes_rule(prior), len(prior)
    weighted, confusion = prior[:, None] * problem.loss, np.zeros((K, K))
    costs = (problem.likelihoods + 1e-12).T @ weighted
    for k, shares in enumerate(problem.likelihoods):
        said = (costs - np.outer(np.minimum(shares, 1 / sizes[k]), weighted[k])).argmin(axis=1)
        confusion[k] = np.bincount(said, shares, K)
    held_out = expected(problem, rule, confusion, np.eye(K), sizes)
    return Solved(table_rule(problem, box, prior, rule), problem, box, prior, rule, held_out)


def table_rule(problem: DiscreteProblem, box: Box, prior: Prior, rule: Rule) -> TableRule:
    """Of a profile that is first met at predict, only the prior is known."""
    unseen = np.eye(len(prior))[(prior @ problem.loss).argmin()]
    prior = prior if prior.min() > 1e-9 else box.project(np.zeros(len(prior)))
    return TableRule(np.vstack([rule, unseen]), np.vstack([problem.posterior(prior), prior]))


def cuts_ties(n_models: int, logs: Array, sample: Sample, prior: Prior, loss: Array) -> bool:
    """Whether the border runs through a lump of tied scores, which only a coin could split.

    A lump counts if it holds more than 1 / sqrt(n) of a class of n rows: two standard errors.
    """
    costs = np.sort(np.exp(logs) * prior @ loss, axis=1)
    near = np.flatnonzero(costs[:, 1] <= NEAR * costs[:, 0])
    cases = pd.DataFrame({"y": sample.y[near], "score": row_keys(logs[near])})
    lumps = cases.assign(unit=sample.units[near]).drop_duplicates().value_counts(["y", "score"])
    y, sizes = lumps.index.get_level_values("y").to_numpy(), sample.n_units
    pairs = np.bincount(y, lumps * (lumps - 1), len(sizes))
    return bool((n_models * pairs > sizes).any())  # only rows of one model can tie


def expected(
    problem: DiscreteProblem, rule: Rule, held_out: Array, mixture: Rule, sizes: Array
) -> Measured:
    """What new rows can expect, from the `held_out` confusion of a rule before its hedge.

    A dear class's count proves little, so its risk is raised toward that on the floored table.
    """
    rows = measured(held_out, problem.loss @ mixture.T, sizes)  # the hedge's coin has no noise
    floor = (problem.conditional_risks(rule) - rows.risks).clip(min=0)
    risks = rows.risks + cautious.caution(problem.loss) * floor
    return replace(rows, risks=np.where(sizes > 1, risks, np.nan))
