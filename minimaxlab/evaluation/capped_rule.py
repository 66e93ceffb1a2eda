"""The Neyman-Pearson row of `compare_rules`, for any number of classes and caps."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from minimaxlab.checks import Array, InfeasibleError
from minimaxlab.classifiers.protected import NO_POWER
from minimaxlab.classifiers.scorer import direction, fit_scorer, is_fixed
from minimaxlab.classifiers.several_caps import NPMulticlassClassifier
from minimaxlab.classifiers.threshold import NPThresholdClassifier
from minimaxlab.evaluation.study import Study
from minimaxlab.inputs.labels import class_number
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.inputs.settings import read_caps
from minimaxlab.neyman_pearson.order_statistics import least_held_out

CAPPED = "Neyman-Pearson"


class CappedRule:
    """Fitted fold by fold. It gathers a held-out `confusion`, or else `why_not`."""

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
        self.why_not = (
            self._too_few() if is_named else "name the classes to cap, as alpha={label: cap}."
        )
        self.confusion = np.zeros((K, K))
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
                said = (
                    self.model.set_params(estimator=self._scorer(seen)).fit(seen, None).predict(new)
                )
        except InfeasibleError as refusal:
            self.why_not = f"one fold refused. {refusal}"
        else:
            self.confusion += truth.T @ (said[:, None] == self.study.classes)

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
