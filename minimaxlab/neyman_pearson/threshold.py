"""A Neyman-Pearson guarantee for any scorer, from a few hundred protected rows."""

from typing import Any

import numpy as np
import pandas as pd

from minimaxlab.checks import Array, Indices, Seed
from minimaxlab.neyman_pearson import ties
from minimaxlab.neyman_pearson.binary import ProtectedClassifier
from minimaxlab.neyman_pearson.order_statistics import held_out_size, safe_threshold, threshold_rank
from minimaxlab.neyman_pearson.scorers import Scorer


class NPThresholdClassifier(ProtectedClassifier):
    """Any scorer, with type I error at most alpha on at least 1 - delta of training sets.

    Some protected rows are held out, the scorer is fitted on all other rows, and the threshold is
    an order statistic of the held-out scores (Tong, Feng and Li, 2018). The guarantee asks only
    that the protected rows be independent draws from the population met later. Tied scores are
    ordered by a hash of the row, so it holds for trees, repeated rows and any batching.

    Parameters
    ----------
    estimator : scikit-learn classifier or function, optional
        Logistic regression by default. Features are encoded and standardised for it, unless it is
        a Pipeline. For a scorer already fitted on *other* rows, pass
        `sklearn.frozen.FrozenEstimator(scorer)`, or a function from X to scores that are high for
        the other class: every protected row then goes to the threshold.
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
    >>> from minimaxlab.datasets import load_spambase
    >>> model = NPThresholdClassifier(protected="nonspam", random_state=0)
    >>> model = model.fit(*load_spambase(return_X_y=True))
    >>> print(model.summary())
    The protected class is 'nonspam'.
    With probability at least 0.95 over the sample, a share of at most 0.05 of it is called 'spam'.
    The threshold has rank 1,922 among 2,006 held-out scores.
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

    def _fit(self, X: Any, table: pd.DataFrame, labels: np.ndarray) -> None:
        held_out = self._fit_scorer(X, table, labels)
        scores = self._untied_scores(X, table, held_out)
        kth_smallest = safe_threshold(scores, self.alpha, self.delta)
        self._cell, self._tie, self.threshold_ = kth_smallest.item()
        self._summarise(
            f"The threshold has rank {self.rank_:,} among {self.n_held_out_:,} held-out scores."
        )

    def _score(self, X: Any, table: pd.DataFrame) -> Array:
        """Positive above the threshold."""
        return ties.excess(self._untied_scores(X, table), self._cell, self._tie, self._step)

    def _fit_scorer(self, X: Any, table: pd.DataFrame, labels: np.ndarray) -> Indices:
        """Fit the scorer, and return the protected rows that it has not seen."""
        is_protected = labels == self.protected_
        self._scorer = Scorer(self.estimator, self.protected_, self.other_)
        held_out = np.random.default_rng(self.seed_).permutation(np.flatnonzero(is_protected))
        if not self._scorer.is_fixed:
            held_out = held_out[: held_out_size(len(held_out), self.alpha, self.delta)]
        self.n_held_out_ = len(held_out)
        self.rank_ = threshold_rank(self.n_held_out_, self.alpha, self.delta)
        self._scorer.fit(X, table, labels, np.delete(np.arange(len(table)), held_out), self.seed_)
        self.estimator_ = self._scorer.model
        others = np.flatnonzero(~is_protected)[:500]  # the grid must not depend on held-out rows
        self._step = ties.grid_step(self._scorer.scores(X, table, others))
        return held_out

    def _untied_scores(
        self, X: Any, table: pd.DataFrame, rows: Indices | None = None
    ) -> np.recarray:
        scored = table if rows is None else table.iloc[rows]
        return ties.untied(self._scorer.scores(X, table, rows), scored, self._step, self.seed_)
