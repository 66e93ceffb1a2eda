"""A Neyman-Pearson guarantee for any scorer, from a few hundred protected rows."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from minimaxlab import checks
from minimaxlab.checks import Array, Seed
from minimaxlab.classifiers.base import ProtectedClassifier
from minimaxlab.classifiers.caps import cut, fit_ranking, part_rows, uncut
from minimaxlab.classifiers.coins import coins_for
from minimaxlab.classifiers.scorer import is_fixed, is_function
from minimaxlab.classifiers.splits import hold_out, training_part
from minimaxlab.classifiers.summary import of_threshold
from minimaxlab.inputs.labels import read_protected, scorer_labels
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample, read_sample
from minimaxlab.neyman_pearson.order_statistics import threshold_rank
from minimaxlab.neyman_pearson.roc import NPBand, band_from_scores


class NPThresholdClassifier(ProtectedClassifier):
    """Any scorer, with type I error at most alpha on at least 1 - delta of training sets.

    Some protected rows are held out, the scorer is fitted without them, and the threshold is
    an order statistic of the held-out scores (Tong, Feng and Li, 2018). The guarantee asks only
    that the protected rows be independent draws from the population met later. Tied scores are
    ordered by a coin, so it holds for trees, repeated rows and any batching.

    Parameters
    ----------
    estimator : scikit-learn classifier or function, optional
        By default a blend of models, chosen without the held-out rows. Yours gets your rows and
        labels, encoded only if it needs that. For a scorer already fitted on *other* rows, pass
        `sklearn.frozen.FrozenEstimator(scorer)`, or a function from X to one score that is high
        for the other class, or to one for each class in sorted order. Every protected row then
        goes to the threshold.
    alpha : the cap on the share of the protected class that is misclassified
    delta : the chance, over training sets, of missing that cap
    protected : label, optional
        By default the first in sorted order, so that type I error is the false positive rate.
    random_state : int, optional
        Seeds the split, the scorer and the order of ties.

    Attributes
    ----------
    classes_, protected_, other_ : the labels
    estimator_ : the fitted scorer
    n_held_out_, rank_, threshold_ : m, k, and the k-th smallest of the m held-out scores

    Examples
    --------
    >>> scores = np.r_[np.arange(100), np.arange(50, 150)]
    >>> model = NPThresholdClassifier(np.ravel, alpha=0.1, protected="well", random_state=0)
    >>> print(model.fit(scores, ["well"] * 100 + ["ill"] * 100).summary())
    On new rows its power is about 0.54 (0.43 to 0.65, with 95% confidence).
    The protected class is 'well'.
    With probability at least 0.95 over the sample, a share of at most 0.1 of it is called 'ill'.
    On held-out rows it gets wrong 46 of 100 rows of 'ill', 4 of 100 rows of 'well'.
    The scores come from the function ravel.
    The threshold has rank 96 among 100 held-out scores.
    None ties with it.
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        alpha: float = 0.05,
        delta: float = 0.05,
        protected: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.delta = delta
        self.protected = protected
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit, or raise `InfeasibleError` saying what the guarantee would need.

        With `groups`, the groups must be independent, and their rows need not be. The cap is then
        on the error for one protected row, drawn at random from a new group.
        """
        with self._fitting(X, y, groups) as sample:
            k, rng = self._read_settings(), np.random.default_rng(self.seed_)
            caps, learns = {k: self.alpha}, not is_fixed(self.estimator)
            held_out, training = part_rows(sample, caps, self.delta, learns, rng)

            self.evidence_ = fit_toward_other(self.estimator, training, k, self.seed_)
            self._coins = coins_for(training, self.seed_)
            policy = uncut(self.evidence_, training, [k], offsets=np.zeros(1))

            scores = self.evidence_.scores(held_out.rows)
            draws = self._coins.independent(held_out.rows.keys, rng)  # as the theorem needs
            self.policy_ = cut(policy, scores, draws, held_out.y, caps, self.delta)

            self.estimator_ = self.evidence_.fitted[0]
            self.n_held_out_ = int(np.sum(held_out.y == k))
            self.rank_ = threshold_rank(self.n_held_out_, self.alpha, self.delta)
            self.threshold_ = float(self.policy_.cuts.score[k])
            self._summary = of_threshold(self, held_out, scores, draws)
        return self

    def _score(self, rows: Rows, random_state: Seed) -> Array:
        """Positive above the threshold."""
        first, _, leads = self.policy_.leads(self.evidence_.scores(rows))
        draws, is_tied = self._coins.hashed(rows.keys), self.policy_.is_tied(first, leads)
        draws[is_tied] = self._coins.for_prediction(rows.keys[is_tied], random_state)
        return self.policy_.excess(first, leads, draws)


def np_roc_band(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    protected: Any = None,
    delta: float = 0.05,
    random_state: Seed = None,
) -> NPBand:
    """Fit a scorer on half of each class, and take its band from the other half.

    `estimator`, `groups` and `protected` are as in `NPThresholdClassifier`: a held-out group
    gives one row of each class that it has. A frozen scorer or a function is judged on all rows.
    """
    sample, seed = read_sample(X, y, groups), checks.seed(random_state)
    k, rng = read_protected(protected, sample.classes), np.random.default_rng(seed)
    part = slice(None) if is_fixed(estimator) else slice(1, None, 2)
    held_out = hold_out(sample, dict.fromkeys([k, 1 - k], part), rng)
    if min(map(len, held_out.values())) == 0:
        raise ValueError("Each class needs rows to train on, and other rows to hold out.")
    training = sample if is_fixed(estimator) else training_part(sample, held_out)
    scorer = fit_toward_other(estimator, training, k, seed)
    policy = uncut(scorer, training, [k], offsets=np.zeros(1))
    leads = (policy.leads(scorer.scores(sample.rows.take(rows)))[2] for rows in held_out.values())
    first, second = map(np.nan_to_num, leads)  # inf is large
    return band_from_scores(first, second, delta, rng)


def fit_toward_other(estimator: Any, training: Sample, k: int, seed: int) -> Any:
    """With class number k protected. A function's single score is low for that class."""
    if isinstance(estimator, ProtectedClassifier) and estimator.protected is None:
        label = scorer_labels(training.classes).tolist()[k]
        estimator = clone(estimator).set_params(protected=label)
    scorer = fit_ranking(estimator, training, seed)
    return replace(scorer, sign=-1) if is_function(estimator) and k == 1 else scorer
