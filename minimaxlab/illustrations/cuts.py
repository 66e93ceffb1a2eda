"""Rules that say "other" for a score above a cut, and the errors of every one of them."""

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import Array


class Cuts:
    """All the different threshold rules on two lists of scores, from the boldest to the safest.

    >>> cuts = Cuts([1, 2, 2, 4], [2, 3, 5])
    >>> cuts.type1.tolist()
    [1.0, 0.75, 0.25, 0.25, 0.0, 0.0]
    >>> cuts.values[cuts.neyman_pearson(0.25)].item()
    2.0
    """

    def __init__(self, scores_protected: ArrayLike, scores_other: ArrayLike) -> None:
        self.protected = np.sort(checks.numbers(scores_protected, "scores_protected", 1))
        self.other = np.sort(checks.numbers(scores_other, "scores_other", 1))
        self.values = np.r_[-np.inf, np.union1d(self.protected, self.other)]
        self.type1, self.type2 = self.errors(self.values)

    def errors(self, cut: ArrayLike) -> tuple[Array, Array]:
        """(R-, R+) at one cut or many."""
        n_missed = len(self.protected) - np.searchsorted(self.protected, cut, side="right")
        n_flagged = np.searchsorted(self.other, cut, side="right")
        return n_missed / len(self.protected), n_flagged / len(self.other)

    def neyman_pearson(self, alpha: float) -> int:
        """The place of the cut with the least R+ among those with R- <= alpha."""
        return int(np.argmax(self.type1 <= alpha + 1e-13))  # alpha may carry rounding noise

    def bayes(self, share_protected: float) -> int:
        """The place of the cut with the least classification error."""
        return int(np.argmin(share_protected * self.type1 + (1 - share_protected) * self.type2))
