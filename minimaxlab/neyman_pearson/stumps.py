"""Default base classifiers: stumps that compare one feature with one cut."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minimaxlab.checks import Array, Indices
from minimaxlab.records import Record

# The type I errors that the stumps aim at, as multiples of alpha.
AIMS = np.array([1 / 16, 1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4, 1, 2, 4])


@dataclass(frozen=True, eq=False, repr=False)
class Stumps(Record):
    """Stump j votes +1 where `signs[j] * x[features[j]] > cuts[j]`, and -1 elsewhere."""

    features: Indices
    signs: Array
    cuts: Array

    def votes(self, points: Array) -> Array:
        return np.where(self.signs * points[:, self.features] > self.cuts, 1.0, -1.0)


def learn_stumps(points: Array, is_protected: NDArray[np.bool_], alpha: float) -> Stumps:
    """The constant -1, and for each aim the stump with that type I error and the most power."""
    mirrored = np.hstack([points, -points])
    aims = (alpha * AIMS).clip(max=0.9)
    cuts = np.quantile(mirrored[is_protected], 1 - aims, axis=0, method="higher")
    others = mirrored[~is_protected]
    best = np.array([(others > row).sum(axis=0).argmax() for row in cuts])
    is_mirrored, features = np.divmod(best, points.shape[1])
    return Stumps(
        features=np.r_[0, features],
        signs=np.r_[1, 1 - 2 * is_mirrored],
        cuts=np.r_[np.inf, cuts[np.arange(len(aims)), best]],
    )
