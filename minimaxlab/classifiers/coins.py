"""Coins that split identical rows in a rule's proportions, however the rows arrive.

They also order tied scores. The same row can score differently in its last digits in another
batch, which would turn a tie into a win. So scores are compared by their cell on a grid, and then
by a draw.
"""

from typing import Any

import numpy as np
import pandas as pd

from minimaxlab import checks
from minimaxlab.checks import Array, Seed
from minimaxlab.inputs.rows import Keys
from minimaxlab.inputs.sample import Sample

GOLDEN = (5**0.5 - 1) / 2  # its multiples spread over [0, 1) as evenly as any number's


class Coins:
    """A draw in [0, 1) for each row.

    Most rows are met once, and a hash of the row serves: the same row always gets the same label.
    No function of the row can split a row that keeps coming back. So a row that repeated in
    training moves on by `GOLDEN` at each toss, within a call and from one call to the next.
    """

    def __init__(self, seed: int, repeated: Keys) -> None:
        self.seed, self.repeated = seed, repeated
        self._moved = np.zeros(len(repeated))

    def toss(self, keys: Keys) -> Array:
        draws, is_repeated = self.hashed(keys), self._is_repeated(keys)
        places = np.searchsorted(self.repeated, keys[is_repeated])
        draws[is_repeated] += self._moved[places] + GOLDEN * times_seen(places)
        np.add.at(self._moved, places, GOLDEN)
        return draws % 1

    def for_prediction(self, keys: Keys, random_state: Seed) -> Array:
        if random_state is None:
            return self.toss(keys)
        return self.independent(keys, checks.generator(random_state))

    def independent(self, keys: Keys, rng: np.random.Generator) -> Array:
        """Like `toss`, but repeated rows draw from `rng`, and the sequence stays where it is."""
        return np.where(self._is_repeated(keys), rng.random(len(keys)), self.hashed(keys))

    def hashed(self, keys: Keys) -> Array:
        salt = pd.util.hash_array(np.array([self.seed], np.uint64))
        return (pd.util.hash_array(keys ^ salt) >> 11) / 2.0**53

    def _is_repeated(self, keys: Keys) -> Array:
        return np.searchsorted(self.repeated, keys, "right") > np.searchsorted(self.repeated, keys)

    def __getstate__(self) -> dict[str, Any]:
        return {"seed": self.seed, "repeated": self.repeated}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy starts at a random place, or one loaded for each row would never move on."""
        vars(self).update(state, _moved=np.random.default_rng().random(len(state["repeated"])))


def coins_for(training: Sample, seed: int) -> Coins:
    """They know which rows repeat, and a weight above 1 stands for repeats. Like a scorer, they
    must not depend on held-out rows."""
    distinct, places = np.unique(training.rows.keys, return_inverse=True)
    counts = np.bincount(places, None if training.weights is None else training.weights.clip(min=1))
    return Coins(seed, distinct[counts > 1])


def times_seen(values: Any) -> Array:
    """How many of the entries before each one are equal to it."""
    return pd.Series(values).groupby(values, sort=False).cumcount().to_numpy()


def grid_cells(scores: Array, step: float) -> Array:
    """Each score's cell. The shift keeps round scores off the borders."""
    return np.floor(scores.astype(float).clip(-1e100, 1e100) / step + GOLDEN)


def untied(scores: Array, draws: Array, step: float) -> np.recarray:
    """Records of (cell, tie, score), which sort in that order."""
    fields = [("cell", float), ("tie", float), ("score", float)]
    return np.rec.fromarrays([grid_cells(scores, step), draws, scores], fields)


def grid_step(scores: Array) -> float:
    """Half the digits of a typical score, or less where scores crowd, as they do near 0 and 1."""
    precision = float(np.finfo(scores.dtype).eps)
    scores = np.sort(scores[np.isfinite(scores)]).astype(float)
    sizes, gaps = np.abs(scores[np.abs(scores) > 1e-100]), np.diff(scores)
    step = precision**0.5 * (np.median(sizes) if len(sizes) else 1)
    gaps = gaps[gaps > 8 * precision * np.abs(scores[1:]) + 1e-100]  # a smaller gap is rounding
    return float(min(step, np.quantile(gaps, 0.1, method="higher")) if len(gaps) else step)
