"""scikit-learn classifiers: a discretizer, then a Bayes or minimax rule on its profiles."""

from functools import partial
from typing import Any

from minimaxlab import checks
from minimaxlab.checks import Seed
from minimaxlab.inputs.sample import Sample
from minimaxlab.inputs.settings import read_loss, read_prior
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.distrust import Distrust, read_distrust
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Rule
from minimaxlab.minimax.profile_classifier import ProfileClassifier
from minimaxlab.minimax.profiles import Discretizer
from minimaxlab.minimax.selection import Aim
from minimaxlab.minimax.subgradient import projected_subgradient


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
