"""A user's scorer: fitted on the user's own rows and labels, and read in one way by all."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from minimaxlab.checks import Array
from minimaxlab.classifiers.base import Estimator
from minimaxlab.classifiers.encoding import Encoder
from minimaxlab.inputs.labels import scorer_labels
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample


@dataclass(frozen=True, eq=False)
class Scorer:
    """A fitted model or a function, and how to read it."""

    model: Any
    labels: list  #: of our classes, as the model would know them
    as_given: bool = True  #: or does it start with our `Encoder`?
    gives_chances: bool = False  #: for a function
    sign: int = 1  #: of a single score

    def scores(self, rows: Rows) -> Array:
        """A column for each class, or a single one that is high for the second of two.

        Probabilities come as logarithms, which keeps apart those near 0 and 1.
        """
        scores, are_chances = self._response(rows.as_given() if self.as_given else rows)
        scores = np.array(scores, ndmin=1)
        scores = scores if scores.dtype.kind == "f" else scores.astype(float)
        if len(scores) != len(rows) or np.isnan(scores).any():
            raise ValueError("The scorer must give a score for each row, and no NaN.")
        scores, places = scores.reshape(len(rows), -1), self.places
        if are_chances:
            scores = np.log(scores.clip(min=np.finfo(scores.dtype).tiny))
        if scores.shape[1] == 1:
            return -scores if (self.sign < 0) != (places == [1, 0]) else scores
        return scores[:, places] if places and scores.shape[1] == len(self.known) else scores

    @property
    def places(self) -> list[int]:
        """Where our classes stand among the model's, which may be more; empty if it lacks one."""
        known = self.known
        return [known.index(k) for k in self.labels] if set(self.labels) <= set(known) else []

    @property
    def fitted(self) -> list:
        return [self.model]

    @property
    def name(self) -> str:
        return _name(self.model)

    @property
    def known(self) -> list:
        return np.asarray(getattr(self.model, "classes_", [])).tolist()

    def _response(self, X: Any) -> tuple[Any, bool]:
        """What the model says, and whether those are probabilities."""
        model, n_known = self.model, len(self.known)
        if not hasattr(model, "fit"):
            return model(X), self.gives_chances
        if hasattr(model, "predict_proba") and not (n_known == 2 and _has_margin(model)):
            return model.predict_proba(X), True
        if _has_margin(model):
            return model.decision_function(X), False
        said = np.asarray(model.predict(X))
        return (said[:, None] == model.classes_ if n_known else said), False


def is_function(estimator: Any) -> bool:
    return callable(estimator) and not hasattr(estimator, "fit")


def is_fixed(estimator: Any) -> bool:
    """Whether it learns nothing from the rows."""
    return is_function(estimator) or isinstance(estimator, FrozenEstimator | Scorer)


def fit_scorer(estimator: Any, sample: Sample, seed: int) -> Scorer:
    """A fitted, seeded copy of `estimator`; or itself, if it is fixed."""
    labels = scorer_labels(sample.classes).tolist()
    if isinstance(estimator, Scorer):
        return estimator
    if isinstance(estimator, FrozenEstimator):
        return Scorer(estimator, labels)
    if is_function(estimator):
        scorer = Scorer(estimator, labels)
        few = sample.rows.take(np.arange(len(sample))[:100])
        trial = scorer.scores(few) if len(few) else np.zeros((1, 1))
        sums_to_1 = trial.shape[1] > 1 and np.allclose(trial.sum(axis=1), 1)
        return replace(scorer, gives_chances=bool(sums_to_1 and trial.min() >= 0))
    if not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
        raise ValueError(
            f"estimator must be a scikit-learn classifier or a function: {estimator!r}."
        )
    model, as_given = _fit_encoded(_seeded(estimator, seed), sample)
    scorer = Scorer(model, labels, as_given)
    if scorer.places:
        return scorer
    # An outlier detector or a regressor knows no classes, so its own rows say which way it points.
    return replace(scorer, sign=direction(scorer.scores(sample.rows), sample))


def direction(scores: Array, sample: Sample) -> int:
    """1 if the last column tends to be higher for the last class than for the others, or -1."""
    ranks, is_last = scores[:, -1].argsort().argsort(), sample.y == sample.y.max()
    return 1 if ranks[is_last].mean() >= ranks[~is_last].mean() else -1


def _fit_encoded(model: Any, sample: Sample) -> tuple[Any, bool]:
    """Fit, on encoded rows only if the model needs that. Also whether it took them as given."""
    rows, parts = sample.rows, _parts(model)
    if rows.table is None or any(
        isinstance(p, Pipeline | FrozenEstimator | Estimator) for p in parts
    ):
        return _fit(model, rows.given, sample), True
    is_sklearn = type(model).__module__.startswith("sklearn.")
    takes_gaps = all(get_tags(part).input_tags.allow_nan for part in parts if not _parts(part)[1:])
    needs_scaling = is_sklearn and not takes_gaps  # those that take gaps are built on trees
    may_read_text = not is_sklearn or any(hasattr(part, "categorical_features") for part in parts)
    if not needs_scaling and (rows.is_numeric or may_read_text):
        try:
            return _fit(model, rows.given, sample), True
        except (TypeError, ValueError):  # no tag says whether a scorer reads text: it must be tried
            if rows.is_numeric:
                raise
    scale = not takes_gaps and not any(get_tags(part).input_tags.positive_only for part in parts)
    named = not needs_scaling and all(isinstance(name, str) for name in rows.features().columns)
    encoder = Encoder(scale, not takes_gaps, named)
    return make_pipeline(encoder, _fit(model, encoder.fit_transform(sample), sample)), False


def _has_margin(model: Any) -> bool:
    return hasattr(model, "decision_function")


def _name(model: Any) -> str:
    if isinstance(model, FrozenEstimator):
        return f"{_name(model.estimator)}, frozen"
    if isinstance(model, Pipeline):
        return _name(model[-1])
    return f"the function {model.__name__}" if hasattr(model, "__name__") else type(model).__name__


def _parts(model: Any) -> list[BaseEstimator]:
    return [p for p in (model, *model.get_params().values()) if isinstance(p, BaseEstimator)]


def _seeded(scorer: Any, seed: int) -> Any:
    model = clone(scorer)
    params = model.get_params()
    unseeded = [key for key in params if key.endswith("random_state") and params[key] is None]
    return model.set_params(**dict.fromkeys(unseeded, seed))


def _fit(model: Any, X: Any, sample: Sample) -> Any:
    """Fit, passing on the groups and the weights if the model has a use for them."""
    weights = None if sample.weights is None else sample.weights / sample.weights.mean()
    extras = {"groups": sample.groups, "sample_weight": weights}
    taken = {key: extras[key] for key in extras if extras[key] is not None and _takes(model, key)}
    is_numeric = isinstance(model, BaseEstimator) and is_regressor(model)
    model.fit(X, sample.y if is_numeric else scorer_labels(sample.classes)[sample.y], **taken)
    return model


def _takes(model: Any, key: str) -> bool:
    if has_fit_parameter(model, key):
        return True
    # A search hands groups to its splitter whether metadata routing is on or not.
    is_search = key == "groups" and isinstance(model, GridSearchCV | RandomizedSearchCV)
    is_routed = is_search or get_config()["enable_metadata_routing"]
    return is_routed and bool(get_routing_for_object(model).consumes("fit", [key]))
