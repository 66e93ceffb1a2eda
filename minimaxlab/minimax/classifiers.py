"""scikit-learn classifiers: a discretizer, then a Bayes or minimax rule on its profiles."""

from copy import copy
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from minimaxlab import checks
from minimaxlab.checks import Array, Seed
from minimaxlab.inputs.coins import Coins, repeated_keys
from minimaxlab.inputs.columns import read_new_rows, record_columns
from minimaxlab.inputs.fitting import all_or_nothing, takes_any_rows
from minimaxlab.inputs.migration import Stored
from minimaxlab.inputs.sample import Sample, read_sample, warn_of_rare_classes
from minimaxlab.inputs.settings import read_loss, read_prior
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.decision_cells import DecisionCells
from minimaxlab.minimax.discretizers import Discretizer, ExactDiscretizer, ScoreDiscretizer
from minimaxlab.minimax.distrust import Distrust, read_distrust
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.folds import count_sample
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Rule, confusion_risks
from minimaxlab.minimax.selection import Aim, standard_errors
from minimaxlab.minimax.subgradient import projected_subgradient
from minimaxlab.minimax.summary import in_words
from minimaxlab.scores.blend import Blend


class ProfileClassifier(Stored, ClassifierMixin, BaseEstimator):
    """What the Bayes and minimax classifiers share: all but the choice of prior and rule."""

    discretizer: Discretizer | None
    loss: Any
    random_state: Seed
    _reads_tables = True
    __metadata_request__fit = {"groups": True}

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Find the profiles, count them by class (eq. 9), and solve for the rule.

        Rows that share a value of `groups` stay on one side of every inner split.
        `sample_weight` weighs the counts.
        """
        with all_or_nothing(self):
            sample = read_sample(X, y, groups, sample_weight)
            warn_of_rare_classes(sample)
            fit_together([self], sample)
        return self

    def predict(self, X: Any, random_state: Seed = None) -> np.ndarray:
        """Labels drawn from `decision_proba`, in its proportions however the rows arrive.

        A row that did not repeat in training always gets the same label. One that did, and needs
        a coin, takes its turn in a sequence that goes on from call to call. With a
        `random_state`, every coin is drawn from that instead.
        """
        rows = read_new_rows(self, X)
        cumulative = self.decision_proba(rows).cumsum(axis=1)
        if random_state is not None:
            draws = checks.generator(random_state).random(len(rows))
        else:
            draws = self._coins.toss(rows.keys) if self._coins else np.zeros(len(rows))
        return self.classes_[(draws[:, None] * cumulative[:, -1:] >= cumulative).sum(axis=1)]

    def decision_proba(self, X: Any) -> Array:
        """n x K: the probability with which the rule gives each label."""
        rows = read_new_rows(self, X)
        return self._decisions[self.discretizer_._transform(rows)]

    def predict_proba(self, X: Any) -> Array:
        """n x K: the posterior probability of each class, were the prior `prior_`.

        Where Nature leaves a class out, the prior of the box that is nearest to uniform stands in.
        """
        rows, discretizer = read_new_rows(self, X), self.discretizer_
        if isinstance(discretizer.cells_, DecisionCells):
            return discretizer.cells_.predict_proba(discretizer._points(rows))
        prior = self._posterior_prior
        return np.vstack([self.problem_.posterior(prior), prior])[discretizer._transform(rows)]

    def summary(self) -> str:
        """The promise, the held-out risk of each class, the scorer and the coins, in words."""
        check_is_fitted(self)
        return in_words(self)

    def __sklearn_tags__(self) -> Tags:
        return takes_any_rows(super().__sklearn_tags__())

    def _fit_rule(self, sample: Sample, aim: Aim, discretizer: Discretizer, points: Any) -> None:
        record_columns(self, sample.rows)
        self.classes_, self.training_prior_ = sample.classes, sample.shares
        self.discretizer_, profiles = discretizer, discretizer._cut(points, sample, aim)
        counts = count_sample(sample, profiles, discretizer.n_profiles_)
        self.problem_ = DiscreteProblem.from_counts(counts, aim.loss)
        if isinstance(cells := discretizer.cells_, DecisionCells):  # a profile is its own decision
            box, self.prior_, self.rule_ = cells.box, cells.prior, np.eye(len(counts))
        else:
            box, self.prior_, self.rule_ = self._solve(self.problem_, aim)
        self.risk_ = self.problem_.bayes_risk(self.prior_)
        self.conditional_risks_ = self.problem_.conditional_risks(self.rule_)
        self._certify(box)
        # The last row serves profile -1, first met at predict: only the prior is known.
        blind_decision = np.eye(len(counts))[(self.prior_ @ aim.loss).argmin()]
        self._decisions = np.vstack([self.rule_, blind_decision])
        is_whole = self.prior_.min() > 1e-9
        self._posterior_prior = self.prior_ if is_whole else box.project(np.zeros(len(counts)))
        self._coins = self._held_out = None
        if self.rule_.max(axis=1).min() < 1:
            self._coins = Coins(self.seed_, repeated_keys(sample.rows.keys, sample.weights))
        if (confusion := discretizer.held_out_risk_.confusion) is not None:
            errors = standard_errors(confusion, aim.loss, sample.sizes)
            self._held_out = confusion_risks(confusion, aim.loss), errors

    def _discretizer(self, sample: Sample) -> Discretizer:
        if self.discretizer is None:
            sample.rows.features()  # the default reads tables only
            few = min(max(sample.sizes.min() / 10, 8), len(sample) / 2)
            if len(pd.unique(sample.rows.keys)) <= few:  # every class has rows for every profile
                return ExactDiscretizer()
            return ScoreDiscretizer(Blend(), random_state=self.seed_)
        if not isinstance(self.discretizer, Discretizer):
            raise ValueError(
                f"discretizer must be one of minimaxlab's, not {self.discretizer!r}. Wrap a "
                "classifier as ScoreDiscretizer(classifier); put other steps before, in a Pipeline."
            )
        discretizer = clone(self.discretizer)
        if discretizer.random_state is None:
            discretizer.random_state = self.seed_
        return discretizer

    def _aim(self, sample: Sample) -> Aim:
        raise NotImplementedError

    def _solve(self, problem: DiscreteProblem, aim: Aim) -> tuple[Box, Prior, Rule]:
        raise NotImplementedError

    def _certify(self, box: Box) -> None:
        """Record how the rule fares over the box, if it has one."""


def fit_together(models: list[ProfileClassifier], sample: Sample) -> None:
    """Fit classifiers that differ only in their aim, scoring the rows once for all of them."""
    aims = [model._aim(sample) for model in models]  # a bad setting fails before the long work
    for model in models:
        model.seed_ = checks.seed(model.random_state)
    discretizer = models[0]._discretizer(sample)
    points = discretizer._place(sample)
    for model, aim in zip(models, aims, strict=True):
        model._fit_rule(sample, aim, copy(discretizer), points)


class BayesClassifier(ProfileClassifier):
    """The empirical Bayes classifier of Theorem 1: the least risk under one known prior.

    Parameters
    ----------
    discretizer : Discretizer, optional
        As in `MinimaxClassifier`.
    loss : K x K table in sorted label order, or DataFrame labelled by class, optional
        Rows are true classes and columns are decisions. The default is 0-1.
    prior : list in sorted label order, or {label: proportion}, optional
        The default is the proportions of the training set.
    random_state : int, optional
        Seeds the discretizer.

    Attributes
    ----------
    classes_, prior_, training_prior_, discretizer_, problem_, rule_, risk_, conditional_risks_
        As in `MinimaxClassifier`.

    Examples
    --------
    >>> X, y = [["cough"]] * 20, ["flu"] * 4 + ["cold"] * 16
    >>> BayesClassifier(prior={"flu": 0.7, "cold": 0.3}).fit(X, y).predict([["cough"]]).tolist()
    ['flu']
    """

    def __init__(
        self,
        *,
        discretizer: Discretizer | None = None,
        loss: Any = None,
        prior: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.discretizer = discretizer
        self.loss = loss
        self.prior = prior
        self.random_state = random_state

    def _aim(self, sample: Sample) -> Aim:
        prior = sample.shares if self.prior is None else read_prior(self.prior, sample.classes)
        loss = read_loss(self.loss, sample.classes)
        return Aim(loss, Distrust(Box(prior, prior), None), sample.shares, needs_table=False)

    def _solve(self, problem: DiscreteProblem, aim: Aim) -> tuple[Box, Prior, Rule]:
        box = aim.distrust.box
        return box, box.lower, problem.bayes_rule(box.lower)


class MinimaxClassifier(ProfileClassifier):
    """The rule with the least worst-case risk over a box of priors, by default over all of them.

    Parameters
    ----------
    discretizer : Discretizer, optional
        By default, exact profiles if there are few distinct rows. Otherwise the rule comes from the
        scores of a blend of models. For a scorer of your own, pass `ScoreDiscretizer(scorer)`.
    loss : K x K table in sorted label order, or DataFrame labelled by class, optional
        Rows are true classes and columns are decisions. The default is 0-1.
    box : Box, or {label: (low, high)}, optional
        Bounds on the class proportions that the classifier may meet.
    beta : float from 0 to 1, optional
        In place of `box`, the box of eq. (19): 0 trusts the training proportions, and 1 gives
        the minimax rule.
    solver : "exact" or "subgradient"
        For a table of profiles: `solve_minimax`, or 1,000 steps of Algorithm 1.
    random_state : int, optional
        Seeds the discretizer and the draws of `predict`.

    Attributes
    ----------
    classes_ : the labels, sorted; every per-class array is in this order
    prior_ : the least favorable prior in `box_`; for a rule from scores, a held-back one
    training_prior_ : the class proportions of the training set
    discretizer_, problem_, rule_ : the fitted profiles, their table (eq. 9), and the decisions
    risk_, conditional_risks_ : V(prior_) and the rule's risk on each class, on the training table
    gap_ : the rule's worst-case risk over `box_` on the training table, minus `risk_`

    Examples
    --------
    >>> X = [["clear"]] * 80 + [["shadow"]] * 20 + [["clear"]] * 4 + [["shadow"]] * 6
    >>> y = ["healthy"] * 100 + ["sick"] * 10
    >>> model = MinimaxClassifier().fit(X, y)
    >>> model.prior_.round(3), model.conditional_risks_.round(3)
    (array([0.333, 0.667]), array([0.333, 0.333]))
    """

    def __init__(
        self,
        *,
        discretizer: Discretizer | None = None,
        loss: Any = None,
        box: Any = None,
        beta: float | None = None,
        solver: str = "exact",
        random_state: Seed = None,
    ) -> None:
        self.discretizer = discretizer
        self.loss = loss
        self.box = box
        self.beta = beta
        self.solver = solver
        self.random_state = random_state

    def _aim(self, sample: Sample) -> Aim:
        solver = checks.choice(self.solver, "solver", ["exact", "subgradient"])
        loss = read_loss(self.loss, sample.classes)
        distrust = read_distrust(self.box, self.beta, sample.classes)
        return Aim(loss, distrust, sample.shares, needs_table=solver == "subgradient")

    def _solve(self, problem: DiscreteProblem, aim: Aim) -> tuple[Box, Prior, Rule]:
        solver = (
            solve_minimax if self.solver == "exact" else partial(_algorithm_1, aim.training_prior)
        )
        box, solution = aim.distrust.solve(problem, aim.training_prior, solver)
        return box, solution.prior, solution.rule

    def _certify(self, box: Box) -> None:
        self.box_, self.gap_ = box, max(box.worst_risk(self.conditional_risks_) - self.risk_, 0.0)


def _algorithm_1(start: Prior, problem: DiscreteProblem, box: Box | None) -> Any:
    """Its steps suit a largest loss of 1. The best prior and rule are the same in any unit."""
    unit_loss = problem.loss / (problem.loss.max() or 1)
    return projected_subgradient(DiscreteProblem(problem.likelihoods, unit_loss), box, start=start)
