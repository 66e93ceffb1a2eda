"""Invented populations, whose true errors and best possible rules are known."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from minimaxlab import checks
from minimaxlab.checks import Array, Seed
from minimaxlab.minimax.problem import DiscreteProblem
from minimaxlab.neyman_pearson.scenarios import Scenarios
from minimaxlab.neyman_pearson.vote_model import VoteModel
from minimaxlab.records import Record

TRIANGLE = 3 * np.array([[0, 0], [1, 0], [0.5, 3**0.5 / 2]])  # the means of `three_gaussians`
CLINIC_CLASSES = ("healthy", "sick")
TEST_NAMES = ("ECG", "blood test", "scan")
ASSETS = ("cash", "bonds", "property")
INTEREST_LOST = (3.0, 1.5, 0.0)  # in percent a year, against holding property alone

# Each scenario's probability, and the share of each asset that cannot be drawn in it.
FROZEN = {
    "calm": (0.89, [0.0, 0.0, 0.0]),
    "rate shock": (0.04, [0.0, 1.0, 0.4]),
    "slump": (0.06, [0.0, 0.4, 1.0]),
    "crash": (0.01, [0.2, 1.0, 1.0]),
}


class GaussianModel(Record):
    """The protected class, -1, is N(0, I). The other class, +1, is N(mean, I).

    Examples
    --------
    >>> round(GaussianModel([0.8, 0.6, 0.5, 0.3, 0.2]).best_type2(0.1), 3)
    0.543
    """

    mean: Array

    def __init__(self, mean: ArrayLike = (0.8, 0.6, 0.5, 0.3, 0.2)) -> None:
        self._freeze(mean=checks.numbers(np.atleast_1d(mean), "mean", 1))

    def sample(
        self, n_protected: int, n_other: int, random_state: Seed = None
    ) -> tuple[Array, Array]:
        """Shuffled `(X, y)` with these class sizes; `class_sizes` draws the sizes too."""
        sizes = [checks.count(n_protected, "n_protected", 0), checks.count(n_other, "n_other", 0)]
        rng = checks.generator(random_state)
        y = rng.permutation(np.repeat([-1, 1], sizes))
        return rng.normal(size=(len(y), len(self.mean))) + np.outer(y == 1, self.mean), y

    def best_type2(self, alpha: float) -> float:
        """The Neyman-Pearson lemma: no classifier with type I error at most alpha does better.

        The likelihood ratio grows with `x @ mean`, so the best test is a threshold on that.
        """
        return float(ndtr(-ndtri(checks.fraction(alpha, "alpha")) - np.linalg.norm(self.mean)))

    def threshold_errors(
        self, cut: ArrayLike, direction: ArrayLike | None = None
    ) -> tuple[Any, Any]:
        """The exact errors of saying +1 where `x @ direction > cut`, for one cut or many.

        By default, `direction` picks the first feature.
        """
        axis = np.eye(len(self.mean))[0] if direction is None else np.asarray(direction, float)
        cut, length = np.asarray(cut, float), np.linalg.norm(axis)
        return ndtr(-cut / length), ndtr((cut - axis @ self.mean) / length)

    def linear_errors(self, score: Callable[[Array], Array]) -> tuple[float, float]:
        """The exact errors of an affine score, such as a linear model's `decision_function`."""
        size = len(self.mean)
        origin, *units, far = score(np.vstack([np.zeros(size), np.eye(size), np.full(size, -3.0)]))
        direction = np.array(units) - origin
        if abs(far - origin + 3 * direction.sum()) > 1e-4 * np.abs(direction).sum():
            raise ValueError("This score is not affine. Use estimated_errors.")
        type1, type2 = self.threshold_errors(-origin, direction)
        return float(type1), float(type2)

    def estimated_errors(
        self, classifier: Any, n_rows: int = 100_000, random_state: Seed = 0
    ) -> tuple[float, float]:
        """The errors of any fitted classifier, on `n_rows` new rows of each class."""
        X, y = self.sample(n_rows, n_rows, random_state)
        is_wrong = classifier.predict(X) != y
        return float(is_wrong[y == -1].mean()), float(is_wrong[y == 1].mean())

    def stumps(self, cuts: ArrayLike = (0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4)) -> VoteModel:
        """A stump on the first feature at each sorted cut, then the constant -1."""
        edges = np.concatenate([[-np.inf], np.sort(checks.numbers(cuts, "cuts", 1)), [np.inf]])
        patterns = np.where(edges[:-1, None] >= edges[1:], 1, -1)  # a row for each interval
        return VoteModel(patterns, np.diff(ndtr(edges)), np.diff(ndtr(edges - self.mean[0])))


def three_gaussians(n_per_class: int, random_state: Seed = None) -> tuple[Array, Array]:
    """Shuffled `(X, y)`: classes 0, 1 and 2 are unit Gaussians on a triangle of side 3."""
    rng = checks.generator(random_state)
    y = rng.permutation(np.repeat([0, 1, 2], checks.count(n_per_class, "n_per_class")))
    return TRIANGLE[y] + rng.normal(size=(len(y), 2)), y


def clinic_problem() -> DiscreteProblem:
    """250 made-up patients: a clear scan without and with chest pain, then a shadow likewise.

    >>> clinic_problem().likelihoods[1]
    array([0.1, 0.3, 0.1, 0.5])
    """
    return DiscreteProblem.from_counts([[120, 40, 30, 10], [5, 15, 5, 25]])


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


def reserve_fund() -> Scenarios:
    """A clinic must be able to draw half of its reserve fund at once.

    g_j = 2 (frozen share of asset j) - 1, so F > 0 when over half of the fund is frozen.

    >>> print(reserve_fund().failure_probability(np.eye(3)).round(2))
    [0.   0.05 0.07]
    """
    probabilities, frozen = zip(*FROZEN.values(), strict=True)
    return Scenarios(2 * np.array(frozen) - 1, probabilities)
