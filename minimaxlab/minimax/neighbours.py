"""The known row that is nearest to a new one: a dose of 49 is no stranger to doses of 40 and 50."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics import pairwise_distances_argmin

from minimaxlab.checks import Indices
from minimaxlab.inputs.encoding import encoder
from minimaxlab.inputs.hashing import row_keys


class Neighbours:
    """Distinct rows. Their numbers are standardised, and their categories must match exactly."""

    def __init__(self, features: Any) -> None:
        numbers, self.kinds = _parted(features)
        self.encoder = encoder(numbers) if numbers.shape[1] else None
        self.points: Any = self.encoder and self.encoder.fit_transform(numbers)

    def nearest(self, features: Any) -> Indices:
        """The place of each row's neighbour, or -1 if no known row has its categories."""
        (numbers, kinds), places = _parted(features), np.full(features.shape[0], -1)
        if self.encoder is not None:
            points = self.encoder.transform(numbers)
            for kind in np.intersect1d(kinds, self.kinds):
                new, known = np.flatnonzero(kinds == kind), np.flatnonzero(self.kinds == kind)
                places[new] = known[pairwise_distances_argmin(points[new], self.points[known])]
        return places


def _parted(features: Any) -> tuple[Any, Any]:
    """The columns of numbers, and a key for each row's categories."""
    if sparse.issparse(features):
        return features, np.zeros(features.shape[0])
    is_category = (features.dtypes == "category").to_numpy()
    return features.loc[:, ~is_category], row_keys(features.loc[:, is_category])
