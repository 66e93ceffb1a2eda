"""NP-ROC bands (Tong, Feng and Li, 2018): the power that comes with each guaranteed level."""

from dataclasses import field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks, plots
from minimaxlab.checks import Array, Seed
from minimaxlab.minimax.confidence import binomial_limits
from minimaxlab.records import Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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

    def plot(self, ax: "Axes | None" = None, *, name: str = "band") -> "Axes":
        """The band over a blind coin's power. Gives the axes; pass them on to add another band."""
        ax, alphas = plots.axes_for(ax), np.r_[0, self.alphas, 1]
        ax.plot([0, 1], [0, 1], "--", color="0.5", linewidth=1, label="blind coin")
        ax.fill_between(alphas, *self.at(alphas), step="post", alpha=0.5, label=str(name))
        ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="guaranteed level α", ylabel="power, 1 − type II")
        plots.legend(ax, loc="lower right")
        return ax


class BandComparison(Record):
    """The ranges of alpha, a (from, to) row each, where one band lies wholly above the other."""

    first_wins: Array
    second_wins: Array
    bands: tuple[NPBand, NPBand] = field(repr=False)

    def plot(self, ax: "Axes | None" = None, *, names: tuple = ("first", "second")) -> "Axes":
        """Both bands, and along the bottom, the levels at which each wins. Gives the axes."""
        ax, all_wins = plots.axes_for(ax), (self.first_wins, self.second_wins)
        for band, name, wins in zip(self.bands, names, all_wins, strict=True):
            color = band.plot(ax, name=name).collections[-1].get_facecolor()
            strip: dict = {"color": color, "alpha": 1, "linewidth": 5, "label": f"{name} is above"}
            if len(wins):
                ax.hlines(np.full(len(wins), 0.01), *wins.T, **strip)
        plots.legend(ax, loc="lower right", bbox_to_anchor=(1, 0.03))
        return ax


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

    return BandComparison(ranges(low1 > high2), ranges(low2 > high1), (first, second))
