"""The Bayes and minimax classifiers: from scores, or from a table of profiles."""

from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from minimaxlab import checks
from minimaxlab.checks import Array, Indices, Seed
from minimaxlab.classifiers.adapting import PriorFromProfiles, PriorFromScores
from minimaxlab.classifiers.base import Classifier
from minimaxlab.classifiers.blend import BLEND
from minimaxlab.classifiers.coins import coins_for
from minimaxlab.classifiers.discretizers import Discretizer, ExactDiscretizer, ScoreDiscretizer
from minimaxlab.classifiers.policies import PlugIn
from minimaxlab.classifiers.rules import (
    Goal,
    Solved,
    bayes_on_table,
    cuts_ties,
    from_scores,
    from_table,
    held_out_rows,
)
from minimaxlab.classifiers.summary import of_prior_rule
from minimaxlab.inputs.columns import read_new_rows
from minimaxlab.inputs.labels import read_box, read_loss, read_prior
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.prior_shift import PriorEstimate
from minimaxlab.minimax.regret import worst_regret


class PriorClassifier(Classifier):
    """What the two share: all but the priors that the rule must withstand."""

    estimator: Any
    discretizer: Discretizer | None
    loss: Any
    _adapter: Any
    _estimated: Box | None = None  # the shares that an adapted rule may meet

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Score each row by a model that did not see it, and find the prior at which to decide.
        Or, where a table is called for, count the profiles (eq. 9) and solve it (eq. 15).

        Rows that share a value of `groups` stay on one side of every inner split.
        `sample_weight` weighs the counts.
        """
        with self._fitting(X, y, groups, sample_weight) as sample:
            goal, cells, seed = self._goal(sample), self._discretizer(sample), self.seed_
            if cells.has_scorer:
                models, logs = cells.fit_scores(sample)
                self._adapter = PriorFromScores(logs, sample, seed, models.strays_)
            if cells.has_scorer and cells.n_profiles is None and goal.method == "exact":
                rows, _ = held_out_rows(logs, sample, seed, models.strays_)
                (box, prior), n_models = goal.cautious_prior(rows), len(models.models_)
                if box.is_one_prior or not cuts_ties(n_models, logs, sample, prior, goal.loss):
                    return self._keep(cells, from_scores(rows, box, prior, goal), sample)

            profiles, problem = cells.fit_table(sample, goal)
            if not cells.has_scorer:
                self._adapter = PriorFromProfiles(profiles, problem.n_profiles, sample, seed)
            solved = from_table(cells, problem, sample.sizes, goal, self.discretizer is not None)
            return self._keep(cells, solved, sample)

    def predict(self, X: Any, random_state: Seed = None) -> np.ndarray:
        """Labels drawn from `decision_proba`, in its proportions however the rows arrive.

        A row that did not repeat in training always gets the same label. One that did, and needs
        a coin, takes its turn in a sequence that goes on from call to call. With a
        `random_state`, every coin is drawn from that instead.
        """
        rows = read_new_rows(self, X)
        return self.classes_[self._toss(self.decision_proba(rows), rows, random_state)]

    def decision_proba(self, X: Any) -> Array:
        """n x K: the probability with which the rule gives each label."""
        rows = read_new_rows(self, X)
        return self.policy_.chances(self.evidence_.scores(rows))

    def predict_proba(self, X: Any) -> Array:
        """n x K: the posterior probability of each class, were the prior `prior_`.

        Where Nature leaves a class out, the prior of the box that is nearest to uniform stands in.
        """
        rows = read_new_rows(self, X)
        return self.policy_.posterior(self.evidence_.scores(rows))

    def decision_function(self, X: Any, random_state: Seed = None) -> Array:
        """Minus the log of each decision's expected loss; for two classes, the second's less the
        first's. Where a coin picks another than the cheapest, that one is lifted just above it."""
        rows = read_new_rows(self, X)
        evidence = self.evidence_.scores(rows)
        merits = -np.log(self.policy_.posterior(evidence) @ self.problem_.loss + 1e-300)
        said = self._toss(self.policy_.chances(evidence), rows, random_state)
        lifted = np.flatnonzero(said != merits.argmax(axis=1))
        merits[lifted, said[lifted]] = merits[lifted].max(axis=1) + 1e-9
        return merits if merits.shape[1] > 2 else merits[:, 1] - merits[:, 0]

    def estimate_prior(self, X: Any, delta: float = 0.05) -> PriorEstimate:
        """The class proportions behind these unlabelled rows: a `prior`, and a confidence `box`.

        Each class must look as it did in training. It raises `InfeasibleError` for too few rows,
        for classes that it cannot tell apart, and for rows that no prior explains, where it names
        the columns that moved. A move too small to matter only widens the box.
        """
        rows, delta = read_new_rows(self, X), checks.fraction(delta, "delta")
        if self.discretizer_.cells_use_labels:
            raise ValueError(
                "A TreeDiscretizer's counts flatter it, and would mislead the estimate. Use "
                "ScoreDiscretizer(DecisionTreeClassifier(...)), which holds rows out."
            )
        return self._adapter.estimate(self.discretizer_, rows, self.classes_, delta)

    def adapt(self, X: Any) -> "BayesClassifier":
        """A fitted `BayesClassifier` at `estimate_prior(X).prior`. This one stays as it is.

        It has the same scorer, profiles and loss, and no longer guards against other priors.
        """
        estimate = self.estimate_prior(X)
        prior = estimate.prior
        twin = BayesClassifier(prior=dict(zip(self.classes_.tolist(), prior.tolist(), strict=True)))
        own = {"prior", "box", "beta", "criterion", "solver", "box_", "gap_", "regret_"}
        twin.__dict__.update({name: value for name, value in vars(self).items() if name not in own})
        rows, box, loss = self._adapter.rows, Box(prior, prior), self.problem_.loss
        if isinstance(self.policy_, PlugIn):
            solved = from_scores(rows, box, prior, Goal(loss, prior, box))
        else:
            solved = bayes_on_table(self.problem_, prior, rows.sizes)
        twin._estimated = estimate.box
        return twin._keep(copy(self.discretizer_), solved)

    def summary(self) -> str:
        """In words: what new rows can expect, how sure that is, the scorer and the coins."""
        check_is_fitted(self)
        return of_prior_rule(self, self._held_out, self._estimated)

    def _goal(self, sample: Sample) -> Goal:
        raise NotImplementedError

    def _discretizer(self, sample: Sample) -> Any:
        """An unfitted one, seeded. By default, exact profiles if every class has rows for each."""
        chosen, scorer = self.discretizer, self.estimator
        if chosen is None and scorer is None:
            sample.rows.features()  # the default reads tables only
            n_cases = len(sample) if sample.weights is None else sample.weights.clip(min=1).sum()
            few = min(max(sample.sizes.min() / 10, 8), n_cases / 2)
            if len(pd.unique(sample.rows.keys)) <= few:
                return ExactDiscretizer()
            scorer = BLEND
        chosen = ScoreDiscretizer() if chosen is None else chosen
        if not isinstance(chosen, Discretizer):
            raise ValueError(
                f"discretizer must be one of minimaxlab's, not {chosen!r}. Give a classifier as "
                "estimator, or as ScoreDiscretizer(classifier). Other steps go in a Pipeline."
            )
        settings = chosen.get_params(deep=False)
        if scorer is not None:
            if settings.get("estimator", chosen) is not None:
                raise ValueError(
                    "Give estimator or discretizer. Beside an estimator, the discretizer can only "
                    "be a ScoreDiscretizer that has none of its own, to set n_profiles."
                )
            settings["estimator"] = scorer
        if settings.get("random_state", 0) is None:
            settings["random_state"] = self.seed_
        return type(chosen)(**settings)

    def _keep(self, discretizer: Any, solved: Solved, sample: Sample | None = None) -> Self:
        """Store the evidence, the policy and the coins, and the documented views of them."""
        self.evidence_ = self.discretizer_ = discretizer
        self.policy_, self.problem_, self._held_out = solved.policy, solved.problem, solved.held_out
        if isinstance(solved.policy, PlugIn):  # there is a profile for each decision
            self.evidence_ = discretizer.cross_fitted_
            discretizer.cells_, discretizer.n_profiles_ = solved.policy, len(solved.prior)
        self.prior_, self.rule_, self._coins = solved.prior, solved.rule, None
        self.risk_ = self.problem_.bayes_risk(self.prior_)
        self.conditional_risks_ = self.problem_.conditional_risks(self.rule_)
        if sample is not None:
            self.training_prior_, self._estimated = sample.shares, None
            if self.rule_.max(axis=1).min() < 1:
                self._coins = coins_for(sample, self.seed_)
        self._certify(solved.box)
        return self

    def _certify(self, box: Box) -> None:
        """Record how the rule fares over the box, if it has one."""

    def _toss(self, chances: Array, rows: Rows, random_state: Seed) -> Indices:
        if random_state is not None:
            draws = checks.generator(random_state).random(len(rows))
        else:
            draws = self._coins.toss(rows.keys) if self._coins else np.zeros(len(rows))
        cumulative = chances.cumsum(axis=1)
        return (draws[:, None] * cumulative[:, -1:] >= cumulative).sum(axis=1)


class BayesClassifier(PriorClassifier):
    """The empirical Bayes classifier of Theorem 1: the least risk under one known prior.

    Parameters
    ----------
    estimator, discretizer : optional
        As in `MinimaxClassifier`.
    loss : K x K table in sorted label order, or DataFrame labelled by class, optional
        Rows are true classes and columns are decisions. The default is 0-1.
    prior : list in sorted label order, or {label: proportion}, optional
        The default is the proportions of the training set.
    random_state : int, optional
        Seeds the folds and the scorer.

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
        estimator: Any = None,
        *,
        discretizer: Discretizer | None = None,
        loss: Any = None,
        prior: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.discretizer = discretizer
        self.loss = loss
        self.prior = prior
        self.random_state = random_state

    def _goal(self, sample: Sample) -> Goal:
        prior = sample.shares if self.prior is None else read_prior(self.prior, sample.classes)
        return Goal(read_loss(self.loss, sample.classes), sample.shares, Box(prior, prior))


class MinimaxClassifier(PriorClassifier):
    """The rule with the least worst-case risk over a box of priors, by default over all of them.

    Parameters
    ----------
    estimator : scikit-learn classifier or function, optional
        The scorer: by default a blend of models. Yours is fitted once for each of five folds, and
        new rows get the mean of those. A `FrozenEstimator`, or a function from X to one score or
        one for each class, must have been built from other rows.
    discretizer : Discretizer, optional
        Profiles for the paper's method, which solves a table of counts. With no `estimator`, the
        default takes exact profiles if there are few distinct rows.
    loss : K x K table in sorted label order, or DataFrame labelled by class, optional
        Rows are true classes and columns are decisions. The default is 0-1.
    box : Box, or {label: (low, high)}, optional
        Bounds on the class proportions that the classifier may meet.
    beta : float from 0 to 1, optional
        In place of `box`, the box of eq. (19): 0 trusts the training proportions, and 1 gives
        the minimax rule.
    criterion : "risk" or "regret"
        What to minimise the worst case of. Regret is the risk minus V, the least at that prior.
    solver : "exact" or "subgradient"
        For a table of profiles: `solve_minimax`, or 1,000 steps of Algorithm 1.
    random_state : int, optional
        Seeds the folds, the scorer and the draws of `predict`.

    Attributes
    ----------
    classes_ : the labels, sorted; every per-class array is in this order
    prior_ : the least favorable prior in `box_`; for a rule from scores, `cautious_prior`
    training_prior_ : the class proportions of the training set
    discretizer_, problem_, rule_ : the fitted profiles, their table (eq. 9), and the decisions
    risk_, conditional_risks_ : V(prior_) and the rule's risk on each class, on the training table
    gap_ : the rule's worst-case risk over `box_` on the training table, minus `risk_`
    regret_ : with that criterion, its worst regret there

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
        estimator: Any = None,
        *,
        discretizer: Discretizer | None = None,
        loss: Any = None,
        box: Any = None,
        beta: float | None = None,
        criterion: str = "risk",
        solver: str = "exact",
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.discretizer = discretizer
        self.loss = loss
        self.box = box
        self.beta = beta
        self.criterion = criterion
        self.solver = solver
        self.random_state = random_state

    def _goal(self, sample: Sample) -> Goal:
        method = checks.choice(self.solver, "solver", ["exact", "subgradient"])
        loss, box = read_loss(self.loss, sample.classes), read_box(self.box, sample.classes)
        if self.box is not None and self.beta is not None:
            raise ValueError("Give box or beta, not both: beta builds a box of its own.")
        beta = None if self.beta is None else checks.fraction(self.beta, "beta", closed=True)
        if checks.choice(self.criterion, "criterion", ["risk", "regret"]) == "regret":
            if method != "exact":
                raise ValueError('Regret is solved by a linear program. Leave solver as "exact".')
            # Over all priors, with right answers free, V is 0 at each corner: regret is risk.
            if beta is not None or not box.is_simplex or loss.min(axis=1).any():
                method = "regret"
                box.corners()  # too many fail here, before the long work
        return Goal(loss, sample.shares, box, beta, method)

    def _certify(self, box: Box) -> None:
        self.box_, self.gap_ = box, max(box.worst_risk(self.conditional_risks_) - self.risk_, 0.0)
        if self.criterion == "regret":
            self.regret_ = worst_regret(self.problem_, self.conditional_risks_, box)
