"""A chance constraint whose uncertain quantity takes finitely many values, with known chances."""

from bisect import bisect

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import linprog
from scipy.special import comb
from scipy.stats import binom

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError, Seed
from minimaxlab.minimax.programs import over_simplex
from minimaxlab.neyman_pearson.bounds import least_scenarios
from minimaxlab.neyman_pearson.chance import ChanceSolution, Objective, solve_chance_constrained
from minimaxlab.neyman_pearson.convex import Weights
from minimaxlab.neyman_pearson.surrogates import Surrogate, get_surrogate
from minimaxlab.records import Record

ROUNDING = 1e-9  # an F this small, beside its scenario's largest value, is 0 and so is no failure
TIGHT = {"primal_feasibility_tolerance": ROUNDING / 10}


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

    @property
    def _scales(self) -> Array:
        """The size of each scenario's values. Only the sign of F matters, so it can divide F."""
        largest = np.abs(self.values).max(axis=1)
        return np.where(largest > 0, largest, 1)

    def shortfalls(self, weights: ArrayLike) -> Array:
        """F in each scenario. Like the next two methods, it also takes a stack of weights."""
        if np.shape(weights)[-1:] != (self.size,):
            raise ValueError(f"weights needs one number for each of the {self.size} columns.")
        return checks.distributions(weights, "weights") @ self.values.T

    def failure_probability(self, weights: ArrayLike) -> Array:
        """P(F > 0)."""
        return (self.shortfalls(weights) > ROUNDING * self._scales) @ self.probabilities

    def surrogate_risk(self, weights: ArrayLike, surrogate: str | Surrogate = "hinge") -> Array:
        """E phi(F), which is at least P(F > 0)."""
        return get_surrogate(surrogate)(self.shortfalls(weights)) @ self.probabilities

    def cvar(self, weights: ArrayLike, alpha: float) -> Array:
        """The mean of F over its worst share alpha."""
        alpha, F = checks.fraction(alpha, "alpha"), self.shortfalls(weights)
        worst_first = np.argsort(-F)
        taken = np.diff(self.probabilities[worst_first].cumsum(axis=-1).clip(max=alpha), prepend=0)
        return (taken * np.take_along_axis(F, worst_first, axis=-1)).sum(axis=-1) / alpha

    def solve_cvar(self, costs: ArrayLike, alpha: float) -> Weights:
        """The cheapest weights with `cvar` <= 0, which implies P(F > 0) <= alpha.

        CVaR is the least t + E max(F - t, 0) / alpha. So this is a linear program in the weights,
        t, and a u_s >= max(F_s - t, 0) for each scenario.
        """
        alpha, costs, n = checks.fraction(alpha, "alpha"), self._costs(costs), len(self.values)
        values = self.values / (np.abs(self.values).max() or 1)
        rarest = self.probabilities[self.probabilities > 0].min()  # a smaller alpha changes nothing
        rows = sparse.block_array(
            [
                [values, -np.ones((n, 1)), -sparse.eye_array(n)],
                [None, np.ones((1, 1)), self.probabilities[None] / max(alpha, rarest)],
            ]
        )
        costs, bounds = np.r_[costs, np.zeros(n + 1)], [(None, None)] + [(0, None)] * n
        result = over_simplex(self.size, costs, rows, np.zeros(n + 1), bounds, options=TIGHT)
        if not result:
            raise InfeasibleError(
                f"No weights have a CVaR of at most 0 at alpha = {alpha:g}. Raise alpha, or add a "
                "safer column."
            )
        weights = result.x[: self.size].clip(min=0) + 0.0
        if self.failure_probability(weights) > alpha + ROUNDING * alpha:
            raise ValueError("Some scenarios' values are too small beside the others to be solved.")
        return weights

    def solve_exact(self, costs: ArrayLike, alpha: float) -> Weights:
        """The cheapest weights with P(F > 0) <= alpha; at alpha = 0, the robust solution.

        A 0-1 variable z_s excuses each scenario: F_s <= z_s, and `probabilities @ z <= alpha`.
        The time that this integer program takes can grow exponentially with S.
        """
        alpha, costs = checks.fraction(alpha, "alpha", closed=True), self._costs(costs)
        values, allowed = self.values / self._scales[:, None], alpha + ROUNDING * alpha
        is_weight = np.arange(self.size + len(values)) < self.size
        excuses = [(0, int(chance <= allowed)) for chance in self.probabilities]
        budget = np.r_[0 * costs, self.probabilities / (alpha or 1)]
        rows = [*np.c_[values, -np.eye(len(values))], budget]
        limits = [0] * len(values) + [1]
        scaled = np.r_[costs, np.zeros(len(values))] * 1e3  # HiGHS also stops at a gap of 1e-6
        how: dict = {"integrality": ~is_weight, "options": {"mip_rel_gap": 0}}
        while True:
            if not (result := over_simplex(self.size, scaled, rows, limits, excuses, **how)):
                raise InfeasibleError(
                    f"All weights fail with probability above {alpha:g}. Raise alpha, or add a "
                    "safer column."
                )
            # HiGHS lets z and the budget slip by 1e-6. So solve again with these excuses fixed, and
            # if that breaks alpha, rule them out.
            is_excused = result.x[~is_weight] > 0.5
            weights = _cheapest(costs, values[~is_excused])
            if weights is not None and self.failure_probability(weights) <= allowed:
                return weights
            rows.append(np.r_[0 * costs, np.where(is_excused, 1, -1)])
            limits.append(is_excused.sum() - 1)

    def solve_discarding(
        self, costs: ArrayLike, counts: ArrayLike, alpha: float, delta: float
    ) -> Weights:
        """The cheapest weights that fail in at most `droppable_draws` of the draws in `counts`.

        They have P(F > 0) <= alpha on 1 - delta of samples, if the draws are independent, some
        weights never fail, and the cheapest weights are always unique. `probabilities` is not
        used. The best draws to drop are found by `solve_exact`, which is slow with many scenarios.

        >>> storm = Scenarios([[-1, -1], [-1, 1]], [0.95, 0.05])
        >>> [storm.solve_discarding([1, 0], [100 - m, m], 0.1, 0.05) for m in (4, 5)]
        [array([0., 1.]), array([0.5, 0.5])]
        """
        counts = checks.non_negative(counts, "counts", 1)
        checks.refuse(counts % 1 != 0, counts, "counts", "give numbers of draws")
        seen = Scenarios(self.values, checks.row_shares(counts, len(self.values), "counts"))
        n = int(counts.sum())
        return seen.solve_exact(costs, droppable_draws(n, max(self.size - 1, 1), alpha, delta) / n)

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
        """Moved to [0, 1], which changes no solution: HiGHS's tolerances are absolute."""
        costs = checks.numbers(costs, "costs", 1)
        if len(costs) != self.size:
            raise ValueError(f"costs needs one number for each of the {self.size} columns.")
        return (costs - costs.min()) / (np.ptp(costs) or 1)


def _cheapest(costs: Array, values: Array) -> Weights | None:
    """The cheapest weights that fail in none of these scenarios, if there are any."""
    result = linprog(
        costs, values, np.zeros(len(values)), [np.ones(len(costs))], [1], options=TIGHT
    )
    return result.x.clip(min=0) + 0.0 if result.success else None


def discarding_bound(n: int, n_dropped: int, n_free: int, alpha: float) -> float:
    """A bound on the share of samples with P(F > 0) > alpha, if up to r of n draws are dropped.

    Campi and Garatti's term for j is for a solution that fails in exactly j draws. Draws that tie
    can leave j below r, so the terms are added up. With one variable, the last is enough.

    >>> round(discarding_bound(46, 0, 2, 0.1), 3), round(discarding_bound(100, 4, 1, 0.1), 3)
    (0.048, 0.024)
    """
    n, r = checks.count(n, "n", 0), checks.count(n_dropped, "n_dropped", 0)
    k, alpha = checks.count(n_free, "n_free"), checks.fraction(alpha, "alpha")
    j = np.arange(r if k == 1 else 0, r + 1)
    ways, chances = comb(j + k - 1, j), binom.cdf(j + k - 1, n, alpha)
    return float(min(ways @ chances, 1)) if ways[-1] < 1e300 else 1.0  # past that, floats fail


def droppable_draws(n: int, n_free: int, alpha: float, delta: float) -> int:
    """The largest r whose `discarding_bound` is at most delta.

    >>> [droppable_draws(n, 2, 0.1, 0.05) for n in (46, 200, 1000)]
    [0, 8, 67]
    """
    if (n := checks.count(n, "n", 0)) < (needed := least_scenarios(alpha, n_free, delta)):
        raise InfeasibleError(
            f"alpha = {alpha:g} and delta = {delta:g} need at least {needed:,} draws, even with "
            f"none dropped, but there are {n:,}. Raise alpha or delta, or draw more."
        )
    return bisect(range(1, n), delta, key=lambda r: discarding_bound(n, r, n_free, alpha))


def objective_range(objective: Objective, size: int) -> float:
    """max f - min f over the simplex. A convex f is largest at a vertex.

    >>> objective_range([3, 1, 2], 3), round(objective_range(lambda w: w @ w, 4), 4)
    (2.0, 0.75)
    """
    never_fails = Scenarios(-np.ones((1, size)), [1])
    lowest = never_fails.solve_convexified(objective, 0.5).value
    heights = [objective(vertex) for vertex in np.eye(size)] if callable(objective) else objective
    return float(np.max(heights)) - lowest
