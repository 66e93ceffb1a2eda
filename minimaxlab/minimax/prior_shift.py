"""What unlabelled rows say of the prior: their profiles have the shares `prior @ likelihoods`."""

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import InfeasibleError
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.confidence import binomial_limits
from minimaxlab.minimax.problem import Prior
from minimaxlab.minimax.programs import over_simplex
from minimaxlab.records import Record


class PriorEstimate(Record):
    """The class proportions of some unlabelled rows, in sorted label order."""

    prior: Prior  #: the likeliest, with one imagined row for each class
    box: Box  #: it holds the true prior with probability 1 - delta, if only the prior has shifted


def em_prior(likelihoods: ArrayLike, counts: ArrayLike, imagined: float = 0) -> Prior:
    """The prior that makes the new rows most likely, by the EM of Saerens and co-authors.

    Share each new row among the classes by its posterior, take the mean shares as the next
    prior, and repeat.

    Parameters
    ----------
    likelihoods : K x T. Only the ratios within a column matter, so a row may be its own profile.
    counts : how many new rows show each profile
    imagined : rows added to each class. With 1, no share is 0, and few rows move them less.

    Examples
    --------
    >>> em_prior([[0.8, 0.2], [0.4, 0.6]], [680, 320]).round(3)
    array([0.7, 0.3])
    """
    table, new = _table_and_counts(likelihoods, "likelihoods", counts, "counts")
    is_possible = table.any(axis=0)
    table, new = table[:, is_possible], new[is_possible]
    if not new.any():
        raise ValueError("No new row shows a profile that any class can have.")
    prior = np.full(len(table), 1 / len(table))
    for _ in range(100_000):
        rows = prior * (table @ (new / (prior @ table + 1e-300))) + imagined
        prior, before = rows / rows.sum(), prior
        if np.abs(prior - before).max() < 1e-8:
            break
    return prior


def prior_box(counts: ArrayLike, new_counts: ArrayLike, delta: float = 0.05) -> Box:
    """A box that holds the new rows' prior with probability 1 - delta, if only that has shifted.

    Every likelihood p_kt, and every new share q_t, gets binomial limits. A prior is kept if

        prior @ (lower p_t) <= upper q_t  and  lower q_t <= prior @ (upper p_t)  for every t,

    and two linear programs give each class's least and greatest share.

    Parameters
    ----------
    counts : K x T labelled rows, by class and profile. They must not have shaped the profiles.
    new_counts : T unlabelled ones. Few profiles give the narrowest box.

    Raises
    ------
    InfeasibleError
        If no prior explains the new rows.

    Examples
    --------
    >>> box = prior_box([[8000, 2000], [4000, 6000]], [680, 320])
    >>> print(box.lower[1].round(2), box.upper[1].round(2))
    0.19 0.42
    """
    table, new = _table_and_counts(counts, "counts", new_counts, "new_counts")
    K, T = table.shape
    n_limits = 2 * (K + 1) * (1 if T == 2 else T)  # of two profiles, each fixes the other
    share = checks.fraction(delta, "delta") / n_limits
    p_low, p_high = binomial_limits(table, table.sum(axis=1, keepdims=True), share)
    q_low, q_high = binomial_limits(new, new.sum(), share)
    rows, limits = np.vstack([p_low.T, -p_high.T]), np.r_[q_high, -q_low]

    def least(cost: ArrayLike) -> float:
        if not (result := over_simplex(K, cost, rows, limits)):
            raise InfeasibleError(
                "No prior explains the new rows: no mixture of the classes would look like them. "
                "The classes themselves have changed, or the measurements. That needs new labels."
            )
        return result.fun

    lower, upper = np.array([(least(share), -least(-share)) for share in np.eye(K)]).clip(0, 1).T
    return Box(lower, upper)


def _table_and_counts(table: ArrayLike, name: str, counts: ArrayLike, other: str) -> tuple:
    table, counts = checks.non_negative(table, name, 2), checks.non_negative(counts, other, 1)
    if len(counts) != table.shape[1]:
        raise ValueError(f"{other} needs one number for each of the {table.shape[1]} profiles.")
    return table, counts
