"""Rules that say "other" for a score above a cut, and the errors of every one of them."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import roc_curve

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
        self.protected = checks.numbers(scores_protected, "scores_protected", 1)
        self.other = checks.numbers(scores_other, "scores_other", 1)
        scores = np.r_[self.protected, self.other]
        is_other = np.arange(len(scores)) >= len(self.protected)
        type1, power, least_called = roc_curve(is_other, scores, drop_intermediate=False)
        self.type1, self.type2 = type1[::-1], 1 - power[::-1]
        self.values = np.r_[-np.inf, least_called[:0:-1]]  # each rule's highest score not called

    def errors(self, cut: ArrayLike) -> tuple[Array, Array]:
        """(R-, R+) at one cut or many."""
        place = np.searchsorted(self.values, cut, side="right") - 1
        return self.type1[place], self.type2[place]

    def neyman_pearson(self, alpha: float) -> int:
        """The place of the cut with the least R+ among those with R- <= alpha."""
        return int(np.argmax(self.type1 <= alpha + 1e-13))  # alpha may carry rounding noise

    def bayes(self, share_protected: float) -> int:
        """The place of the cut with the least classification error."""
        return int(np.argmin(share_protected * self.type1 + (1 - share_protected) * self.type2))
