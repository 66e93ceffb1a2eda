"""Bring an estimator that release 0.1.0 pickled up to date, so that it predicts as it did."""

from typing import Any

import numpy as np

from minimaxlab.checks import Array
from minimaxlab.inputs.coins import GOLDEN, Coins, times_seen
from minimaxlab.inputs.hashing import Keys


class Stored:
    """The base of every estimator. A fitted one with no `_kinds` is of that release."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "categories_" in state and "_kinds" not in state:
            state = _added_since(state) | state
        super().__setstate__(state)  # type: ignore[misc]


class BatchCoins(Coins):
    """That release did not record which rows repeat, and split identical rows within a call."""

    def toss(self, keys: Keys) -> Array:
        return (self.hashed(keys) + GOLDEN * times_seen(keys)) % 1


def _added_since(state: dict[str, Any]) -> dict[str, Any]:
    kinds = tuple("numbers" if known is None else "categories" for known in state["categories_"])
    added: dict[str, Any] = {"_kinds": kinds, "_names": None, "_had_gaps": [False] * len(kinds)}
    if "_decisions" in state:  # a Bayes or minimax classifier
        coins = BatchCoins(state["seed_"], np.zeros(0, np.uint64))
        added |= {"_coins": coins, "_posterior_prior": state["prior_"], "_held_out": None}
    if "_takes_rows_as_given" in state:  # a ScoreDiscretizer
        added["_models"] = [(state["estimator_"], state["_takes_rows_as_given"])]
    if "_cell" in state:  # a threshold
        added["_coins"] = Coins(state["seed_"], np.zeros(0, np.uint64))
    return added
