"""The Neyman-Pearson lemma, over finitely many profiles whose distributions are known."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import Array


def most_powerful_test(protected: ArrayLike, other: ArrayLike, alpha: float) -> Array:
    """The chance of saying "other" on each profile, for the least type II error at level alpha.

    Spend alpha on the profiles in falling order of the likelihood ratio other / protected, and
    toss a coin on the one where it runs out.

    Parameters
    ----------
    protected, other : the share of each class that shows each profile

    Examples
    --------
    >>> most_powerful_test([0.4, 0.6], [0.8, 0.2], alpha=0.1)
    array([0.25, 0.  ])
    """
    table: Any = [protected, other]
    price, gain = checks.distributions(checks.numbers(table, "The shares", 2), "The shares")
    chances, left = np.zeros(len(price)), checks.fraction(alpha, "alpha", closed=True)
    for t in sorted(np.flatnonzero(gain), key=lambda t: price[t] / gain[t]):
        chances[t] = 1 if price[t] <= left else left / price[t]
        left = max(left - price[t], 0)
    return chances
