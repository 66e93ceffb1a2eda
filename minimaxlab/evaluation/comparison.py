"""The four rules of the course on one table, judged on the same held-out rows."""

import warnings
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from minimaxlab.checks import Array, Seed, quoted
from minimaxlab.evaluation.study import Study
from minimaxlab.inputs.labels import class_number
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.classifiers import BayesClassifier, MinimaxClassifier
from minimaxlab.minimax.discretizers import ScoreDiscretizer
from minimaxlab.minimax.problem import confusion_risks
from minimaxlab.minimax.profile_classifier import fit_together
from minimaxlab.minimax.selection import standard_errors
from minimaxlab.minimax.summary import shares_in
from minimaxlab.neyman_pearson.binary import NO_POWER
from minimaxlab.neyman_pearson.order_statistics import least_held_out
from minimaxlab.neyman_pearson.threshold import NPThresholdClassifier
from minimaxlab.progress import progress
from minimaxlab.scores.blend import Blend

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
    groups: Any = None,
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

    They are the package's classifiers, as you would fit them. In each fold the first three share
    their scores, so they differ by their prior alone. The fourth must keep protected rows back,
    and so fits its own. It is left out, with a note, if there are more than two classes or too
    few of those rows. Standard errors reflect the number of held-out rows or groups, not the luck
    of the training set.

    Parameters
    ----------
    X, y, groups : as for any of the classifiers
    loss, box, beta : as in `MinimaxClassifier`. With neither `box` nor `beta`, beta is 0.5.
    alpha, delta, protected : as in `NPThresholdClassifier`. Alpha caps an error rate, whatever
        the loss, and the protected class is by default the first in sorted order.
    estimator : scikit-learn classifier or function, optional
        Gives the scores behind all four rules, in place of the classifiers' default.
    n_profiles : int, optional
        Cut the scores into this many clusters, and solve the first three rules on their table.
    n_folds : every class needs at least this many rows or groups
    random_state : seeds the folds and the fits; the default repeats

    Examples
    --------
    >>> X = [["clear"]] * 800 + [["shadow"]] * 200 + [["clear"]] * 80 + [["shadow"]] * 120
    >>> result = compare_rules(X, ["healthy"] * 1000 + ["sick"] * 200)
    >>> result.table.loc[["Bayes", "Minimax"], "risk of sick"].round(1).to_dict()
    {'Bayes': 1.0, 'Minimax': 0.3}
    """
    study = Study(X, y, loss, n_folds, random_state, groups)
    sample, classes, loss = study.sample, study.classes, study.loss
    _check_sizes(sample, study.n_folds)
    k = 0 if protected is None else class_number(protected, classes, "protected")
    protected = classes.tolist()[k] if len(classes) == 2 else None
    why_no_cap = _why_no_cap(study, k, alpha, delta)

    seed = random_state if isinstance(random_state, int) else study.seed
    scores = ScoreDiscretizer(Blend() if estimator is None else estimator, n_profiles)
    is_default = estimator is None and n_profiles is None
    shared = {"discretizer": None if is_default else scores, "loss": loss, "random_state": seed}
    beta = 0.5 if box is None and beta is None else beta
    rules = {
        "Bayes": BayesClassifier(**shared),
        "Box": MinimaxClassifier(box=box, beta=beta, **shared),
        "Minimax": MinimaxClassifier(**shared),
    }
    capped = NPThresholdClassifier(
        estimator, alpha=alpha, delta=delta, protected=protected, random_state=seed
    )
    confusions, boxes = _cross_validate(study, rules, None if why_no_cap else capped)

    mean_box = Box(*np.mean([(box.lower, box.upper) for box in boxes], axis=0))
    if why_no_cap:
        cap, outcome = None, f"No {CAPPED} rule: {why_no_cap}"
    else:
        cap, row = float((1 - alpha) * loss[k, k] + alpha * loss[k, 1 - k]), confusions[CAPPED][k]
        outcome = (
            f"{CAPPED} misses {row[1 - k]:,.0f} of its {row.sum():,.0f} rows, "
            f"with alpha = {alpha:g} and delta = {delta:g}."
        )
    notes = _notes(study, mean_box, protected, outcome)
    risks, errors = _tabulate(confusions, study, mean_box)
    return RuleComparison(risks, errors, tuple(classes.tolist()), mean_box, protected, cap, notes)


def _cross_validate(study: Study, rules: dict, capped: Any) -> tuple[dict[str, Array], list[Box]]:
    """Each rule's held-out confusion matrix, and each fold's box."""
    one_hot, boxes = np.eye(len(study.classes)), []
    confusions: dict[str, Any] = defaultdict(float)
    for training, test in progress(study.splits, "Comparing rules"):
        seen, new = study.sample.take(training), study.sample.rows.take(test)
        truth = one_hot[study.y[test]]
        fit_together(list(rules.values()), seen)
        boxes.append(rules["Box"].box_)
        for name, rule in rules.items():
            confusions[name] += truth.T @ rule.decision_proba(new)
        if capped is not None:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", NO_POWER)  # the table will show that
                said = capped.fit(seen, None).decision_function(new) > 0
            confusions[CAPPED] += truth.T @ one_hot[said.astype(int)]
    return confusions, boxes


def _check_sizes(sample: Sample, n_folds: int) -> None:
    if rare := sample.classes[sample.n_units < n_folds].tolist():
        raise ValueError(
            f"Class {quoted(rare)} has fewer than {n_folds} {sample.unit_name}, so some fold would "
            "have none to test on. If it is a typing slip, correct it. If it is real, merge it "
            "with another class; if the label is a measurement, group it with pd.cut."
        )


def _why_no_cap(study: Study, protected: int, alpha: float, delta: float) -> str:
    """Why the Neyman-Pearson rule cannot be fitted in every fold; empty if it can."""
    sample, n_folds, in_training = study.sample, study.n_folds, least_held_out(alpha, delta) + 1
    if len(study.classes) > 2:
        return f"it needs two classes, not {len(study.classes)}. To protect one, merge the others."
    by_fold = [sample.units[rows[study.y[rows] == protected]] for rows, _ in study.splits]
    if min(len(np.unique(units)) for units in by_fold) >= in_training:
        return ""
    present, unit = sample.n_units[protected], sample.unit_name
    needed = max(-(-in_training * n_folds // (n_folds - 1)), present + 1)  # rounded up
    return (
        f"alpha = {alpha:g} and delta = {delta:g} need {needed:,} protected {unit} with "
        f"{n_folds} folds, and there are {present:,}. Raise either, or collect more."
    )


def _tabulate(
    confusions: dict[str, Array], study: Study, box: Box
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each rule's risks and their standard errors. Every column is the risk at some prior."""
    classes, loss, sizes = study.classes, study.loss, study.sample.sizes
    columns = [f"risk of {label}" for label in classes] + ["overall", "worst in box", "worst class"]
    values, errors = [], []
    for confusion in confusions.values():
        risks, shares = confusion_risks(confusion, loss), confusion.sum(axis=1) / confusion.sum()
        pure = np.eye(len(classes))
        priors = np.vstack([pure, shares, box.worst_prior(risks), pure[risks.argmax()]])
        values.append(priors @ risks)
        errors.append(np.sqrt(priors**2 @ standard_errors(confusion, loss, sizes) ** 2))
    names = list(confusions)
    return pd.DataFrame(values, names, columns), pd.DataFrame(errors, names, columns)


def _notes(study: Study, box: Box, protected: Any, outcome: str) -> tuple[str, ...]:
    sample = study.sample
    unit, rows = sample.unit_name, f"{len(sample):,} rows"
    rows += "" if sample.groups is None else f" of {sample.groups.max() + 1:,} groups"
    notes = [
        f"Held-out risk ± one standard error, from {rows} in {study.n_folds} folds.",
        f"Shares in the box: {shares_in(box, study.classes)}.",
        outcome if protected is None else f"The protected class is {protected!r}. {outcome}",
    ]
    if few := study.classes[sample.n_units < FEW_ROWS].tolist():
        notes.append(f"Class {quoted(few)} has under {FEW_ROWS} {unit}: its risk is barely known.")
    return tuple(notes)
