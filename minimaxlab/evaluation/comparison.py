"""The four rules of the course on one table, judged on the same held-out rows."""

import warnings
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from minimaxlab import plots
from minimaxlab.checks import Array, InfeasibleError, Seed, quoted
from minimaxlab.classifiers.blend import BLEND
from minimaxlab.classifiers.discretizers import ScoreDiscretizer
from minimaxlab.classifiers.minimax import BayesClassifier, MinimaxClassifier
from minimaxlab.classifiers.scorer import direction, fit_scorer, is_fixed
from minimaxlab.classifiers.several_caps import NPMulticlassClassifier
from minimaxlab.classifiers.summary import FEW_ROWS, NO_POWER, shares_in
from minimaxlab.classifiers.threshold import NPThresholdClassifier
from minimaxlab.evaluation.metrics import confidence, worst_case
from minimaxlab.evaluation.study import Study
from minimaxlab.inputs.labels import class_number, read_caps
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.problem import confusion_risks, standard_errors
from minimaxlab.neyman_pearson.order_statistics import least_held_out
from minimaxlab.progress import progress

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CAPPED = "Neyman-Pearson"


@dataclass(frozen=True, eq=False, repr=False)
class RuleComparison:
    """Held-out risks, with a row for each rule. It prints as a table with notes under it."""

    table: pd.DataFrame  #: the risk of each class, then "overall", "worst in box", "worst class"
    standard_errors: pd.DataFrame  #: of each entry of `table`
    bounds: pd.DataFrame  #: upper confidence bounds on its last two columns, at 1 - delta each
    classes: tuple  #: the labels, sorted
    box: Box  #: the priors behind "worst in box"; with `beta`, the mean of the folds' boxes
    protected: Any  #: the label whose error is capped, if there is just one
    caps: dict  #: each capped label's risk at an error rate of alpha; empty with no such rule
    notes: tuple[str, ...]  #: what was compared, what is protected, and what is missing

    @property
    def cap(self) -> float | None:
        """The entry of `caps` for `protected`."""
        return self.caps.get(self.protected)

    def formatted(self) -> pd.DataFrame:
        """`table` as text, each entry with its standard error."""
        largest = self.table.max(axis=None) or self.standard_errors.max(axis=None) or 1
        digits = max(0, 3 - int(np.ceil(np.log10(largest) - 1e-9)))
        as_text = f"{{:.{digits}f}}".format
        return self.table.map(as_text) + " ± " + self.standard_errors.map(as_text)

    def __repr__(self) -> str:
        return "\n".join([self.formatted().to_string(), *self.notes])

    def _repr_html_(self) -> str:
        return plots.as_html(self.formatted().to_html(border=0), self.notes)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """`table` with two standard errors each way, the caps and the bounds. Gives the axes."""
        K, n_rules = len(self.classes), len(self.table)
        ax = plots.named_rows(ax, [*self.classes, *self.table.columns[K:]], 0.1 * n_rules)
        places = np.arange(K + 3) + 0.2 * (np.arange(n_rules)[:, None] - (n_rules - 1) / 2)
        for (rule, risks), at, marker in zip(self.table.iterrows(), places, "sDo^", strict=False):
            reach = 2 * self.standard_errors.loc[rule]
            plots.intervals(ax, at, risks, risks - reach, risks + reach, marker=marker, label=rule)
        bounds, at = self.bounds.to_numpy().ravel(), places[:, -2:].ravel()
        ax.plot(bounds, at, "|", color="0.15", zorder=4, label="upper bound")
        for label, cap in self.caps.items():
            k = self.classes.index(label)
            ax.plot([cap, cap], [k - 0.5, k + 0.5], **plots.CAP_LINE, label="cap")
        for k in range(1, K + 3):
            ax.axhline(k - 0.5, color="0.4" if k == K else "0.88", linewidth=0.8)
        ax.set(xlim=(0, None), xlabel="held-out risk ± 2 standard errors")
        plots.legend(ax, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        return ax


def compare_rules(
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    loss: Any = None,
    box: Any = None,
    beta: float | None = None,
    alpha: Mapping[Any, float] | float = 0.05,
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
    and so fits its own. It is left out, with a note, if those rows cannot support its caps.
    Standard errors and bounds read the folds as one test set: they reflect the number of held-out
    rows or groups, not the luck of the training set.

    Parameters
    ----------
    X, y, groups : as for any of the classifiers
    loss, box, beta : as in `MinimaxClassifier`. With neither `box` nor `beta`, beta is 0.5.
    alpha, delta, protected : as in `NPThresholdClassifier`. Alpha caps an error rate, whatever
        the loss, and the protected class is by default the first in sorted order. For several
        caps, give `alpha={label: cap}`. With more than two classes, name those to cap.
    estimator : scikit-learn classifier or function, optional
        Gives the scores behind all four rules, in place of the classifiers' default. A function's
        single score may be high for either class.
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
    seed = random_state if isinstance(random_state, int) else study.seed
    capped = CappedRule(study, estimator, alpha, delta, protected, seed)
    shared = {"estimator": estimator, "loss": loss, "random_state": seed}
    if n_profiles is not None:
        shared["discretizer"] = ScoreDiscretizer(n_profiles=n_profiles)
        shared["estimator"] = BLEND if estimator is None else estimator
    beta = 0.5 if box is None and beta is None else beta
    rules = {
        "Bayes": BayesClassifier(**shared),
        "Box": MinimaxClassifier(box=box, beta=beta, **shared),
        "Minimax": MinimaxClassifier(**shared),
    }
    confusions, boxes = _cross_validate(study, rules, capped)

    mean_box = Box(*np.mean([(box.lower, box.upper) for box in boxes], axis=0))
    risks, errors, bounds = _tabulate(confusions, study, mean_box, delta)
    notes = _notes(study, mean_box, bounds, delta, capped.in_words())
    caps, protected = capped.risks_at_caps(), capped.protected
    labels = tuple(classes.tolist())
    return RuleComparison(risks, errors, bounds, labels, mean_box, protected, caps, notes)


def _cross_validate(
    study: Study, rules: dict, capped: "CappedRule"
) -> tuple[dict[str, Array], list[Box]]:
    """Each rule's held-out confusion matrix, and each fold's box."""
    one_hot, boxes = np.eye(len(study.classes)), []
    confusions: dict[str, Any] = defaultdict(float)
    for training, test in progress(study.splits, "Comparing rules"):
        seen, new = study.sample.take(training), study.sample.rows.take(test)
        truth = one_hot[study.y[test]]
        for name, rule in rules.items():  # the fits of one sample share their scores
            confusions[name] += truth.T @ rule.fit(seen, None).decision_proba(new)
        boxes.append(rules["Box"].box_)
        capped.add_fold(seen, new, truth)
    return confusions | ({} if capped.why_not else {CAPPED: capped.confusion}), boxes


def _check_sizes(sample: Sample, n_folds: int) -> None:
    if rare := sample.classes[sample.n_units < n_folds].tolist():
        raise ValueError(
            f"Class {quoted(rare)} has fewer than {n_folds} {sample.unit_name}, so some fold would "
            "have none to test on. If it is a typing slip, correct it. If it is real, merge it "
            "with another class; if the label is a measurement, group it with pd.cut."
        )


def _tabulate(
    confusions: dict[str, Array], study: Study, box: Box, delta: float
) -> list[pd.DataFrame]:
    """Risks, their standard errors, and bounds. The folds are read as one test set, in which each
    class has its independent rows."""
    loss, sizes, shares = study.loss, study.sample.sizes, study.sample.shares
    boxes = {"worst in box": box, "worst class": Box.simplex(len(loss))}
    columns = [*(f"risk of {label}" for label in study.classes), "overall", *boxes]
    values, errors, bounds = {}, {}, {}
    for rule, confusion in confusions.items():
        counts = confusion / confusion.sum(axis=1, keepdims=True) * sizes[:, None]
        risks, spreads = confusion_risks(counts, loss), standard_errors(counts, loss, sizes)
        in_boxes = [worst_case(counts, loss, each, delta) for each in boxes.values()]
        worst, worst_spreads, bounds[rule] = np.transpose(in_boxes)
        values[rule] = [*risks, shares @ risks, *worst]
        errors[rule] = [*spreads, np.linalg.norm(shares * spreads), *worst_spreads]
    tables = (values, columns), (errors, columns), (bounds, list(boxes))
    return [pd.DataFrame(table, names).T for table, names in tables]


def _notes(
    study: Study, box: Box, bounds: pd.DataFrame, delta: float, outcome: str
) -> tuple[str, ...]:
    sample = study.sample
    unit, rows = sample.unit_name, f"{len(sample):,} rows"
    rows += "" if sample.groups is None else f" of {sample.groups.max() + 1:,} groups"
    notes = [
        f"Held-out risk ± one standard error, from {rows} in {study.n_folds} folds.",
        f"Shares in the box: {shares_in(box, study.classes)}.",
        outcome,
    ]
    for column, values in bounds.items():
        listed = ", ".join(f"{rule} {bound:.3g}" for rule, bound in values.items())
        notes.append(
            f'With {confidence(delta)} confidence for each, "{column}" is at most: {listed}.'
        )
    if few := study.classes[sample.n_units < FEW_ROWS].tolist():
        notes.append(f"Class {quoted(few)} has under {FEW_ROWS} {unit}: its risk is barely known.")
    return tuple(notes)


class CappedRule:
    """The Neyman-Pearson row, fitted fold by fold: a held-out `confusion`, or else `why_not`."""

    def __init__(
        self, study: Study, estimator: Any, alpha: Any, delta: float, protected: Any, seed: int
    ) -> None:
        self.study, self.delta, self.labels = study, delta, study.classes.tolist()
        self.estimator = estimator
        is_by_label, K = isinstance(alpha, Mapping | pd.Series), len(self.labels)
        if protected is not None and is_by_label:
            raise ValueError("Give protected with one alpha, or alpha={label: cap}, not both.")
        self.caps = read_caps(alpha, study.classes)
        if protected is not None:
            self.caps = {class_number(protected, study.classes, "protected"): self.caps[0]}
        is_named = is_by_label or protected is not None or K == 2
        by_label = {self.labels[k]: cap for k, cap in self.caps.items()}
        self.protected = next(iter(by_label)) if is_named and len(by_label) == 1 else None
        unnamed = "name the classes to cap, as alpha={label: cap}."
        self.why_not, self.confusion = self._too_few() if is_named else unnamed, np.zeros((K, K))
        terms: dict = {"delta": delta, "random_state": seed}
        self.model: Any = NPMulticlassClassifier(alpha=by_label, **terms)
        if K == 2 and len(by_label) == 1:
            self.model = NPThresholdClassifier(
                alpha=by_label[self.protected], protected=self.protected, **terms
            )

    def add_fold(self, seen: Sample, new: Rows, truth: Array) -> None:
        if self.why_not:
            return
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", NO_POWER)  # the table will show that
                self.model.set_params(estimator=self._scorer(seen)).fit(seen, None)
        except InfeasibleError as refusal:
            self.why_not = f"one fold refused, and others may need still more. {refusal}"
        else:
            self.confusion += truth.T @ (self.model.predict(new)[:, None] == self.study.classes)

    def risks_at_caps(self) -> dict[Any, float]:
        """The most that each capped class's risk can be, at an error rate of its alpha."""
        loss = self.study.loss
        return {
            self.labels[k]: float((1 - cap) * loss[k, k] + cap * np.delete(loss[k], k).max())
            for k, cap in self.caps.items()
            if not self.why_not
        }

    def in_words(self) -> str:
        sizes = self.confusion.sum(axis=1)
        wrong, opening = sizes - self.confusion.diagonal(), ""
        if self.protected is not None:
            opening = f"The protected class is {self.protected!r}. "
        if self.why_not:
            return f"{opening}No {CAPPED} rule: {self.why_not}"
        misses = "; and ".join(
            f"{wrong[k]:,.0f} of {'its' if opening else 'the'} {sizes[k]:,.0f} rows"
            f"{'' if opening else f' of {self.labels[k]!r}'}, with alpha = {cap:g}"
            for k, cap in self.caps.items()
        )
        joint = " and" if opening else "; together with"
        return f"{opening}{CAPPED} misses {misses}{joint} delta = {self.delta:g}."

    def _scorer(self, seen: Sample) -> Any:
        """The other rules learn from the rows which way a single score points. So does this one."""
        if not is_fixed(self.estimator) or (scorer := fit_scorer(self.estimator, seen, 0)).places:
            return self.estimator
        return replace(scorer, sign=direction(scorer.scores(seen.rows), seen))

    def _too_few(self) -> str:
        """Why some fold has too few rows of a capped class; empty if none has."""
        study, sample, n_folds = self.study, self.study.sample, self.study.n_folds
        for k, cap in self.caps.items():
            in_training = least_held_out(cap, self.delta / len(self.caps)) + 1
            by_fold = [sample.units[rows[study.y[rows] == k]] for rows, _ in study.splits]
            if min(len(np.unique(units)) for units in by_fold) < in_training:
                present = sample.n_units[k]
                needed = max(-(-in_training * n_folds // (n_folds - 1)), present + 1)  # rounded up
                return (
                    f"alpha = {cap:g} and delta = {self.delta:g} need {needed:,} protected "
                    f"{sample.unit_name} of {self.labels[k]!r} with {n_folds} folds, and there are "
                    f"{present:,}. Raise either, or collect more."
                )
        return ""
