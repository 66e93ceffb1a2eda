"""K profiles, one for each decision of the rule in `plug_in.py`."""

import numpy as np
import pandas as pd

from minimaxlab.checks import Array, Indices
from minimaxlab.inputs.hashing import row_keys
from minimaxlab.inputs.sample import Sample
from minimaxlab.inputs.splits import at_most_per_class
from minimaxlab.minimax import plug_in
from minimaxlab.minimax.selection import Aim
from minimaxlab.scores.pooling import fit_pool, pooled

RESTRAINT = 0.5  # over the root of a class's size: the most that its error rate's noise can be


class DecisionCells:
    """Made from held-out scores with a column for each class: probabilities, or any others.

    Attributes
    ----------
    prior, box : the prior at which it decides, and the priors that it was to withstand
    needs_coins : whether its border runs through tied scores, which only a coin could split
    """

    def __init__(self, scores: Array, sample: Sample, aim: Aim, seed: int) -> None:
        y, shares, self.loss = sample.y, sample.share_of_class, aim.loss
        self.are_chances = bool(scores.min() >= 0 and scores.max() <= 1)
        self.center, self.scale, self.shares = scores.mean(), scores.std() or 1, sample.shares
        rows = at_most_per_class(y, max(20_000 // len(aim.loss), 500), seed)
        evidence, usual = self._evidence(scores[rows]), np.array([0.5, 0.5, 1])
        self.pool = fit_pool(evidence, y[rows], shares[rows], sample.sizes, usual, slack=0.3)

        logs = self._log_likelihoods(scores)
        copies = plug_in.jitter(logs, y, shares, sample.sizes, seed)
        restraint = RESTRAINT * np.ptp(self.loss, axis=1) / np.sqrt(sample.sizes)
        self.box, self.prior = aim.distrust.climb(
            lambda box: plug_in.held_back_prior(
                lambda p: copies.risks(p, self.loss), restraint, box
            ),
            aim.training_prior,
        )

        ties = pd.factorize(row_keys(pd.DataFrame(logs)))[0]
        is_tied = (np.bincount(ties)[ties] > 2)[copies.rows]
        jittered = plug_in.decisions(copies.likelihoods, self.prior, self.loss)
        is_on_border = jittered != self.predict(scores)[copies.rows]
        self.needs_coins = (
            np.bincount(copies.y, copies.shares * is_tied * is_on_border).max() > 0.005
        )

    def predict(self, scores: Array) -> Indices:
        return plug_in.decisions(np.exp(self._log_likelihoods(scores)), self.prior, self.loss)

    def predict_proba(self, scores: Array) -> Array:
        return plug_in.posterior(self._log_likelihoods(scores), self.prior)

    def _log_likelihoods(self, scores: Array) -> Array:
        return pooled(self._evidence(scores), *self.pool)

    def _evidence(self, scores: Array) -> Array:
        """Two readings of the scores, a bold and a wary one, and the shares that they reflect."""
        if self.are_chances:
            chances = np.c_[1 - scores, scores] if scores.shape[1] == 1 else scores
            bold, wary = (np.log(chances.clip(min=0) + floor) for floor in (1e-12, 1e-2))
        else:
            bold = (scores - self.center) / self.scale
            bold = np.c_[-bold, bold] if scores.shape[1] == 1 else bold
            wary = np.arcsinh(bold)
        return np.array([bold, wary, np.broadcast_to(-np.log(self.shares), bold.shape)])
