"""Which rows set a threshold, which measure its power, and which train its scorer."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from minimaxlab.checks import Indices, InfeasibleError
from minimaxlab.inputs.sample import Sample
from minimaxlab.inputs.splits import one_for_each_unit
from minimaxlab.neyman_pearson.order_statistics import held_out_size, least_held_out

MOST_TESTED = 300  # rows or groups of the other class, of which a tenth are held out


@dataclass(frozen=True, eq=False)
class Parts:
    protected: Indices  #: independent protected rows, one from each held-out group
    other: Indices  #: rows of the other class that the scorer does not see
    training: Indices  #: rows that share no group with `protected`


def part_rows(
    sample: Sample, k: int, alpha: float, delta: float, trains: bool, rng: np.random.Generator
) -> Parts:
    """Class number k is protected. Unless the scorer `trains`, no row need be kept from it."""
    units, others = sample.units, np.flatnonzero(sample.y != k)
    protected = one_for_each_unit(np.flatnonzero(sample.y == k), units, rng)
    if not trains:
        # The coins and the grid learn from other rows, so some groups must be left for those.
        if np.isin(units[others], units[protected]).mean() > 0.9:
            protected = protected[: max(least_held_out(alpha, delta), len(protected) * 9 // 10)]
        return Parts(protected, others, np.flatnonzero(~np.isin(units, units[protected])))
    protected = protected[: held_out_size(len(protected), alpha, delta)]
    free = rng.permutation(pd.unique(units[others][~np.isin(units[others], units[protected])]))
    is_out = np.isin(units, np.r_[units[protected], free[: min(len(free) // 10, MOST_TESTED)]])
    if is_out.all() or np.ptp(sample.y[~is_out]) == 0:
        raise InfeasibleError("the groups that are left to train on lack a class. Collect more.")
    return Parts(protected, others[is_out[others]], np.flatnonzero(~is_out))
