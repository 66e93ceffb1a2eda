"""Invented medical tests whose errors are known, to serve as base classifiers."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.neyman_pearson.vote_model import VoteModel

TEST_NAMES = ("ECG", "blood test", "scan")


def independent_tests(
    misses: ArrayLike = (0.02, 0.06, 0.15), false_alarms: ArrayLike = (0.45, 0.25, 0.1)
) -> VoteModel:
    """Tests that vote -1 for "sick" and +1 for "healthy", independently within each class.

    Examples
    --------
    >>> np.round(independent_tests([0.1] * 3, [0.2] * 3).errors([1 / 3] * 3), 3)
    array([0.028, 0.104])
    """
    misses = checks.proportions(misses, "misses")
    false_alarms = checks.proportions(false_alarms, "false_alarms")
    if misses.ndim != 1 or misses.shape != false_alarms.shape or not 1 <= len(misses) <= 16:
        raise ValueError("Give one miss rate and one false alarm rate for each of 1 to 16 tests.")
    patterns = np.array(list(product([-1, 1], repeat=len(misses))))
    sick = np.where(patterns == 1, misses, 1 - misses).prod(axis=1)
    healthy = np.where(patterns == -1, false_alarms, 1 - false_alarms).prod(axis=1)
    return VoteModel(patterns, sick, healthy)
