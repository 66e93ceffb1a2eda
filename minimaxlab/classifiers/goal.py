"""What a Bayes or minimax rule is for, and how a rule fares at it on held-out rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from minimaxlab.checks import Array
from minimaxlab.minimax.box import Box, solve_beta
from minimaxlab.minimax.cautious import caution, hedged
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
        return caution(self.loss)

    def prior(self, find: Callable[[Box], Prior]) -> tuple[Box, Prior]:
        """The box, and the prior that `find` gives for it."""

        def find_if_free(box: Box) -> Prior:
            return box.lower if box.is_one_prior else find(box)

        if self.beta is None:
            return self.box, find_if_free(self.box)
        return solve_beta(find_if_free, self.training_prior, find(self.box), self.beta)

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
        share, coin = hedged(possible + margins, self.loss, box, worst)
        return share * np.eye(K) + (1 - share) * coin

    def _solve(self, problem: DiscreteProblem, box: Box) -> Any:
        if self.method == "subgradient":  # its steps suit a largest loss of 1
            return projected_subgradient(in_units(problem)[0], box, start=self.training_prior)
        return (solve_minimax_regret if self.method == "regret" else solve_minimax)(problem, box)


@dataclass(frozen=True)
class HeldOutRisk:
    """A cross-validated worst-case risk, and a rough standard error for it."""

    value: float
    error: float
    confusion: Any = None  #: K x K held-out rows, by class and decision
    variances: Any = None  #: of one row's loss in each class, without the luck of any coin

    def __repr__(self) -> str:
        return f"HeldOutRisk(value={self.value:.4g}, error={self.error:.4g})"


def held_out_risk(
    counts: Array, rule: Rule, loss: Array, boxes: list[Box], sizes: Array
) -> HeldOutRisk:
    """From K x T held-out counts and their rule. Several folds' profiles stand side by side."""
    confusion = counts @ rule
    risks = np.nan_to_num(confusion_risks(confusion, loss))
    variances = np.nan_to_num(loss_variances(counts, loss @ rule.T))
    prior = np.mean([box.worst_prior(risks) for box in boxes], axis=0)
    error = np.sqrt(prior**2 @ (variances / sizes))
    return HeldOutRisk(float(prior @ risks), float(error), confusion, variances)
