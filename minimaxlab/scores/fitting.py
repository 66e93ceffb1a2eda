"""Fit a user's scorer on the user's own rows and labels, encoded only if it needs that."""

from typing import Any

from sklearn import get_config
from sklearn.base import BaseEstimator, clone
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from minimaxlab.inputs.encoding import encoder
from minimaxlab.inputs.labels import scorer_labels
from minimaxlab.inputs.sample import Sample
from minimaxlab.scores.blend import Blend


def is_fixed(scorer: Any) -> bool:
    """Whether it is a function or a frozen model, and so learns nothing from the rows."""
    return isinstance(scorer, FrozenEstimator) or (callable(scorer) and not hasattr(scorer, "fit"))


def fit_scorer(scorer: Any, sample: Sample, seed: int) -> tuple[Any, bool]:
    """A fitted, seeded copy of `scorer`, and whether it takes the rows as they were given."""
    if is_fixed(scorer):
        return scorer, True
    if not (hasattr(scorer, "fit") and hasattr(scorer, "get_params")):
        raise ValueError(f"estimator must be a scikit-learn classifier or a function: {scorer!r}.")
    model, rows = _seeded(scorer, seed), sample.rows
    if isinstance(model, Blend):
        return model.fit(sample, None), False
    parts = _parts(model)
    if rows.table is None or any(map(_prepares_its_rows, parts)):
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
    table = rows.features()
    scale = not any(get_tags(part).input_tags.positive_only for part in parts)
    named = not needs_scaling and all(isinstance(name, str) for name in table.columns)
    encoding = encoder(table, scale and (needs_scaling or not takes_gaps), not takes_gaps, named)
    return make_pipeline(encoding, _fit(model, encoding.fit_transform(table), sample)), False


def name_of(scorer: Any) -> str:
    """What to call a fitted scorer in a summary."""
    if isinstance(scorer, Blend):
        return scorer.describe()
    if isinstance(scorer, FrozenEstimator):
        return f"{name_of(scorer.estimator)}, frozen"
    if isinstance(scorer, Pipeline):
        return name_of(scorer[-1])
    is_function = hasattr(scorer, "__name__")
    return f"the function {scorer.__name__}" if is_function else type(scorer).__name__


def _parts(model: Any) -> list[BaseEstimator]:
    return [p for p in (model, *model.get_params().values()) if isinstance(p, BaseEstimator)]


def _prepares_its_rows(part: BaseEstimator) -> bool:
    return isinstance(part, Pipeline | FrozenEstimator) or hasattr(part, "_reads_tables")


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
    model.fit(X, scorer_labels(sample.classes)[sample.y], **taken)
    return model


def _takes(model: Any, key: str) -> bool:
    if has_fit_parameter(model, key):
        return True
    # A search hands groups to its splitter whether metadata routing is on or not.
    is_search = key == "groups" and isinstance(model, GridSearchCV | RandomizedSearchCV)
    is_routed = is_search or get_config()["enable_metadata_routing"]
    return is_routed and bool(get_routing_for_object(model).consumes("fit", [key]))
