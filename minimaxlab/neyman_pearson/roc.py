"""NP-ROC bands (Tong, Feng and Li, 2018): the power that comes with each guaranteed level."""

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import Array, Seed
from minimaxlab.minimax.confidence import binomial_limits
from minimaxlab.records import Record


class NPBand(Record):
    """One entry for each threshold, from the safest to the boldest.

    Each of the three bounds of an entry holds with probability 1 - delta. That is for a level
    chosen in advance, and not for the whole band at once.
    """

    alphas: Array  #: the level that the threshold guarantees
    lower: Array  #: bounds on its power, 1 - type II error
    upper: Array

    def at(self, alpha: ArrayLike) -> tuple[Array, Array]:
        """(lower, upper) for the boldest threshold that guarantees `alpha`; 0 if none does."""
        n_safe = np.searchsorted(self.alphas, checks.proportions(alpha, "alpha"), side="right")
        return np.r_[0, self.lower][n_safe], np.r_[0, self.upper][n_safe]


class BandComparison(Record):
    """The ranges of alpha, a (from, to) row each, where one band lies wholly above the other."""

    first_wins: Array
    second_wins: Array


def band_from_scores(
    scores_protected: ArrayLike,
    scores_other: ArrayLike,
    delta: float = 0.05,
    random_state: Seed = 0,
) -> NPBand:
    """The band of a scorer, from its scores on held-out rows. Ties are ordered at random.

    >>> band = band_from_scores(np.arange(100), np.arange(100) + 50.5)
    >>> np.round(band.at(0.1), 2)
    array([0.46, 0.63])
    """
    protected = checks.numbers(scores_protected, "scores_protected", 1)
    other = checks.numbers(scores_other, "scores_other", 1)
    scores = np.concatenate([protected, other])
    descending = np.lexsort((checks.generator(random_state).random(len(scores)), -scores))
    is_other = descending >= len(protected)
    others_above = np.cumsum(is_other)[~is_other]  # for each protected score as the threshold
    _, alphas = binomial_limits(np.arange(len(protected)), len(protected), delta)
    return NPBand(alphas, *binomial_limits(others_above, len(other), delta))


def compare_bands(first: NPBand, second: NPBand) -> BandComparison:
    """Where one band lies above the other. Elsewhere, the rows cannot tell.

    This compares the two fitted thresholds, and another split of the rows may move either band.
    """
    edges = np.unique(np.concatenate([first.alphas, second.alphas, [1]]))
    edges = edges[edges >= max(first.alphas[0], second.alphas[0])]
    (low1, high1), (low2, high2) = first.at(edges[:-1]), second.at(edges[:-1])

    def ranges(wins: Array) -> Array:
        return edges[np.flatnonzero(np.diff(wins, prepend=False, append=False))].reshape(-1, 2)

    return BandComparison(ranges(low1 > high2), ranges(low2 > high1))
