"""An invented portfolio: a clinic must be able to draw half of its reserve fund at once."""

import numpy as np

from minimaxlab.neyman_pearson.scenarios import Scenarios

ASSETS = ("cash", "bonds", "property")
INTEREST_LOST = (3.0, 1.5, 0.0)  # in percent a year, against holding property alone

# Each scenario's probability, and the share of each asset that cannot be drawn in it.
FROZEN = {
    "calm": (0.89, [0.0, 0.0, 0.0]),
    "rate shock": (0.04, [0.0, 1.0, 0.4]),
    "slump": (0.06, [0.0, 0.4, 1.0]),
    "crash": (0.01, [0.2, 1.0, 1.0]),
}


def reserve_fund() -> Scenarios:
    """g_j = 2 (frozen share of asset j) - 1, so F > 0 when over half of the fund is frozen.

    >>> print(reserve_fund().failure_probability(np.eye(3)).round(2))
    [0.   0.05 0.07]
    """
    probabilities, frozen = zip(*FROZEN.values(), strict=True)
    return Scenarios(2 * np.array(frozen) - 1, probabilities)
