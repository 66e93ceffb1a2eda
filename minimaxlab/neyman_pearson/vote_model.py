"""A population in which the base classifiers show finitely many patterns of votes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError, Seed
from minimaxlab.neyman_pearson.convex import lowest_point
from minimaxlab.neyman_pearson.program import (
    NPSolution,
    solve_finite_class,
    solve_neyman_pearson,
    surrogate_risk,
)
from minimaxlab.neyman_pearson.surrogates import Surrogate, get_surrogate, type1_error, type2_error
from minimaxlab.records import Record

ZERO_ONE = "zero-one"  # in place of a surrogate: Cannon's program over the base classifiers


class VoteModel(Record):
    """True errors are finite sums here, and a sample of any size is one multinomial draw.

    A sample is a `VoteModel` too, whose probabilities are the observed frequencies.

    Parameters
    ----------
    patterns : P x M
        The votes, in [-1, 1], of the M base classifiers on each kind of row.
    protected, other : P numbers
        The probability (or the count) of each pattern within each class.

    Examples
    --------
    >>> model = VoteModel([[-1, -1], [-1, 1]], protected=[0.9, 0.1], other=[0.2, 0.8])
    >>> model.errors([0, 1])
    (0.1, 0.2)
    >>> model.solve(0.1)
    NPSolution(weights=[0.5, 0.5], type1=0.1, type2=1.2, gap=0)
    """

    patterns: Array
    protected: Array
    other: Array

    def __init__(self, patterns: ArrayLike, protected: ArrayLike, other: ArrayLike) -> None:
        patterns = checks.votes(patterns, "patterns")
        self._freeze(
            patterns=patterns,
            protected=checks.row_shares(protected, len(patterns), "protected"),
            other=checks.row_shares(other, len(patterns), "other"),
        )

    @property
    def n_base(self) -> int:
        return self.patterns.shape[1]

    @property
    def is_always_protected(self) -> NDArray[np.bool_]:
        """Which base classifiers say -1 on every pattern, even those of probability 0."""
        return (self.patterns == -1).all(axis=0)

    def base_errors(self) -> tuple[Array, Array]:
        """(R-, R+) of each base classifier alone."""
        return self.protected @ (self.patterns >= 0), self.other @ (self.patterns <= 0)

    def errors(self, weights: ArrayLike) -> tuple[float, float]:
        """(R-, R+) of the vote with these weights."""
        return self._errors(weights, None)

    def surrogate_errors(
        self, weights: ArrayLike, surrogate: str | Surrogate = "hinge"
    ) -> tuple[float, float]:
        """(R_phi-, R_phi+) of the vote with these weights."""
        return self._errors(weights, surrogate)

    def solve(self, level: float, surrogate: str | Surrogate = "hinge") -> NPSolution:
        """The best vote at this level: the oracle of a population, the classifier of a sample."""
        votes = self.patterns
        rows = {"weights_protected": self.protected, "weights_other": self.other}
        if surrogate == ZERO_ONE:
            return solve_finite_class(votes, votes, level, **rows)
        return solve_neyman_pearson(votes, votes, level, surrogate, **rows)

    def least_level(self, surrogate: str | Surrogate = "hinge") -> float:
        """The least R_phi- of any vote. Divided by alpha, it is the smallest admissible epsilon."""
        risk = surrogate_risk(self.patterns, self.protected, get_surrogate(surrogate))
        return risk.value(lowest_point(risk, self.n_base))

    def sample(self, n_protected: int, n_other: int, random_state: Seed = None) -> "VoteModel":
        """The frequencies in two samples of these sizes; `class_sizes` draws the sizes too."""
        if n_protected == 0 or n_other == 0:
            raise InfeasibleError("The sample has no row of one class. Take a larger one.")
        rng = checks.generator(random_state)
        return VoteModel(
            self.patterns,
            rng.multinomial(checks.count(n_protected, "n_protected"), self.protected),
            rng.multinomial(checks.count(n_other, "n_other"), self.other),
        )

    def _errors(self, weights: ArrayLike, phi: str | Surrogate | None) -> tuple[float, float]:
        if np.shape(weights) != (self.n_base,):
            raise ValueError(
                f"weights needs one number for each of {self.n_base} base classifiers."
            )
        scores = self.patterns @ checks.distributions(weights, "weights")
        return type1_error(scores, phi, self.protected), type2_error(scores, phi, self.other)


def class_sizes(n: int, p: float, random_state: Seed = None) -> tuple[int, int]:
    """(N-, N+) among n independent rows with P(Y = +1) = p: the slides' first sampling scheme.

    In the second scheme, the two sizes are simply fixed in advance.
    """
    n = checks.count(n, "n")
    n_other = int(checks.generator(random_state).binomial(n, checks.fraction(p, "p")))
    return n - n_other, n_other
