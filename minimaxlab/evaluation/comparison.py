"""The four rules of the course on one table, judged on the same held-out rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict

from minimaxlab.checks import Array, Indices, Seed
from minimaxlab.evaluation.study import Study
from minimaxlab.inputs.labels import class_number
from minimaxlab.inputs.misreads import quoted
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.discretizers import ScoreDiscretizer
from minimaxlab.minimax.distrust import read_distrust
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.folds import held_out_confusion
from minimaxlab.minimax.problem import confusion_risks, loss_variances
from minimaxlab.neyman_pearson.order_statistics import least_held_out
from minimaxlab.neyman_pearson.threshold import NPThresholdClassifier
from minimaxlab.progress import progress

CAPPED = "Neyman-Pearson"
FEW_ROWS = 30  # in a class; below this, its risk is little more than a guess


@dataclass(frozen=True, eq=False, repr=False)
class RuleComparison:
    """Held-out risks, with a row for each rule. It prints as a table with notes under it."""

    table: pd.DataFrame  #: the risk of each class, then "overall", "worst in box", "worst class"
    standard_errors: pd.DataFrame  #: of each entry of `table`
    classes: tuple  #: the labels, sorted
    box: Box  #: the priors behind "worst in box"; with `beta`, the mean of the folds' boxes
    protected: Any  #: the label whose error is capped; None with more than two classes
    cap: float | None  #: its risk at an error rate of alpha; None with no Neyman-Pearson rule
    notes: tuple[str, ...]  #: what was compared, what is protected, and what is missing

    def formatted(self) -> pd.DataFrame:
        """`table` as text, each entry with its standard error."""
        largest = self.table.max(axis=None) or self.standard_errors.max(axis=None) or 1
        digits = max(0, 3 - int(np.ceil(np.log10(largest) - 1e-9)))
        as_text = f"{{:.{digits}f}}".format
        return self.table.map(as_text) + " ± " + self.standard_errors.map(as_text)

    def __repr__(self) -> str:
        return "\n".join([self.formatted().to_string(), *self.notes])


def compare_rules(
    X: Any,
    y: Any,
    *,
    loss: Any = None,
    box: Any = None,
    beta: float | None = None,
    alpha: float = 0.05,
    delta: float = 0.05,
    protected: Any = None,
    estimator: Any = None,
    n_profiles: int | None = None,
    n_folds: int = 5,
    random_state: Seed = 0,
) -> RuleComparison:
    """Cross-validate the Bayes, box, minimax and Neyman-Pearson rules on the same folds.

    In each fold the first three share one set of profiles, so they differ by their prior alone.
    The fourth is `NPThresholdClassifier`, which fits its own score because it must keep protected
    rows back. It is left out, with a note, if there are more than two classes or too few of those
    rows. Standard errors reflect the number of held-out rows, not the luck of the training set.

    Parameters
    ----------
    X, y : features and labels, as for any of the classifiers
    loss, box, beta : as in `MinimaxClassifier`. With neither `box` nor `beta`, beta is 0.5.
    alpha, delta, protected : as in `NPThresholdClassifier`. Alpha caps an error rate, whatever
        the loss, and the protected class is by default the first in sorted order.
    estimator : scikit-learn classifier, optional
        Gives the scores behind all four rules. The default is logistic regression.
    n_profiles : int, optional
        By default 10 for each class, or fewer on a small table.
    n_folds : every class needs at least this many rows
    random_state : seeds the folds and the fits; the default repeats

    Examples
    --------
    >>> from minimaxlab.datasets import load_framingham
    >>> result = compare_rules(*load_framingham(return_X_y=True), protected=1, alpha=0.1)
    >>> result.table["risk of 1"].round(1).to_dict()
    {'Bayes': 0.9, 'Box': 0.6, 'Minimax': 0.3, 'Neyman-Pearson': 0.1}
    """
    study = Study(X, y, loss, n_folds, random_state)
    classes, sizes, loss, n_folds = study.classes, study.sizes, study.loss, study.n_folds
    _check_sizes(classes, sizes, n_folds)
    distrust = read_distrust(box, 0.5 if box is None and beta is None else beta, classes)
    k = 0 if protected is None else class_number(protected, classes, "protected")
    protected = classes.tolist()[k] if len(classes) == 2 else None
    why_no_cap = _why_no_cap(sizes, k, alpha, delta, n_folds)

    n_profiles = usual_n_profiles(sizes) if n_profiles is None else n_profiles
    discretizer = ScoreDiscretizer(estimator, n_profiles, random_state=study.seed)
    folds = list(progress(study.folds(discretizer), "Comparing rules", n_folds))
    boxes, in_box = zip(*(distrust.solve(fold.problem, fold.prior) for fold in folds), strict=True)
    rules = {
        "Bayes": [fold.problem.bayes_rule(fold.prior) for fold in folds],
        "Box": [solution.rule for solution in in_box],
        "Minimax": [solve_minimax(fold.problem).rule for fold in folds],
    }
    confusions = {name: held_out_confusion(folds, by_fold) for name, by_fold in rules.items()}
    mean_box = Box(*np.mean([(box.lower, box.upper) for box in boxes], axis=0))
    if why_no_cap:
        cap, outcome = None, f"No {CAPPED} rule: {why_no_cap}"
    else:
        capped = NPThresholdClassifier(
            estimator, alpha=alpha, delta=delta, protected=k, random_state=study.seed
        )
        said = cross_val_predict(capped, study.table, study.y, cv=study.splits)
        confusions[CAPPED] = confusion_matrix(study.y, said)
        cap = float((1 - alpha) * loss[k, k] + alpha * loss[k, 1 - k])
        outcome = (
            f"{CAPPED} misses {confusions[CAPPED][k, 1 - k]:,} of its {sizes[k]:,} rows, "
            f"with alpha = {alpha:g} and delta = {delta:g}."
        )
    notes = _notes(classes, sizes, n_folds, mean_box, protected, outcome)
    risks, errors = _tabulate(confusions, classes, loss, mean_box)
    return RuleComparison(risks, errors, tuple(classes.tolist()), mean_box, protected, cap, notes)


def usual_n_profiles(sizes: Indices) -> int:
    """Ten profiles for each class, if that leaves them about 20 rows each; at least two a class."""
    return int(np.clip(sizes.sum() // 20, 2 * len(sizes), 10 * len(sizes)))


def _check_sizes(classes: np.ndarray, sizes: Indices, n_folds: int) -> None:
    if rare := classes[sizes < n_folds].tolist():
        raise ValueError(
            f"Class {quoted(rare)} has fewer than {n_folds} rows, so some fold would have none to "
            "test on. If it is a typing slip or a total row, correct or drop it. If it is real, "
            "merge it with another class; if the label is a measurement, group it with pd.cut."
        )


def _why_no_cap(sizes: Indices, protected: int, alpha: float, delta: float, n_folds: int) -> str:
    """Why the Neyman-Pearson rule cannot be fitted in every fold; empty if it can."""
    in_training = least_held_out(alpha, delta) + 1
    needed = -(-in_training * n_folds // (n_folds - 1))  # rounded up
    if len(sizes) > 2:
        return f"it needs two classes, not {len(sizes)}. To protect one, merge the others."
    if sizes[protected] < needed:
        return (
            f"alpha = {alpha:g} and delta = {delta:g} need {needed:,} protected rows with "
            f"{n_folds} folds, and there are {sizes[protected]:,}. Raise either, or collect more."
        )
    return ""


def _tabulate(
    confusions: dict[str, Array], classes: np.ndarray, loss: Array, box: Box
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each rule's risks and their standard errors. Every column is the risk at some prior."""
    columns = [f"risk of {label}" for label in classes] + ["overall", "worst in box", "worst class"]
    values, errors = [], []
    for confusion in confusions.values():
        risks, shares = confusion_risks(confusion, loss), confusion.sum(axis=1) / confusion.sum()
        pure = np.eye(len(classes))
        priors = np.vstack([pure, shares, box.worst_prior(risks), pure[risks.argmax()]])
        values.append(priors @ risks)
        errors.append(np.sqrt(priors**2 @ _variances(confusion, loss)))
    names = list(confusions)
    return pd.DataFrame(values, names, columns), pd.DataFrame(errors, names, columns)


def _variances(confusion: Array, loss: Array) -> Array:
    """The variance of each class's mean loss.

    Two imagined rows a class, shared among the decisions, keep "no errors" from looking certain.
    """
    return loss_variances(confusion + 2 / len(loss), loss) / confusion.sum(axis=1)


def _notes(
    classes: np.ndarray, sizes: Indices, n_folds: int, box: Box, protected: Any, outcome: str
) -> tuple[str, ...]:
    labels, reach = classes.tolist(), np.eye(len(classes))
    ranges = [
        f"{box.worst_prior(-reach[k])[k]:.2f} to {box.worst_prior(reach[k])[k]:.2f} for {label!r}"
        for k, label in enumerate(labels)
    ]
    notes = [
        f"Held-out risk ± one standard error, from {sizes.sum():,} rows in {n_folds} folds.",
        f"Shares in the box: {', '.join(ranges)}.",
        outcome if protected is None else f"The protected class is {protected!r}. {outcome}",
    ]
    if few := classes[sizes < FEW_ROWS].tolist():
        notes.append(f"Class {quoted(few)} has under {FEW_ROWS} rows: its risk is barely known.")
    return tuple(notes)
