"""A chance constraint whose uncertain quantity takes finitely many values, with known chances."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError, Seed
from minimaxlab.neyman_pearson.chance import ChanceSolution, Objective, solve_chance_constrained
from minimaxlab.neyman_pearson.convex import Weights
from minimaxlab.neyman_pearson.surrogates import Surrogate, get_surrogate
from minimaxlab.records import Record

ROUNDING = 1e-9  # an F this small is 0, and so is no failure


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Scenarios(Record):
    """Weights fail in scenario s if F = `values[s] @ weights` is positive.

    Parameters
    ----------
    values : S x M
        g_j in each scenario, in [-1, 1].
    probabilities : S numbers
        The probability (or the count) of each scenario.

    Examples
    --------
    >>> storm = Scenarios([[-1, -1], [-1, 1]], [0.9, 0.1])
    >>> print(storm.failure_probability([[0.5, 0.5], [0.4, 0.6]]))
    [0.  0.1]
    >>> storm.solve_exact([1, 0], alpha=0.05), storm.solve_convexified([1, 0], 0.05).weights
    (array([0.5, 0.5]), array([0.75, 0.25]))
    """

    values: Array
    probabilities: Array

    def __init__(self, values: ArrayLike, probabilities: ArrayLike) -> None:
        values = checks.votes(values, "values")
        shares = checks.row_shares(probabilities, len(values), "probabilities")
        self._freeze(values=values, probabilities=shares)

    @property
    def size(self) -> int:
        """M, the number of weights."""
        return self.values.shape[1]

    def shortfalls(self, weights: ArrayLike) -> Array:
        """F in each scenario. Like the next two methods, it also takes a stack of weights."""
        if np.shape(weights)[-1:] != (self.size,):
            raise ValueError(f"weights needs one number for each of the {self.size} columns.")
        return checks.distributions(weights, "weights") @ self.values.T

    def failure_probability(self, weights: ArrayLike) -> Array:
        """P(F > 0)."""
        return (self.shortfalls(weights) > ROUNDING) @ self.probabilities

    def surrogate_risk(self, weights: ArrayLike, surrogate: str | Surrogate = "hinge") -> Array:
        """E phi(F), which is at least P(F > 0)."""
        return get_surrogate(surrogate)(self.shortfalls(weights)) @ self.probabilities

    def solve_exact(self, costs: ArrayLike, alpha: float) -> Weights:
        """The cheapest weights with P(F > 0) <= alpha; at alpha = 0, the robust solution.

        A 0-1 variable z_s excuses each scenario: F_s <= z_s, and `probabilities @ z <= alpha`.
        The time that this integer program takes can grow exponentially with S.
        """
        alpha, costs = checks.fraction(alpha, "alpha", closed=True), self._costs(costs)
        is_weight = np.arange(self.size + len(self.values)) < self.size
        excuses = np.c_[self.values, -np.eye(len(self.values))]
        budget = np.r_[np.zeros(self.size), self.probabilities]
        can_excuse = self.probabilities <= alpha + ROUNDING * alpha
        result = linprog(
            np.r_[(costs - costs.min()) / (np.ptp(costs) or 1), np.zeros(len(self.values))],
            A_ub=np.vstack([excuses, budget / (alpha or 1)]),  # HiGHS's tolerances are absolute
            b_ub=np.r_[np.zeros(len(self.values)), 1],
            A_eq=[is_weight],
            b_eq=[1],
            bounds=[(0, 1)] * self.size + [(0, int(can)) for can in can_excuse],
            integrality=~is_weight,
        )
        if not result.success:
            raise InfeasibleError(
                f"All weights fail with probability above {alpha:g}. Raise alpha, or add a safer "
                "column."
            )
        return result.x[is_weight].clip(min=0) + 0.0

    def solve_convexified(
        self, objective: Objective, alpha: float, surrogate: str | Surrogate = "hinge"
    ) -> ChanceSolution:
        """The cheapest weights with E phi(F) <= alpha (Nemirovski and Shapiro)."""
        return solve_chance_constrained(
            objective,
            self.values,
            counts=self.probabilities,
            alpha=alpha,
            delta=0.5,  # unused: a known distribution needs no margin
            surrogate=surrogate,
            constraint="empirical",
        )

    def sample(self, n: int, random_state: Seed = None) -> Array:
        """How often each scenario occurs in n independent draws."""
        return checks.generator(random_state).multinomial(checks.count(n, "n"), self.probabilities)

    def _costs(self, costs: ArrayLike) -> Array:
        costs = checks.numbers(costs, "costs", 1)
        if len(costs) != self.size:
            raise ValueError(f"costs needs one number for each of the {self.size} columns.")
        return costs


def objective_range(objective: Objective, size: int) -> float:
    """max f - min f over the simplex. A convex f is largest at a vertex.

    >>> objective_range([3, 1, 2], 3), round(objective_range(lambda w: w @ w, 4), 4)
    (2.0, 0.75)
    """
    never_fails = Scenarios(-np.ones((1, size)), [1])
    lowest = never_fails.solve_convexified(objective, 0.5).value
    heights = [objective(vertex) for vertex in np.eye(size)] if callable(objective) else objective
    return float(np.max(heights)) - lowest
