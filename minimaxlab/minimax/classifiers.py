"""scikit-learn classifiers: a discretizer, then a Bayes or minimax rule on its profiles."""

from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from minimaxlab import checks
from minimaxlab.checks import Array, Indices, Seed
from minimaxlab.inputs.fitting import all_or_nothing
from minimaxlab.inputs.hashing import row_draws
from minimaxlab.inputs.labels import fit_labels, warn_of_rare_classes
from minimaxlab.inputs.settings import read_loss, read_prior
from minimaxlab.inputs.tables import fit_table, predict_table
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.default_profiles import candidates
from minimaxlab.minimax.discretizers import Discretizer
from minimaxlab.minimax.distrust import Distrust, read_distrust
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Rule, count_table
from minimaxlab.minimax.selection import first_good
from minimaxlab.minimax.subgradient import projected_subgradient


class ProfileClassifier(ClassifierMixin, BaseEstimator):
    """What the Bayes and minimax classifiers share: all but the choice of prior and rule."""

    discretizer: Discretizer | None
    loss: Any
    random_state: Seed
    _reads_tables = True

    def fit(self, X: Any, y: Any) -> Self:
        """Find the profiles, count them by class (eq. 9), and solve for the rule."""
        with all_or_nothing(self):
            table = fit_table(self, X)
            self.classes_, numbers = fit_labels(y, len(table))
            warn_of_rare_classes(self.classes_, numbers)
            self._fit(X, table, numbers)
        return self

    def predict(self, X: Any, random_state: Seed = None) -> np.ndarray:
        """Labels drawn from `decision_proba`, the same ones every time.

        A row's draw comes from its values, so distinct rows get the same label alone or in any
        batch, and identical rows in one batch split in the rule's proportions. If identical rows
        arrive one at a time, pass a numpy Generator as `random_state` to draw afresh.
        """
        table = predict_table(self, X)
        if random_state is None:
            draws = row_draws(table, self.seed_)
        else:
            draws = checks.generator(random_state).random(len(table))
        cumulative = self._decisions[self._profiles(X)].cumsum(axis=1)
        return self.classes_[(draws[:, None] * cumulative[:, -1:] >= cumulative).sum(axis=1)]

    def decision_proba(self, X: Any) -> Array:
        """n x K: the probability with which the rule gives each label."""
        profiles = self._profiles(X)
        return self._decisions[profiles]

    def predict_proba(self, X: Any) -> Array:
        """n x K: the posterior probability of each class, were the prior `prior_`."""
        profiles = self._profiles(X)
        return np.vstack([self.problem_.posterior(self.prior_), self.prior_])[profiles]

    def _fit(self, X: Any, table: pd.DataFrame, y: Indices) -> None:
        loss, shares = read_loss(self.loss, self.classes_), np.bincount(y) / len(y)
        self.training_prior_ = shares
        self.seed_ = checks.seed(self.random_state)

        def learn(counts: Array) -> tuple[DiscreteProblem, Rule, Box]:
            problem = DiscreteProblem.from_counts(counts, loss)
            return problem, *self._rule_and_box(problem)

        learn(np.eye(len(shares)))  # a bad setting fails here, before the long work
        options = self._discretizers(table, y)
        profiles = [option.fit_transform(X, self.classes_[y], learn) for option in options]
        best = first_good([o.held_out_risk_ for o in options]) if options[1:] else 0
        self.discretizer_ = options[best]
        counts = count_table(y, np.ravel(profiles[best]), len(shares), options[best].n_profiles_)
        self.problem_ = DiscreteProblem.from_counts(counts, loss)
        self.prior_, self.rule_ = self._solve(self.problem_)
        self.risk_ = self.problem_.bayes_risk(self.prior_)
        self.conditional_risks_ = self.problem_.conditional_risks(self.rule_)
        # The last row serves profile -1, first met at predict: only the prior is known.
        blind_decision = np.eye(len(shares))[(self.prior_ @ loss).argmin()]
        self._decisions = np.vstack([self.rule_, blind_decision])

    def _discretizers(self, table: pd.DataFrame, y: Indices) -> list[Discretizer]:
        if self.discretizer is None:
            return candidates(table, y, self.seed_)
        if not isinstance(self.discretizer, Discretizer):
            raise ValueError(
                f"discretizer must be one of minimaxlab's, not {self.discretizer!r}. Wrap a "
                "classifier as ScoreDiscretizer(classifier); put other steps before, in a Pipeline."
            )
        discretizer = clone(self.discretizer)
        if discretizer.random_state is None:
            discretizer.random_state = self.seed_
        return [discretizer]

    def _profiles(self, X: Any) -> Indices:
        check_is_fitted(self)
        return np.ravel(self.discretizer_.transform(X))

    def _rule_and_box(self, problem: DiscreteProblem) -> tuple[Rule, Box]:
        """The rule for one fold of a cross-validation, and the priors to judge it on."""
        raise NotImplementedError

    def _solve(self, problem: DiscreteProblem) -> tuple[Prior, Rule]:
        raise NotImplementedError


class BayesClassifier(ProfileClassifier):
    """The empirical Bayes classifier of Theorem 1: the least risk under one known prior.

    Parameters
    ----------
    discretizer : Discretizer, optional
        By default, chosen with its size by held-out risk.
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

    def _rule_and_box(self, problem: DiscreteProblem) -> tuple[Rule, Box]:
        prior, rule = self._solve(problem)
        return rule, Box(prior, prior)

    def _solve(self, problem: DiscreteProblem) -> tuple[Prior, Rule]:
        given = self.prior is not None
        prior = read_prior(self.prior, self.classes_) if given else self.training_prior_
        return prior, problem.bayes_rule(prior)


class MinimaxClassifier(ProfileClassifier):
    """The rule with the least worst-case risk over a box of priors, by default over all of them.

    Parameters
    ----------
    discretizer : Discretizer, optional
        By default, exact profiles if there are few distinct rows; otherwise the scores of a
        logistic regression or of a forest, whichever has the lower held-out worst-case risk.
    loss : K x K table in sorted label order, or DataFrame labelled by class, optional
        Rows are true classes and columns are decisions. The default is 0-1.
    box : Box, or {label: (low, high)}, optional
        Bounds on the class proportions that the classifier may meet.
    beta : float from 0 to 1, optional
        In place of `box`, the box of eq. (19): 0 trusts the training proportions, and 1 gives
        the minimax rule.
    solver : "exact" or "subgradient"
        `solve_minimax`, or 1,000 steps of Algorithm 1.
    random_state : int, optional
        Seeds the discretizer and the draws of `predict`.

    Attributes
    ----------
    classes_ : the labels, sorted; every per-class array is in this order
    prior_ : the least favorable prior in `box_`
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

    def _rule_and_box(self, problem: DiscreteProblem) -> tuple[Rule, Box]:
        checks.choice(self.solver, "solver", ["exact", "subgradient"])
        box, solution = self._distrust().solve(problem, self.training_prior_)
        return solution.rule, box

    def _solve(self, problem: DiscreteProblem) -> tuple[Prior, Rule]:
        algorithm_1 = partial(projected_subgradient, start=self.training_prior_)
        solver = solve_minimax if self.solver == "exact" else algorithm_1
        self.box_, solution = self._distrust().solve(problem, self.training_prior_, solver)
        self.gap_ = solution.gap
        return solution.prior, solution.rule

    def _distrust(self) -> Distrust:
        return read_distrust(self.box, self.beta, self.classes_)
