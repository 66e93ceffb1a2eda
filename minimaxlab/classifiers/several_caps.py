"""Caps on the errors of several classes, which a fit breaks on at most delta of all samples."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.random import Generator, default_rng

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError, Seed
from minimaxlab.classifiers.base import CappedClassifier
from minimaxlab.classifiers.blend import BLEND
from minimaxlab.classifiers.caps import cut, fit_ranking, part_rows, uncut
from minimaxlab.classifiers.coins import coins_for
from minimaxlab.classifiers.cross_fitting import cross_fit
from minimaxlab.classifiers.policies import Cuts
from minimaxlab.classifiers.scorer import is_fixed
from minimaxlab.classifiers.summary import of_several_caps
from minimaxlab.inputs.columns import read_new_rows
from minimaxlab.inputs.labels import read_caps
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.cautious import HeldOut, climb
from minimaxlab.minimax.confidence import binomial_limits
from minimaxlab.neyman_pearson.order_statistics import threshold_rank

PARTS = (np.arange(1, 64) / 64) ** 2  # of the way from a refused cap to 1: finest near the cap


class FirstStep(NamedTuple):
    """A fit, as far as the capped classes' sharing out of the rows."""

    held_out: Sample
    training: Sample
    evidence: Any
    policy: Cuts
    scores: Array  # of the held-out rows
    limits: Array  # the least caps that allow for the held-out rows that are already lost


class NPMulticlassClassifier(CappedClassifier):
    """Any scorer, with a cap on the error of each of several classes.

    The capped classes first share out the rows. Each then gives up rows to the uncapped ones, as
    far as an order statistic of its held-out rows allows, with an equal share of delta. If the
    held-out rows cannot support the caps, `fit` raises `InfeasibleError`. It first looks for looser
    caps that do fit, which takes up to seven more fits of the scorer.

    The chance that a fit both succeeds and breaks a cap is at most delta. That is not a confidence
    of 1 - delta given that it succeeded: where most samples are refused, many of the few fits may
    break a cap. The caps must be fixed before the rows are seen, and each try spends delta again.

    Parameters
    ----------
    estimator : scikit-learn classifier or function, optional
        By default a blend of models. A `FrozenEstimator`, or a function from X to a score for each
        class in sorted order, must have been built from other rows. With a single cap, every row
        of that class then goes to its threshold.
    alpha : {label: cap}
        The share of each named class that may be misclassified. A number caps the first class.
    delta : the chance, over training sets, that a fit succeeds and breaks a cap
    random_state : int, optional
        Seeds the split, the scorer and the order of ties.

    Attributes
    ----------
    classes_ : the labels, sorted
    caps_ : {label: cap}
    estimators_, estimator_ : the fitted scorers, one for each fold if any, and the first of them

    Examples
    --------
    >>> from minimaxlab.datasets import three_gaussians
    >>> model = NPMulticlassClassifier(alpha={0: 0.1, 1: 0.15}, random_state=0)
    >>> X, y = three_gaussians(5000, random_state=1)
    >>> is_wrong = model.fit(*three_gaussians(1000, random_state=0)).predict(X) != y
    >>> print(is_wrong[y == 0].mean() <= 0.1, is_wrong[y == 1].mean() <= 0.15)
    True True
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        alpha: Mapping[Any, float] | float = 0.05,
        delta: float = 0.05,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.delta = delta
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """With `groups`, each cap is on one row of its class, drawn at random from a new group."""
        with self._fitting(X, y, groups) as sample:
            caps, rng = read_caps(self.alpha, self.classes_), default_rng(self.seed_)
            self.caps_ = {self.classes_.tolist()[k]: cap for k, cap in caps.items()}
            delta = checks.fraction(self.delta, "delta") / len(caps)
            step = self._first_step(sample, caps, delta, self.seed_, rng)
            if (step.limits > [*caps.values()]).any():
                raise InfeasibleError(self._refusal(sample, caps, delta))

            held_out, training, self.evidence_, policy, scores, _ = step
            self.estimators_, self.estimator_ = self.evidence_.fitted, self.evidence_.fitted[0]
            self._coins = coins_for(training, self.seed_)
            draws = self._coins.independent(held_out.rows.keys, rng)
            self.policy_ = cut(policy, scores, draws, held_out.y, caps, delta)
            self._summary = of_several_caps(self, held_out, self.policy_.decide(scores, draws))
        return self

    def predict(self, X: Any, random_state: Seed = None) -> np.ndarray:
        """Labels. Rows that tie at a threshold are split as by `NPThresholdClassifier`."""
        rows = read_new_rows(self, X)
        draws = self._coins.for_prediction(rows.keys, random_state)
        return self.classes_[self.policy_.decide(self.evidence_.scores(rows), draws)]

    def _first_step(
        self, sample: Sample, caps: dict[int, float], delta: float, seed: int, rng: Generator
    ) -> FirstStep:
        learns = len(caps) > 1 or not is_fixed(self.estimator)  # the offsets learn too
        held_out, training = part_rows(sample, caps, delta, learns, rng)
        evidence, offsets = self._train(training, np.bincount(held_out.y), caps, delta, seed)
        policy = uncut(evidence, training, list(caps), offsets)
        scores = evidence.scores(held_out.rows)
        is_lost = policy.leads(scores)[0] != held_out.y
        sizes, lost = (np.bincount(held_out.y, w)[policy.capped] for w in (None, is_lost))
        limits = binomial_limits(lost, sizes, delta)[1]
        return FirstStep(held_out, training, evidence, policy, scores, limits)

    def _train(
        self, training: Sample, n_held_out: Array, caps: dict[int, float], delta: float, seed: int
    ) -> tuple[Any, Array]:
        """The scorer, and the offsets by which the capped classes share out the rows."""
        if len(caps) == 1 and len(self.classes_) == 2:  # there is nothing to weigh but the lead
            return fit_ranking(self.estimator, training, seed), np.zeros(1)
        scorer = BLEND if self.estimator is None else self.estimator
        models, logs = cross_fit(scorer, training, seed)
        if not models.scores_each_class:
            raise ValueError(f"The scorer must score each of the {len(self.classes_)} classes.")
        if len(caps) == 1:
            return models, np.zeros(1)
        rows = HeldOut(np.exp(logs), training.y, training.share_of_class, training.sizes)
        return models, safest_offsets(rows, n_held_out, caps, delta)

    def _refusal(self, sample: Sample, caps: dict[int, float], delta: float) -> str:
        """Other caps hold out other rows, and get another scorer and offsets. So each is tried."""
        state = self.random_state if isinstance(self.random_state, int | np.integer) else self.seed_
        seed = checks.seed(int(state))

        def limits_at(alphas: Array) -> Array:
            trial = dict(zip(caps, alphas.tolist(), strict=True))
            try:
                return self._first_step(sample, trial, delta, seed, default_rng(seed)).limits
            except InfeasibleError:  # that split left a class with no group to train on
                return np.ones(len(caps))

        found = caps_that_fit(np.array([*caps.values()]), limits_at)
        why = (
            f"The caps {self.caps_} cannot all be guaranteed, even if no row goes to an uncapped "
            "class."
        )
        if found is None:
            return (
                f"{why} Looser caps were refused too, even ones near 1: hardly any row of some "
                "class is recognised. Cap fewer classes, or get more rows or better measurements."
            )
        return (
            f"{why} These rows would support {dict(zip(self.caps_, found.tolist(), strict=True))}, "
            f"with random_state={state}. But each try spends delta again, and the guarantee is "
            "for caps that were fixed before the rows were seen: to keep it, fit on new rows, "
            "which may need a little more room."
        )


def caps_that_fit(asked: Array, limits_at: Callable[[Array], Array]) -> Array | None:
    """Looser caps that are at least their own limits, or None. It makes at most seven tries.

    All the caps go the same part of the way to 1, and a bisection looks for the least that fits.
    """
    ladder = _two_digits(asked + PARTS[:, None] * (1 - asked)).clip(max=0.99).clip(asked)
    limits = cache(lambda rung: limits_at(ladder[rung]))
    rung = bisect_left(range(len(ladder)), True, key=lambda i: (limits(i) <= ladder[i]).all())
    if rung == len(ladder):
        return None
    has_room = limits(rung) <= asked  # those caps may not need raising at all
    spared = np.where(has_room, asked, ladder[rung])
    return spared if has_room.any() and (limits_at(spared) <= spared).all() else ladder[rung]


@np.vectorize
def _two_digits(share: float) -> float:
    return float(f"{share:.2g}")


def safest_offsets(rows: HeldOut, n_held_out: Array, caps: dict[int, float], delta: float) -> Array:
    """Offsets that leave each capped class as many standard errors below its allowed error."""
    capped, alphas = np.array(list(caps)), np.array(list(caps.values()))
    ranks = [threshold_rank(n_held_out[k], cap, delta) for k, cap in caps.items()]
    needed, noise = ranks / n_held_out[capped], np.sqrt(alphas * (1 - alphas) / n_held_out[capped])

    def danger(shares: Array) -> Array:
        first = capped[(rows.likelihoods[:, capped] * shares).argmax(axis=1)]
        table = rows.estimated(first, cautions=np.zeros(len(rows.sizes)))
        excess = (needed - (table.diagonal() / table.sum(axis=1))[capped]) / noise
        return (excess - excess.mean()) / 4

    return np.log(climb(danger, Box.simplex(len(caps)), np.full(len(caps), 1 / len(caps))))
