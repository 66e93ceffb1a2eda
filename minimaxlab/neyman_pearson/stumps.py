"""Default base classifiers: stumps that compare one feature with one cut."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from minimaxlab.checks import Array, Indices
from minimaxlab.records import Record

# The type I errors that the stumps aim at, as multiples of alpha.
AIMS = np.array([1 / 16, 1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4, 1, 2, 4])


class Stumps(Record):
    """Stump j votes +1 where `signs[j] * x[features[j]] > cuts[j]`, and -1 elsewhere."""

    features: Indices
    signs: Array
    cuts: Array

    def votes(self, points: Any) -> Array:
        return np.where(self.signs * _columns(points, self.features) > self.cuts, 1.0, -1.0)


def learn_stumps(points: Any, is_protected: NDArray[np.bool_], alpha: float) -> Stumps:
    """The constant -1, and for each aim the stump with that type I error and the most power."""
    aims, n_features = (alpha * AIMS).clip(max=0.9), points.shape[1]
    points = points.tocsc() if sparse.issparse(points) else points
    cuts, powers = [], []
    for sign in (1, -1):
        for start in range(0, n_features, 100):  # so that a sparse matrix is never whole in memory
            block = sign * _columns(points, slice(start, start + 100)).astype(float)
            cuts.append(np.quantile(block[is_protected], 1 - aims, axis=0, method="higher"))
            powers.append([(block[~is_protected] > row).sum(axis=0) for row in cuts[-1]])
    best = np.hstack(powers).argmax(axis=1)
    is_mirrored, features = np.divmod(best, n_features)
    return Stumps(
        features=np.r_[0, features],
        signs=np.r_[1, 1 - 2 * is_mirrored],
        cuts=np.r_[np.inf, np.hstack(cuts)[np.arange(len(aims)), best]],
    )


def _columns(points: Any, which: Any) -> Array:
    return points[:, which].toarray() if sparse.issparse(points) else np.asarray(points)[:, which]
