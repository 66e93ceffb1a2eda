"""A score for each class, and for each training row from a model that did not see it."""

from typing import Any

import numpy as np
import pandas as pd

from minimaxlab.checks import Array, Indices
from minimaxlab.inputs.hashing import row_keys
from minimaxlab.inputs.labels import scorer_labels
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.inputs.splits import N_FOLDS, stratified_splits
from minimaxlab.progress import progress
from minimaxlab.scores.blend import Blend
from minimaxlab.scores.fitting import fit_scorer, is_fixed

Fitted = tuple[Any, bool]  # a model, and whether it takes the rows as they were given


def cross_fit(scorer: Any, sample: Sample, seed: int) -> tuple[list[Fitted], Array]:
    """The models that will score new rows, and scores of `sample` that look like new rows'.

    That is usually one model, fitted on all the rows. But a tree has only a few scores, and the
    folds' trees have others. Then the folds' models stay, and share the new rows among them.
    """
    rows, classes = sample.rows, sample.classes
    if isinstance(scorer, Blend):  # it holds rows out anyway
        models = [(Blend(seed), False)]
        scores = models[0][0].cross_fit(sample)
    else:
        models, by_fold = [fit_scorer(scorer, sample, seed)], []
        own_scores = shared_scores(models, rows, classes)
        if is_fixed(scorer):
            return models, own_scores
        # `cross_val_predict` would show the model class numbers in place of the user's labels.
        scores = own_scores.copy()
        is_coarse = len(pd.unique(row_keys(own_scores))) < len(pd.unique(rows.keys)) / 10
        splits = stratified_splits(sample.y, N_FOLDS, seed, sample.groups)
        for training, test in progress(splits, "Cross-fitting"):
            fitted = fit_scorer(scorer, sample.take(training), seed)
            scores[test] = class_scores(*fitted, rows.take(test), classes)
            by_fold += [fitted] * is_coarse
        if by_fold and pd.Index(row_keys(own_scores)).isin(row_keys(scores)).mean() < 0.9:
            models = by_fold
    # Five models would give a common row five scores, and hide that it needs a coin.
    if len(common := _common_rows(sample)):
        scores[common] = shared_scores(models, rows.take(common), classes)
    return models, scores


def shared_scores(models: list[Fitted], rows: Rows, classes: np.ndarray) -> Array:
    """Each row's `class_scores`, by the model that its key picks."""
    scores = np.array([class_scores(*fitted, rows, classes) for fitted in models])
    return scores[rows.keys % len(models), np.arange(len(rows))] if models[1:] else scores[0]


def class_scores(model: Any, as_given: bool, rows: Rows, classes: np.ndarray) -> Array:
    """A row of scores for each row: probabilities if the model has them."""
    X = rows if isinstance(model, Blend) else rows.for_scorer(as_given)
    if not hasattr(model, "fit"):
        scores = model(X)
    elif hasattr(model, "predict_proba"):
        scores = model.predict_proba(X)
    elif hasattr(model, "decision_function"):
        scores = model.decision_function(X)
    else:
        scores = np.asarray(model.predict(X))[:, None] == scorer_labels(classes)
    scores = np.array(scores, dtype=float, ndmin=1)
    if len(scores) != len(rows) or np.isnan(scores).any():
        raise ValueError("The scorer must give a score for each row, and no NaN.")
    scores = scores.reshape(len(rows), -1).clip(-1e100, 1e100)
    places = _places(model, classes)
    return scores[:, places] if places and scores.shape[1] == len(model.classes_) else scores


def has_column_for_each(model: Any, scores: Array, classes: np.ndarray) -> bool:
    """Whether column k speaks for class k. Between two classes, one column will do."""
    is_wide_enough = scores.shape[1] == len(classes) or (scores.shape[1], len(classes)) == (1, 2)
    return is_wide_enough and (not hasattr(model, "classes_") or bool(_places(model, classes)))


def _common_rows(sample: Sample) -> Indices:
    """Rows that a twentieth of some class shows: too many for any one to sway their score."""
    keys = sample.rows.keys
    cases = pd.DataFrame({"key": keys, "y": sample.y, "unit": sample.units}).drop_duplicates()
    counts = cases.value_counts(["key", "y"]).reset_index()
    is_common = counts["count"] >= np.maximum(sample.n_units[counts["y"]] / 20, 10)
    return np.flatnonzero(pd.Index(keys).isin(counts["key"][is_common]))


def _places(model: Any, classes: np.ndarray) -> list[int]:
    """Where our classes stand among the model's, which may be more; empty if it lacks one."""
    known = np.asarray(getattr(model, "classes_", [])).tolist()
    labels = scorer_labels(classes).tolist()
    return [known.index(label) for label in labels] if set(labels) <= set(known) else []
