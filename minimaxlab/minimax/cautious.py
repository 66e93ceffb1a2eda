"""A minimax rule from estimated risks: Nature answers them as they might be, not as counted.

Where a miss costs 100, one row moves a counted risk by more than the whole rule can gain. So each
risk is estimated with care, and given the spread of its sampling error. The rule that is sought
has the least *mean* worst-case risk over that spread.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import Array, Indices
from minimaxlab.minimax.box import Box, box_for
from minimaxlab.minimax.confidence import normal_draws
from minimaxlab.minimax.exact import MinimaxSolution, solve_minimax
from minimaxlab.minimax.problem import (
    DiscreteProblem,
    Prior,
    Risks,
    confusion_risks,
    count_table,
    loss_variances,
)

HALF_A_ROW = 0.5  # stands in for the errors that a sample was too small to show
STRAYS = 0.2  # rows of a dear class that may look like the others, whatever the likelihoods say
MODEL_ROWS = 20  # a count of this many rows is worth as much as what the likelihoods expect
N_STEPS = 80


def cautious_prior(
    likelihoods: ArrayLike,
    y: ArrayLike,
    loss: ArrayLike | None = None,
    box: Box | None = None,
    *,
    weights: ArrayLike | None = None,
    sizes: ArrayLike | None = None,
    strays: ArrayLike = STRAYS,
) -> Prior:
    """The prior at which `MinimaxClassifier` decides: Nature's mean reply to its own Bayes rule.

    Each step estimates the risks of the Bayes rule at the prior so far, draws risks that could be
    the true ones, and moves toward the mean of Nature's best replies to those. With no box, a
    class's share ends as the chance that it is the worst off. The rule is then::

        ((likelihoods * prior) @ loss).argmin(axis=1)

    Parameters
    ----------
    likelihoods : n x K, of held-out rows. Only the ratios within a row matter.
    y : each row's class number, from 0 to K - 1
    loss, box : as in `DiscreteProblem` and `solve_minimax`
    weights : one for each row, if the rows are not to count equally within their class
    sizes : the number of independent rows behind each class, if not those given
    strays : how much of a row of a dear class may look like the others; one number, or K

    Examples
    --------
    >>> y = np.repeat([0, 1], 1000)
    >>> x = np.random.default_rng(0).normal(3 * y)
    >>> likelihoods = np.exp(-((x[:, None] - [0, 3]) ** 2) / 2)
    >>> cautious_prior(likelihoods, y, [[0, 1], [100, 0]]).round(1)
    array([0.6, 0.4])
    """
    strays = checks.proportions(strays, "strays")
    rows = HeldOut(*_checked(likelihoods, y, weights, sizes), strays)
    loss, box = checks.loss_matrix(loss, len(rows.sizes)), box_for(len(rows.sizes), box)
    cautions, stakes = caution(loss), np.ptp(loss, axis=1)
    guess = box.rescale(1 / (stakes + 1e-9 * (stakes.max() or 1)))  # a dear class needs less weight
    restraint = 4 * guess / np.sqrt(rows.sizes)  # with few rows, no class is given away

    def toward_the_reply(prior: Prior) -> Array:
        table = rows.estimated(decisions(rows.likelihoods, prior, loss), cautions)
        risks, variances = confusion_risks(table, loss), loss_variances(table, loss)
        replies = box.worst_priors(possible_risks(risks, variances, rows.sizes))
        reply = replies.mean(axis=0) + restraint
        return np.log((reply + 1e-300) / (prior + 1e-300))

    return climb(toward_the_reply, box, box.rescale(guess**0.5))


def climb(push: Callable[[Prior], Array], box: Box, start: Prior) -> Prior:
    """Algorithm 1 with steps that multiply, so that a share may be tiny. The later half's mean."""
    path = [start]
    for n in range(2, N_STEPS + 1):
        path.append(box.rescale(path[-1] * np.exp(push(path[-1]).clip(-1, 1) * 2 / n**0.85)))
    return np.mean(path[N_STEPS // 2 :], axis=0)


def decisions(likelihoods: Array, prior: Prior, loss: Array) -> Indices:
    """Eq. (12), with each row as a profile of its own."""
    return (likelihoods @ (prior[:, None] * loss)).argmin(axis=1)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows whose likelihoods come from a model that did not see them."""

    likelihoods: Array  #: n x K, and each row sums to 1
    y: Indices
    weights: Array  #: they sum to 1 in each class
    sizes: Array  #: the independent rows of each class
    strays: Any = STRAYS

    def counted(self, said: Indices) -> Array:
        """K x K shares of each class by decision."""
        return count_table(self.y, said, len(self.sizes), len(self.sizes), self.weights)

    def estimated(self, said: Indices, cautions: Array) -> Array:
        """The counts, moved toward `expected_table` where they are small.

        An ordinary class goes half of the way. A dear one goes all of it, but only upward.
        """
        counted, strays = self.counted(said), cautions * stray_shares(self.strays, self.sizes)
        expected = expected_table(self.likelihoods, said, len(counted), self.weights, strays)
        n_rows = self.sizes[:, None] * np.maximum(counted, expected)
        step = (expected - counted) * MODEL_ROWS / (MODEL_ROWS + n_rows)
        return raised_toward(counted + step.clip(min=0), counted + step / 2, cautions)


def expected_table(
    likelihoods: Array, profiles: Indices, n_profiles: int, weights: Array, strays: Any = 0
) -> Array:
    """K x T shares, with every row counted for every class, by its posterior at equal priors.

    It sees errors too rare to count, but trusts the likelihoods, except that a share `strays` of
    each class may look like the other classes. Each class's `weights` sum to 1.
    """
    table = np.array([np.bincount(profiles, weights * each, n_profiles) for each in likelihoods.T])
    table = table / (table.sum(axis=1, keepdims=True) + 1e-300)
    others = (table.sum(axis=0) - table) / (len(table) - 1)
    return np.maximum(table, np.reshape(strays, (-1, 1)) * others)


def stray_shares(strays: Any, sizes: Array) -> Array:
    """As a share of each class. Few rows show little of a tail, so they get more, up to one row."""
    return np.minimum(strays * np.maximum(MODEL_ROWS / sizes, 1), 1) / sizes


def raised_toward(floor: Array | float, counts: Array, cautions: Array) -> Array:
    """The counts, with each class's raised toward the floor as far as its caution says."""
    return counts + cautions[:, None] * np.maximum(floor - counts, 0)


def caution(loss: Array) -> Array:
    """For each class: 0 if its errors cost at most twice a blind coin's risk, as under the 0-1
    loss, and nearly 1 if they are far dearer."""
    over_the_least = loss - loss.min(axis=1, keepdims=True)
    ordinary = 2 * blind_coin(over_the_least).risk * (1 + 1e-6)
    stakes = over_the_least.max(axis=1)
    return 1 - np.divide(ordinary, stakes, out=np.ones(len(loss)), where=stakes > ordinary)


def possible_risks(risks: Risks, variances: Array, sizes: Array, are_means: bool = False) -> Array:
    """Draws x K: what the true risks might be, from the `variances` of the loss on one row.

    A risk that rests on e errors is unsure by a factor of exp(1 / sqrt(e + 1/2)). The estimates
    are the medians of the draws, unless they `are_means`, as a table's counts are.
    """
    spread = np.sqrt(variances / (sizes * risks**2 + HALF_A_ROW * variances + 1e-300))
    return risks * np.exp(spread * normal_draws(len(risks)) - are_means * spread**2 / 2)


def blind_coin(loss: Array, box: Box | None = None) -> MinimaxSolution:
    """The best rule that does not look at the row."""
    return solve_minimax(DiscreteProblem(np.ones((len(loss), 1)), loss), box)


def hedged(
    risks: Array, loss: Array, box: Box, worst: Callable[[Array], Array]
) -> tuple[float, Array]:
    """How often to follow a rule with these `possible_risks`, and the coin to toss otherwise.

    It is always followed if it is expected to beat a blind coin. If not, it is mixed with that coin
    or with the safest single decision, in the share that has the least mean `worst` case.
    """
    blind, safest = blind_coin(loss, box).rule[0], np.eye(len(loss))[worst(loss.T).argmin()]

    def mean_worst(mixture: tuple[float, Array]) -> float:
        return worst(mixture[0] * risks + (1 - mixture[0]) * loss @ mixture[1]).mean()

    if mean_worst((1, blind)) < mean_worst((0, blind)) * (1 - 1e-9):
        return 1.0, blind
    return min(
        [(0.0, blind), *((share, safest) for share in np.linspace(0, 1, 21))], key=mean_worst
    )


def _checked(
    likelihoods: ArrayLike, y: ArrayLike, weights: ArrayLike | None, sizes: ArrayLike | None
) -> tuple[Array, Indices, Array, Array]:
    table, classes = checks.non_negative(likelihoods, "likelihoods", 2), np.asarray(y)
    (n, K), totals = table.shape, table.sum(axis=1)
    checks.refuse(totals == 0, totals, "The sum of likelihoods", "some class must show the row")
    if classes.shape != (n,) or set(np.unique(classes).tolist()) != set(range(K)):
        raise ValueError(
            f"likelihoods has {n} rows and {K} classes, so y needs a class number for each of the "
            f"{n} rows, and must have all of 0 to {K - 1}. "
            "For labels, use np.unique(y, return_inverse=True)[1]."
        )
    classes, shares = classes.astype(np.intp), checks.row_shares(weights, n, "weights")
    totals_by_class = np.bincount(classes, shares)
    checks.refuse(totals_by_class == 0, totals_by_class, "The weight of class", "it needs some")
    shares = checks.shares_of_class(shares, classes)
    sizes = 1 / np.bincount(classes, shares**2) if sizes is None else sizes
    if len(sizes := checks.non_negative(sizes, "sizes", 1)) != K or not sizes.all():
        raise ValueError(f"sizes needs a positive number for each of the {K} classes.")
    return table / totals[:, None], classes, shares, sizes
