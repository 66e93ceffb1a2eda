"""The classifier of Rigollet and Tong: a weighted vote under a strict constraint."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError, Seed, quoted
from minimaxlab.classifiers.base import ProtectedClassifier
from minimaxlab.classifiers.caps import naming
from minimaxlab.classifiers.coins import coins_for
from minimaxlab.classifiers.encoding import Encoder
from minimaxlab.classifiers.policies import Vote
from minimaxlab.classifiers.splits import apart_from, hold_out
from minimaxlab.classifiers.summary import of_vote
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.neyman_pearson.drawn import exact_limits, solve_drawn
from minimaxlab.neyman_pearson.margins import (
    GUARANTEED,
    Phi,
    constraint_level,
    least_protected_rows,
)
from minimaxlab.neyman_pearson.program import NPSolution
from minimaxlab.neyman_pearson.stumps import AIMS, Stumps, learn_stumps
from minimaxlab.neyman_pearson.surrogates import DRAWN, SURROGATES, Surrogate
from minimaxlab.neyman_pearson.vote_model import VoteModel

STUMP_PARTS = 5  # default stumps are learned on one part in five of each class


class NPVoteClassifier(ProtectedClassifier):
    """The weighted vote with the least surrogate type II error, under a cap on type I.

    The sample's surrogate type I error is held to alpha minus a margin, so the true one is at most
    alpha with probability 1 - delta. At alpha = 0.1, with 10 base classifiers, that takes 19,173
    protected rows, or 1,199 with `constraint="tight"`. With `randomized=True`, exact binomial
    limits replace the margin, and 50 rows can be enough for a stump to get all the weight.

    Parameters
    ----------
    base_classifiers : list, optional
        Fitted classifiers, or functions from X to votes in [-1, 1] (or booleans), positive for
        the other class. They must not have been built from the rows given to `fit`. By default,
        the constant -1 and nine stumps are learned on a fifth of the rows, set aside for them.
    alpha : the cap on the share of the protected class that is misclassified
    delta : the chance, over training sets, of missing that cap
    surrogate : "hinge", "logit", "exponential", a `Surrogate`, or "zero-one"
        The last is Cannon's program: it picks one base classifier, by 0-1 errors.
    constraint : "strict", "tight", "empirical" or "relaxed"
        "strict" is Rigollet and Tong's margin, and "tight" the hinge's own, a quarter as wide.
        The last two hold the sample to alpha and to alpha + `relaxation`. They are for
        comparison, and guarantee nothing.
    randomized : bool
        For each row, draw one base classifier with the weights as its chances, and follow its
        sign. The program and the cap are then on true errors, as means over that draw. Under
        "strict" and "tight" alike, the weighted mean of the base classifiers' upper confidence
        limits is held to alpha. A function that gives one vote for all rows, as `lambda X: -1`
        does, is kept as that constant, and its limit is 0. `fit` warns if the rows do not show
        more power than alpha, which a blind coin has.
    relaxation : float, optional
        Cannon's epsilon_0; by default sqrt(log(2M / delta) / (2 N-)).
    protected : label, optional
        By default the first in sorted order, so that type I error is the false positive rate.
    random_state : int, optional
        Seeds the split for the default stumps, and the draws.

    Attributes
    ----------
    classes_, protected_, other_ : the labels
    weights_ : the weight of each base classifier
    level_, n_protected_ : what the sample's type I error was held to, and the rows that measured it
        With exact limits, it is their weighted mean that is held, and the level is alpha.
    solution_ : the program's `NPSolution`, whose `type1` is what was held to `level_`
    stumps_ : the default base classifiers, on the encoded columns

    Examples
    --------
    >>> from minimaxlab.datasets import GaussianModel
    >>> X, y = GaussianModel([3]).sample(100_000, 1000, random_state=0)
    >>> round(NPVoteClassifier(alpha=0.2, random_state=0).fit(X, y).level_, 3)
    0.151
    >>> X, y = GaussianModel([3]).sample(557, 1000, random_state=0)
    >>> NPVoteClassifier(alpha=0.2, randomized=True, random_state=0).fit(X, y).level_
    0.2
    """

    def __init__(
        self,
        base_classifiers: Sequence[Any] | None = None,
        *,
        alpha: float = 0.05,
        delta: float = 0.05,
        surrogate: str | Surrogate = "hinge",
        constraint: str = "strict",
        randomized: bool = False,
        relaxation: float | None = None,
        protected: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.base_classifiers = base_classifiers
        self.alpha = alpha
        self.delta = delta
        self.surrogate = surrogate
        self.constraint = constraint
        self.randomized = randomized
        self.relaxation = relaxation
        self.protected = protected
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit, or raise `InfeasibleError` saying what the guarantee would need.

        `groups` is as in `NPThresholdClassifier.fit`.
        """
        with self._fitting(X, y, groups) as sample:
            k, phi, rng = self._read_settings(), self._loss(), np.random.default_rng(self.seed_)
            is_guaranteed = self.constraint in GUARANTEED
            is_exact = self.randomized and is_guaranteed
            with naming(sample, f"Protecting {self.protected_!r}"):
                is_left, protected, other = self._part_rows(sample, k, rng)
                self.n_protected_ = int(protected.sum())
                self.level_ = self.alpha if is_exact else self._level(phi)  # alpha, less a margin

                self.evidence_ = self._voters(sample, is_left, k)
                votes = self._votes(sample.rows)
                if is_exact:
                    self.solution_ = self._solve_on_limits(votes[protected], votes[other])
                    self._warn_of_no_power(votes[other], len(np.unique(sample.units[other])))
                else:
                    self.solution_ = VoteModel(votes, protected, other).solve(self.level_, phi)
            self.weights_, self.policy_ = self.solution_.weights, Vote(self.solution_.weights)

            scores, chose = self.policy_.tally(votes), np.flatnonzero(protected | other)
            if self.randomized:
                self._coins = coins_for(sample, self.seed_)
            says_other = DRAWN(scores) if self.randomized else 1.0 * (scores > 0)
            wrong = np.where(protected, says_other, 1 - says_other)
            self._summary = of_vote(self, sample.take(chose), wrong[chose], is_guaranteed)
        return self

    def __sklearn_clone__(self) -> Self:
        twin = super().__sklearn_clone__()
        twin.base_classifiers = self.base_classifiers  # cloning would have unfitted them
        return twin

    def _part_rows(self, sample: Sample, k: int, rng: np.random.Generator) -> tuple[Array, ...]:
        """Which rows the stumps leave; which of those are protected, one to a group; the others."""
        places, bases = np.arange(len(sample)), self.base_classifiers
        left, is_other = places, sample.y != k
        if bases is None:
            if sample.n_units[k] < 2:
                raise InfeasibleError("2 protected rows are needed, even with no guarantee.")
            fifths = dict.fromkeys([k, 1 - k], slice(None, None, STUMP_PARTS))
            left = apart_from(sample, *hold_out(sample, fifths, rng).values())
        elif not isinstance(bases, list | tuple) or not bases:
            raise ValueError("base_classifiers must be a list of functions or fitted classifiers.")
        protected = left[hold_out(sample.take(left), {k: slice(None)}, rng)[k]]
        is_left = np.isin(places, left)
        other = is_other & is_left if is_other[left].any() else is_other  # a lone row serves twice
        return is_left, np.isin(places, protected), other

    def _voters(self, sample: Sample, is_left: Array, k: int) -> Any:
        if self.base_classifiers is not None:
            voters = OwnVoters(self.base_classifiers, self.protected_, self.other_)
            return voters.with_constants_fixed(sample.rows) if self.randomized else voters
        aside, encoder = sample.take(np.flatnonzero(~is_left)), Encoder(scale=False)
        self.stumps_ = learn_stumps(encoder.fit_transform(aside), aside.y == k, self.alpha)
        return StumpVoters(encoder, self.stumps_)

    def _solve_on_limits(self, protected: Array, other: Array) -> NPSolution:
        misses, never_errs = (protected > 0).sum(axis=0), self.evidence_.is_always_protected
        limits = exact_limits(misses, len(protected), self.delta, never_errs)
        return solve_drawn(limits, (other < 0).mean(axis=0), self.alpha)

    def _warn_of_no_power(self, other: Array, n_units: int) -> None:
        """Any number of rows can keep the cap, by nearly always following the constant."""
        limits = exact_limits(n_units * (other < 0).mean(axis=0), n_units, self.delta, False)
        if (least_power := 1 - limits @ self.solution_.weights) <= self.alpha:
            warnings.warn(
                f"This vote keeps its cap, but its power may be as low as {max(least_power, 0):.3f}"
                f", and a blind coin within the cap has {self.alpha:g}. It needs more rows, or "
                "better base classifiers.",
                stacklevel=3,
            )

    def _loss(self) -> Phi:
        if self.randomized not in (False, True):
            raise ValueError(f"randomized must be True or False, not {self.randomized!r}.")
        if self.randomized:
            if self.surrogate not in ("hinge", SURROGATES["hinge"]):
                raise ValueError("randomized=True solves the hinge program: leave surrogate out.")
            return DRAWN
        if self.surrogate == DRAWN:
            raise ValueError("For the drawn vote, leave surrogate out, and pass randomized=True.")
        return self.surrogate

    def _level(self, phi: Phi) -> float:
        n_base = len(AIMS) + 1 if self.base_classifiers is None else len(self.base_classifiers)
        terms = n_base, self.delta, phi, self.constraint
        advice = "NPThresholdClassifier gives the same guarantee from far fewer rows."
        share = 1 if self.base_classifiers else 1 - Fraction(1, STUMP_PARTS)  # left for the weights
        if phi == "hinge":
            advice = f"With randomized=True, no margin is needed. {advice}"
        try:
            if share < 1 and self.constraint in GUARANTEED:
                in_all = ceil(least_protected_rows(self.alpha, *terms) / share)
                advice = f"The stumps take a fifth first, so {in_all:,} are needed in all. {advice}"
            return constraint_level(self.alpha, self.n_protected_, *terms, self.relaxation)
        except InfeasibleError as error:
            raise InfeasibleError(f"{error} {advice}") from None

    def _score(self, rows: Rows, random_state: Seed) -> Array:
        scores = self.policy_.tally(self._votes(rows))
        if self.randomized:  # positive with the chance that the drawn classifier says "other"
            return DRAWN(scores) - self._coins.for_prediction(rows.keys, random_state)
        return scores

    def _votes(self, rows: Rows) -> Array:
        votes = self.evidence_.scores(rows)
        return np.where(votes > 0, 1.0, -1.0) if self.randomized else votes


@dataclass(frozen=True, eq=False)
class StumpVoters:
    encoder: Any
    stumps: Stumps

    @property
    def is_always_protected(self) -> ArrayLike:
        return np.isposinf(self.stumps.cuts)

    def scores(self, rows: Rows) -> Array:
        return self.stumps.votes(self.encoder.transform(rows))


@dataclass(frozen=True, eq=False)
class OwnVoters:
    """A user's base classifiers, and the two labels."""

    bases: Sequence[Any]
    protected: Any
    other: Any

    @property
    def is_always_protected(self) -> ArrayLike:
        return [base is always_protected for base in self.bases]

    def with_constants_fixed(self, rows: Rows) -> Self:
        """A function that says "protected" once for all the rows is made to say so for ever."""
        bases = list(self.bases)
        for j, base in enumerate(bases):
            if callable(base) and len(vote := self._vote(j, base, rows)) == 1 and vote[0] <= 0:
                bases[j] = always_protected
        return replace(self, bases=bases)

    def scores(self, rows: Rows) -> Array:
        votes = (self._vote(j, base, rows) for j, base in enumerate(self.bases))
        return np.column_stack([np.broadcast_to(vote, len(rows)) for vote in votes])

    def _vote(self, j: int, base: Any, rows: Rows) -> Array:
        X, name = rows.as_given(), f"The votes of base_classifiers[{j}]"
        if hasattr(base, "predict"):
            labels = np.ravel(base.predict(X))
            if strays := set(pd.unique(labels).tolist()) - {self.protected, self.other}:
                raise ValueError(f"{name} include {quoted(strays)}, which is not a label of y.")
            votes = labels == self.other
        elif callable(base):
            votes = np.ravel(base(X))
        else:
            raise ValueError(f"base_classifiers[{j}] is neither a function nor a classifier.")
        if len(votes) not in (1, len(rows)):
            raise ValueError(f"{name} number {len(votes)}, but X has {len(rows)} rows.")
        signed = 2.0 * votes - 1 if votes.dtype == bool else votes
        return checks.votes(signed, name, ndim=1)


def always_protected(X: Any) -> int:
    return -1
