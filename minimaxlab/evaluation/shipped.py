"""A fitted model as it ships: its labels for test rows, and the terms that it was fitted to."""

from copy import copy
from functools import partial, wraps
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_regressor
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from minimaxlab.checks import Array, Indices
from minimaxlab.classifiers.base import Classifier, ProtectedClassifier
from minimaxlab.classifiers.minimax import PriorClassifier
from minimaxlab.evaluation.metrics import numbered
from minimaxlab.minimax.box import Box

SEED = 7_302_519  # not 0, whose draws may also have made the user's simulated labels


def read_test_rows(model: Any, X: Any, y: Any, loss: Any) -> tuple[np.ndarray, Indices, Indices]:
    """The model's classes, sorted, and each row's true and predicted class number."""
    if isinstance(model, type) or not hasattr(model, "predict"):
        raise ValueError(
            f"model must be a fitted classifier, with a predict method, and not {model!r:.60}. For "
            "labels that are already predicted, use worst_case_bound."
        )
    if isinstance(model, BaseEstimator) and is_regressor(model):
        raise ValueError(
            f"{type(model).__name__} is a regressor here. An audit needs a classifier."
        )
    said = _with_coins_from(np.random.default_rng(SEED), model).predict(X)
    if np.shape(said)[1:] not in ((), (1,)):
        raise ValueError(
            f"predict gave shape {np.shape(said)}. An audit needs one label for a row."
        )
    known = pd.Index(model.classes_).tolist() if hasattr(model, "classes_") else None
    said = said if np.ndim(said) == 1 else np.ravel(said)
    classes, true, said = numbered(y, said, loss, known, ("y", "predict(X)"))
    if len(classes) < 2:
        raise ValueError("y and the model's labels show only one class: two are needed.")
    return classes, true, said


def own_terms(model: Any) -> tuple[Array | None, Box | None, dict]:
    """The loss, box and caps of a classifier of ours, bare or in a pipeline or a search."""
    if isinstance(model, FrozenEstimator):
        return own_terms(model.estimator)
    if isinstance(model, Pipeline):
        return own_terms(model[-1])
    if hasattr(model, "best_estimator_"):
        return own_terms(model.best_estimator_)
    if isinstance(model, PriorClassifier):
        return model.problem_.loss, getattr(model, "box_", Box(model.prior_, model.prior_)), {}
    if isinstance(model, ProtectedClassifier):
        return None, None, {model.protected_: model.alpha}
    return None, None, getattr(model, "caps_", {}) if isinstance(model, Classifier) else {}


def _with_coins_from(rng: np.random.Generator, part: Any, above: tuple[int, ...] = ()) -> Any:
    """A stand-in in which our classifiers, however wrapped, draw their coins from `rng`.

    So the draws are independent, they repeat, and the model's own sequences stay where they are.
    """
    if isinstance(part, Classifier):
        methods = [getattr(part, name, None) for name in ("predict", "decision_function")]
        changed = {f.__name__: wraps(f)(partial(f, random_state=rng)) for f in methods if f}
    else:
        is_model = hasattr(part, "predict") or hasattr(part, "predict_proba")
        held = getattr(part, "__dict__", {}) if is_model else part
        held = dict(enumerate(held)) if type(held) in (list, tuple) else held
        if not isinstance(held, dict) or id(part) in above:
            return part
        new = {key: _with_coins_from(rng, inner, (*above, id(part))) for key, inner in held.items()}
        if not (changed := {key: new[key] for key in new if new[key] is not held[key]}):
            return part
        if not is_model:
            return new if isinstance(part, dict) else type(part)(new.values())
    vars(twin := copy(part)).update(changed)
    return twin
