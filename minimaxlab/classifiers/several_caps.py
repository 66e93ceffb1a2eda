"""Caps on the errors of several classes, which all hold together on 1 - delta of samples."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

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


class NPMulticlassClassifier(CappedClassifier):
    """Any scorer, with a cap on the error of each of several classes.

    The capped classes first share out the rows. Each then gives up rows to the uncapped ones, as
    far as an order statistic of its held-out rows allows, with an equal share of delta. So the
    chance of a fit that breaks any cap is at most delta. If the held-out rows cannot support the
    caps, `fit` raises `InfeasibleError`, and says which they could.

    Parameters
    ----------
    estimator : scikit-learn classifier or function, optional
        By default a blend of models. A `FrozenEstimator`, or a function from X to a score for each
        class in sorted order, must have been built from other rows. With a single cap, every row
        of that class then goes to its threshold.
    alpha : {label: cap}
        The share of each named class that may be misclassified. A number caps the first class.
    delta : the chance, over training sets, of breaking any cap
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
            caps, rng = read_caps(self.alpha, self.classes_), np.random.default_rng(self.seed_)
            self.caps_ = {self.classes_.tolist()[k]: cap for k, cap in caps.items()}
            delta = checks.fraction(self.delta, "delta") / len(caps)
            learns = len(caps) > 1 or not is_fixed(self.estimator)  # the offsets learn too
            held_out, training = part_rows(sample, caps, delta, learns, rng)

            self.evidence_, offsets = self._train(training, np.bincount(held_out.y), caps, delta)
            self.estimators_, self.estimator_ = self.evidence_.fitted, self.evidence_.fitted[0]
            self._coins = coins_for(training, self.seed_)
            policy = uncut(self.evidence_, training, list(caps), offsets)

            scores = self.evidence_.scores(held_out.rows)
            draws = self._coins.independent(held_out.rows.keys, rng)
            self._require_room(policy, scores, held_out, caps, delta)
            self.policy_ = cut(policy, scores, draws, held_out.y, caps, delta)
            self._summary = of_several_caps(self, held_out, self.policy_.decide(scores, draws))
        return self

    def predict(self, X: Any, random_state: Seed = None) -> np.ndarray:
        """Labels. Rows that tie at a threshold are split as by `NPThresholdClassifier`."""
        rows = read_new_rows(self, X)
        draws = self._coins.for_prediction(rows.keys, random_state)
        return self.classes_[self.policy_.decide(self.evidence_.scores(rows), draws)]

    def _train(
        self, training: Sample, n_held_out: Array, caps: dict[int, float], delta: float
    ) -> tuple[Any, Array]:
        """The scorer, and the offsets by which the capped classes share out the rows."""
        if len(caps) == 1 and len(self.classes_) == 2:  # there is nothing to weigh but the lead
            return fit_ranking(self.estimator, training, self.seed_), np.zeros(1)
        scorer = BLEND if self.estimator is None else self.estimator
        models, logs = cross_fit(scorer, training, self.seed_)
        if not models.scores_each_class:
            raise ValueError(f"The scorer must score each of the {len(self.classes_)} classes.")
        if len(caps) == 1:
            return models, np.zeros(1)
        rows = HeldOut(np.exp(logs), training.y, training.share_of_class, training.sizes)
        return models, safest_offsets(rows, n_held_out, caps, delta)

    def _require_room(
        self, policy: Cuts, scores: Array, held_out: Sample, caps: dict[int, float], delta: float
    ) -> None:
        """Refuse if the first step alone loses more held-out rows than a cap allows."""
        is_lost = policy.leads(scores)[0] != held_out.y
        sizes, lost = (np.bincount(held_out.y, w)[policy.capped] for w in (None, is_lost))
        if (binomial_limits(lost, sizes, delta)[1] > (alphas := list(caps.values()))).any():
            # Other caps hold out other rows, so the offer allows for a standard error more.
            reachable = np.ceil(1000 * binomial_limits(lost + lost**0.5, sizes, delta)[1]) / 1000
            could = dict(zip(self.caps_, np.maximum(reachable, alphas).tolist(), strict=True))
            raise InfeasibleError(
                f"The caps {self.caps_} cannot all be guaranteed, even if no row goes to an "
                f"uncapped class. These held-out rows would support about {could}. Raise the caps "
                "a little beyond that, or collect more rows or better measurements."
            )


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
