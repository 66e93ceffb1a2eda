"""Classification over finitely many profiles: rules, risks and the Bayes risk V.

Equation numbers are those of Gilet, Barbosa and Fillatre, "Minimax Classifier with Box
Constraint on the Priors".
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import Array, Indices
from minimaxlab.records import Record

Prior = Array  # K class proportions that sum to 1
Rule = Array  # T x K: rule[t, l] is the probability of deciding l on profile t
Risks = Array  # K class-conditional risks


class DiscreteProblem(Record):
    """K classes seen through T profiles, and the price of each mistake.

    Parameters
    ----------
    likelihoods : K x T
        `likelihoods[k, t]` is the share of class k that shows profile t, eq. (9).
    loss : K x K, optional
        `loss[k, l]` is the cost of deciding l when the truth is k. The default is 0-1.

    Examples
    --------
    >>> game = DiscreteProblem([[0.8, 0.2], [0.4, 0.6]])
    >>> rule = game.bayes_rule([0.5, 0.5])
    >>> rule
    array([[1., 0.],
           [0., 1.]])
    >>> game.conditional_risks(rule)
    array([0.2, 0.4])
    >>> round(game.bayes_risk([0.5, 0.5]), 3)
    0.3
    """

    likelihoods: Array
    loss: Array

    def __init__(self, likelihoods: ArrayLike, loss: ArrayLike | None = None) -> None:
        table = _class_table(likelihoods, "likelihoods")
        checks.refuse(table > 1 + 1e-9, table, "likelihoods", "for counts, use from_counts")
        self._freeze(
            likelihoods=checks.distributions(table, "likelihoods"),
            loss=checks.loss_matrix(loss, len(table)),
        )

    @classmethod
    def from_counts(cls, counts: ArrayLike, loss: ArrayLike | None = None) -> Self:
        """Eq. (9), from `counts[k, t]`: the number of rows of class k with profile t."""
        table = _class_table(counts, "counts")
        sizes = table.sum(axis=1)
        checks.refuse(sizes == 0, sizes, "The sum of counts", "every class needs a row")
        return cls(table / sizes[:, None], loss)

    @property
    def n_classes(self) -> int:
        return self.likelihoods.shape[0]

    @property
    def n_profiles(self) -> int:
        return self.likelihoods.shape[1]

    def posterior(self, prior: ArrayLike) -> Array:
        """T x K: P(class k | profile t). A profile that cannot occur leaves the prior as it is."""
        prior = self._prior(prior)
        joint = self.likelihoods.T * prior
        joint[~joint.any(axis=1)] = prior
        return joint / joint.sum(axis=1, keepdims=True)

    def decision_costs(self, prior: ArrayLike) -> Array:
        """T x K: what deciding l on profile t adds to the risk; the lambda of Theorem 1."""
        return (self.likelihoods.T * self._prior(prior)) @ self.loss

    def bayes_rule(self, prior: ArrayLike) -> Rule:
        """Eq. (12): on each profile, the decision of least expected loss (the first, if tied)."""
        expected_loss = self.posterior(prior) @ self.loss
        return np.eye(self.n_classes)[expected_loss.argmin(axis=1)]

    def conditional_risks(self, rule: ArrayLike) -> Risks:
        """Eq. (2): R_k = sum_l loss[k, l] P(decide l | class k)."""
        confusion = self.likelihoods @ self._rule(rule)
        return (self.loss * confusion).sum(axis=1)

    def risk(self, rule: ArrayLike, prior: ArrayLike) -> float:
        """Eq. (1): r = sum_k prior_k R_k."""
        return float(self._prior(prior) @ self.conditional_risks(rule))

    def bayes_risk(self, prior: ArrayLike) -> Any:
        """Eq. (13): V = sum_t min_l sum_k loss[k, l] prior_k likelihoods[k, t].

        One prior gives a float, and an n x K stack of priors gives n values.
        """

        def value(prior: Prior) -> float:
            return ((self.loss.T * prior) @ self.likelihoods).min(axis=0).sum()

        priors = checks.distributions(prior, "prior", self.n_classes)
        values = np.apply_along_axis(value, -1, priors)
        return values if values.ndim else float(values)

    def _prior(self, prior: ArrayLike) -> Prior:
        return checks.distributions(checks.numbers(prior, "prior", 1), "prior", self.n_classes)

    def _rule(self, rule: ArrayLike) -> Rule:
        if np.shape(rule) != self.likelihoods.T.shape:
            raise ValueError(
                f"rule has shape {np.shape(rule)}, but needs {self.likelihoods.T.shape}: "
                "a row for each profile, holding the probability of each decision."
            )
        return checks.distributions(rule, "rule")


def count_table(
    classes: Indices, profiles: Indices, n_classes: int, n_profiles: int, weights: Any = None
) -> Array:
    """K x T: how many rows have class number k and profile number t, or how much weight."""
    checks.table_size(n_classes, n_profiles)
    cells = np.bincount(classes * n_profiles + profiles, weights, n_classes * n_profiles)
    return cells.reshape(n_classes, n_profiles)


def confusion_risks(confusion: Array, loss: Array) -> Risks:
    """Class-conditional risks from `confusion[k, l]`, the rows of class k that were called l."""
    with np.errstate(invalid="ignore"):  # 0 / 0 is the NaN of an absent class
        return (loss * confusion).sum(axis=-1) / np.sum(confusion, axis=-1)


def loss_variances(confusion: Array, loss: Array) -> Array:
    """The variance of the loss on one row of each class."""
    deviations = loss - confusion_risks(confusion, loss)[:, None]
    return confusion_risks(confusion, deviations**2)


def standard_errors(confusion: Array, loss: Array, sizes: Array) -> Array:
    """Of each class's mean loss.

    Two imagined rows a class, shared among the decisions, keep "no errors" from looking certain.
    """
    with np.errstate(invalid="ignore"):  # a class that was never held out
        rows = confusion / confusion.sum(axis=1, keepdims=True) * sizes[:, None]
    return np.sqrt(loss_variances(rows + 2 / len(loss), loss) / sizes)


def threshold_rules(problem: DiscreteProblem) -> Array:
    """(T + 1) x T x 2: rule j decides class 2 on the j profiles of largest likelihood ratio."""
    if problem.n_classes != 2:
        raise ValueError(f"A risk set is drawn for 2 classes, not {problem.n_classes}.")
    first, second = problem.likelihoods
    ranks = np.argsort(np.argsort(np.arctan2(first, second), kind="stable"))
    return np.eye(2)[(ranks < np.arange(problem.n_profiles + 1)[:, None]).astype(int)]


def risk_set(problem: DiscreteProblem) -> Array:
    """The corners of the risk set, in order around it: the threshold rules, then their opposites.

    Where errors cost more than right answers, the first T + 1 corners are the lower left edge.

    Examples
    --------
    >>> risk_set(DiscreteProblem([[0.8, 0.2], [0.4, 0.6]])).tolist()
    [[0.0, 1.0], [0.2, 0.4], [1.0, 0.0], [0.8, 0.6]]
    """
    rules = threshold_rules(problem)
    return np.array([problem.conditional_risks(rule) for rule in [*rules, *(1 - rules[1:-1])]])


def error_costs(problem: DiscreteProblem) -> Array:
    """What an error adds to the loss, in each of two classes."""
    if problem.n_classes != 2:
        raise ValueError(f"This needs 2 classes, not {problem.n_classes}.")
    costs = problem.loss[[0, 1], [1, 0]] - problem.loss.diagonal()
    if (costs <= 0).any():
        raise ValueError("In this loss, each error must cost more than the right answer.")
    return costs


def _class_table(values: ArrayLike, name: str) -> Array:
    if len(shape := getattr(values, "shape", ())) == 2:
        checks.table_size(*shape)  # before the copy below
    table = checks.non_negative(values, name, ndim=2)
    checks.table_size(*table.shape)
    if len(table) < 2:
        raise ValueError(f"{name} needs a row for each class, and at least two classes.")
    return table
