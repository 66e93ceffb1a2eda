"""Policies: a few arrays each, which turn the evidence on some rows into decisions."""

import numpy as np
from scipy.special import softmax

from minimaxlab.checks import Array, Indices
from minimaxlab.classifiers.coins import grid_cells, untied
from minimaxlab.minimax.cautious import decisions
from minimaxlab.minimax.problem import Prior, Rule
from minimaxlab.records import Record


class PlugIn(Record):
    """From n x K log-likelihoods: Bayes's decision at a prior."""

    prior: Prior
    loss: Array
    rule: Rule  #: K x K: what becomes of each decision. The identity, unless it is hedged

    def profiles(self, logs: Array) -> Indices:
        return decisions(np.exp(logs), self.prior, self.loss)

    def chances(self, logs: Array) -> Array:
        return self.rule[self.profiles(logs)]

    def posterior(self, logs: Array) -> Array:
        return softmax(logs + np.log(self.prior + 1e-48), axis=1)


class TableRule(Record):
    """From profile numbers. Both tables have a last row for -1, a profile first met at predict."""

    decisions: Rule
    posteriors: Array

    def chances(self, profiles: Indices) -> Array:
        return self.decisions[profiles]

    def posterior(self, profiles: Indices) -> Array:
        return self.posteriors[profiles]


class Cuts(Record):
    """From n x K scores, in two steps, so that each capped class's error rests on one cut.

    First the capped classes share out the rows. Then each gives up those where an uncapped class
    leads it by more than its cut.
    """

    capped: Indices
    offsets: Array  #: one for each capped class
    step: float  #: of the grid on which leads are compared
    cuts: np.recarray  #: an untied lead for each class

    def leads(self, scores: Array) -> tuple[Indices, Indices, Array]:
        """Each row's capped class, its uncapped rival, and the rival's lead."""
        if scores.shape[1] == 1:  # it is high for the second of two classes
            scores = np.c_[np.zeros_like(scores), scores]
        rows, rivals = np.arange(len(scores)), scores.copy()
        first = self.capped[(scores[:, self.capped] + self.offsets).argmax(axis=1)]
        rivals[:, self.capped] = -np.inf
        rival = rivals.argmax(axis=1) if len(self.capped) < scores.shape[1] else first
        return first, rival, rivals[rows, rival] - scores[rows, first]

    def is_tied(self, first: Indices, leads: Array) -> Array:
        return grid_cells(leads, self.step) == self.cuts.cell[first]

    def excess(self, first: Indices, leads: Array, draws: Array) -> Array:
        """How far each lead lies above its cut. Draws differ by under 1, and so only split ties."""
        row, cut = untied(leads, draws, self.step), self.cuts[first]
        return self.step * ((row["cell"] - cut["cell"]) + (row["tie"] - cut["tie"]))

    def decide(self, scores: Array, draws: Array) -> Indices:
        first, rival, leads = self.leads(scores)
        return np.where(self.excess(first, leads, draws) > 0, rival, first)


class Vote(Record):
    """From n x M votes, which are positive for the class that is not protected."""

    weights: Array

    def tally(self, votes: Array) -> Array:
        # Rounded, so that a tied vote is exactly 0 in any batch, and so says "protected".
        return (votes @ self.weights).round(9)
