"""The box-constrained simplex U of eq. (6): the priors that we are prepared to meet."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import exprel

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError, Seed
from minimaxlab.minimax.problem import Prior
from minimaxlab.records import Record

ROUNDING = 1e-7
MOST_CORNERS = 2**11  # for each free share: enough for any box on 12 classes


class Box(Record):
    """The priors with `lower[k] <= prior[k] <= upper[k]` for every class k.

    Raises `InfeasibleError` if there is no such prior.

    Examples
    --------
    >>> box = Box([0.1, 0, 0], [1, 1, 0.6])
    >>> box.project([0.1, 0.5, 1.2])
    array([0.1, 0.3, 0.6])
    >>> box.worst_prior([0.0, 0.2, 0.9])
    array([0.1, 0.3, 0.6])
    """

    lower: Array
    upper: Array

    def __init__(self, lower: ArrayLike, upper: ArrayLike) -> None:
        lower = checks.proportions(checks.numbers(lower, "lower", 1), "lower")
        upper = checks.proportions(checks.numbers(upper, "upper", 1), "upper")
        _check_not_empty(lower, upper)
        # Mend bounds that exclude every prior by floating-point error alone.
        lower = lower / max(lower.sum(), 1)
        upper = np.maximum(upper / min(upper.sum(), 1), lower)
        self._freeze(lower=lower, upper=upper)

    @classmethod
    def simplex(cls, n_classes: int) -> Self:
        """The box that holds every prior."""
        return cls(np.zeros(n_classes), np.ones(n_classes))

    @classmethod
    def around(cls, center: ArrayLike, radius: ArrayLike) -> Self:
        """The priors within `radius` (one number, or one per class) of the prior `center`."""
        center = checks.distributions(center, "center")
        radius = checks.proportions(radius, "radius")
        if radius.shape not in ((), center.shape):
            raise ValueError(f"radius must be one number or {len(center)}, one per class.")
        return cls((center - radius).clip(min=0), (center + radius).clip(max=1))

    @classmethod
    def from_beta(cls, training_prior: ArrayLike, minimax_prior: ArrayLike, beta: float) -> Self:
        """B_beta of eq. (19): around the training prior, beta of the way to the minimax prior."""
        center = checks.distributions(training_prior, "training_prior")
        target = checks.distributions(minimax_prior, "minimax_prior", len(center))
        beta = checks.fraction(beta, "beta", closed=True)
        return cls.around(center, beta * np.abs(center - target).max())

    @property
    def n_classes(self) -> int:
        return len(self.lower)

    @property
    def is_simplex(self) -> bool:
        """Whether it holds every prior."""
        return bool((self.lower == 0).all() and (self.upper == 1).all())

    @property
    def is_one_prior(self) -> bool:
        return bool((self.upper - self.lower).max() < 1e-12)  # a sum of shares rounds

    def contains(self, prior: ArrayLike) -> bool:
        """Whether `prior` sums to 1 and respects the bounds."""
        return bool(np.abs(self.project(prior) - np.asarray(prior)).max() <= ROUNDING)

    def project(self, point: ArrayLike) -> Prior:
        """The nearest prior of the box: clip(point - shift), with the shift that sums it to 1."""
        point = self._per_class(point, "point")
        # The sum falls as the shift grows, and is linear between these 2K breakpoints.
        shifts = np.sort(np.concatenate([point - self.upper, point - self.lower]))[::-1]
        sums = (point - shifts[:, None]).clip(self.lower, self.upper).sum(axis=1)
        return (point - np.interp(1, sums, shifts)).clip(self.lower, self.upper)

    def rescale(self, weights: Array) -> Prior:
        """clip(factor * weights), with the factor that sums it to 1: `project`, for products."""
        weights = weights.clip(min=1e-12)
        factors = np.sort(np.concatenate([self.lower / weights, self.upper / weights]))
        sums = (factors[:, None] * weights).clip(self.lower, self.upper).sum(axis=1)
        return (np.interp(1, sums, factors) * weights).clip(self.lower, self.upper)

    def worst_priors(self, risks: Array) -> Array:
        """`worst_prior` for each row of an n x K stack of risks."""
        order, added = np.argsort(-risks, kind="stable"), np.empty(risks.shape)
        filled = (self.upper - self.lower)[order].cumsum(axis=1)
        spare = max(1 - self.lower.sum(), 0)
        np.put_along_axis(added, order, np.diff(filled.clip(max=spare), prepend=0), axis=1)
        return np.minimum(self.lower + added, self.upper)

    def worst_prior(self, risks: ArrayLike) -> Prior:
        """Nature's best reply: the prior of the box that maximises `prior @ risks`.

        Every class gets its lower bound, and the rest goes to the riskiest classes first.
        """
        return self.worst_priors(self._per_class(risks, "risks")[None])[0]

    def worst_risk(self, risks: ArrayLike) -> float:
        """The largest risk over the box, of a rule with these class-conditional risks."""
        return float(self.worst_prior(risks) @ np.asarray(risks))

    def corners(self) -> Array:
        """The vertices of U, one per row. At each, all shares but one are at a bound."""
        widths, spare = self.upper - self.lower, 1 - self.lower.sum()
        found = []
        for free in range(self.n_classes):
            added, still_to_add = np.zeros((1, self.n_classes)), widths.sum()
            for k in np.flatnonzero((widths > 0) & (np.arange(self.n_classes) != free)):
                still_to_add -= widths[k]
                added = np.vstack([added, added + widths[k] * np.eye(self.n_classes)[k]])
                left = spare - added.sum(axis=1)
                added = added[(left >= -1e-12) & (left <= still_to_add + 1e-12)]
                if len(added) > MOST_CORNERS:
                    raise ValueError(
                        f"A box like this on {self.n_classes} classes has too many corners to "
                        "list, as regret must. Merge them to 12 classes, or bound fewer shares."
                    )
            added[:, free] = spare - added.sum(axis=1)
            found.append(self.lower + added[added[:, free] <= widths[free] + 1e-12])
        return np.unique(np.vstack(found).round(12).clip(0, 1) + 0.0, axis=0)

    def sample(self, n: int, random_state: Seed = None) -> Array:
        """n x K priors, independent and exactly uniform over U, however small the box."""
        n, rng = checks.count(n, "n"), checks.generator(random_state)
        widths = self.upper - self.lower
        to_add, to_remove = 1 - self.lower.sum(), self.upper.sum() - 1
        if to_add <= to_remove:
            return self.lower + _uniform_shares(to_add, widths, n, rng)
        return self.upper - _uniform_shares(to_remove, widths, n, rng)

    def _per_class(self, values: ArrayLike, name: str) -> Array:
        vector = checks.numbers(values, name, 1)
        if len(vector) != self.n_classes:
            raise ValueError(f"{name} has {len(vector)} entries; the box has {self.n_classes}.")
        return vector


def box_for(n_classes: int, box: Box | None) -> Box:
    """`box`, checked against the number of classes; the whole simplex if it is None."""
    if box is None:
        return Box.simplex(n_classes)
    if not isinstance(box, Box):
        raise ValueError(f"box must be a Box(lower, upper), not {box!r}.")
    if box.n_classes != n_classes:
        raise ValueError(f"The box bounds {box.n_classes} classes, but there are {n_classes}.")
    return box


def solve_beta(
    solve: Callable[[Box], Any], training_prior: Prior, minimax_prior: Prior, beta: float
) -> tuple[Box, Any]:
    """B_beta, and what `solve` makes of it: Bayes's rule at beta = 0, and minimax at 1."""
    box = Box.from_beta(training_prior, minimax_prior, beta)
    # At beta = 1 the minimax prior is on the box's edge, where other rules tie with minimax.
    return box, solve(Box.simplex(box.n_classes) if beta == 1 else box)


def _uniform_shares(total: float, caps: Array, n: int, rng: np.random.Generator) -> Array:
    """n uniform ways to split `total` (at most half the sum of `caps`) into capped shares.

    Draw all shares but the widest from densities proportional to exp(-rate * share), and give
    the widest what is left. The draw then has density proportional to exp(rate * left), so
    keeping it with probability exp(-rate * left) makes it uniform. Any rate is exact; the one
    whose mean shares sum to `total` keeps about one draw in sqrt(K).
    """
    if total < 1e-14:
        return np.zeros((n, len(caps)))

    def mean_excess(rate: float) -> float:
        return (1 - 1 / exprel(rate * caps)).sum() / rate - total

    rate = 0.01 / caps.max()
    if mean_excess(rate) > 0:
        rate = brentq(mean_excess, rate, 2 * len(caps) / total)
    widest, kept = caps.argmax(), np.empty((0, len(caps)))
    while len(kept) < n:
        shares = -np.log1p(rng.random((n + 100, len(caps))) * np.expm1(-rate * caps)) / rate
        shares[:, widest] = left = total - np.delete(shares, widest, axis=1).sum(axis=1)
        keep = (left >= 0) & (left <= caps[widest]) & (rate * left <= rng.exponential(size=n + 100))
        kept = np.vstack([kept, shares[keep]])
    return kept[:n]


def _check_not_empty(lower: Array, upper: Array) -> None:
    if lower.shape != upper.shape:
        raise ValueError(f"lower has {len(lower)} entries and upper {len(upper)}: one per class.")
    if (crossed := np.flatnonzero(lower > upper + ROUNDING)).size:
        k = crossed[0]
        cause = f"lower[{k}] = {lower[k]:g} is above upper[{k}] = {upper[k]:g}. Swap them"
    elif lower.sum() > 1 + ROUNDING:
        cause = f"its lower bounds sum to {lower.sum():.7g}, more than 1. Lower one"
    elif upper.sum() < 1 - ROUNDING:
        cause = f"its upper bounds sum to {upper.sum():.7g}, less than 1. Raise one"
    else:
        return
    raise InfeasibleError(f"The box holds no prior: {cause}.")
