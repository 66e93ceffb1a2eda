"""Every migration of an old pickle, and nothing else.

Formats 1 and 2 are those of releases 0.1.0 and 0.2.0, which wrote no format number. An old
estimator loads as today's class, and `upgrade` turns what it holds into evidence and a policy. Its
scorers load as the `Old` classes here, which read their attributes as that release did.
"""

from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator
from sklearn.utils import gen_batches

from minimaxlab.checks import Array
from minimaxlab.classifiers import adapting, discretizers, minimax
from minimaxlab.classifiers.base import FORMAT
from minimaxlab.classifiers.blend import BLEND
from minimaxlab.classifiers.coins import GOLDEN, Coins, times_seen, untied
from minimaxlab.classifiers.policies import Cuts, PlugIn, TableRule, Vote
from minimaxlab.classifiers.rules import HeldOutRisk
from minimaxlab.classifiers.scorer import Scorer
from minimaxlab.classifiers.several_caps import NPMulticlassClassifier
from minimaxlab.classifiers.threshold import NPThresholdClassifier
from minimaxlab.classifiers.vote import NPVoteClassifier, OwnVoters, StumpVoters
from minimaxlab.evaluation.study import Fold
from minimaxlab.inputs.columns import read_new_rows
from minimaxlab.inputs.labels import scorer_labels
from minimaxlab.inputs.rows import Keys, Rows
from minimaxlab.minimax.cautious import HeldOut
from minimaxlab.minimax.confidence import Measured
from minimaxlab.minimax.prior_shift import PriorEstimate
from minimaxlab.minimax.subgradient import SubgradientSolution
from minimaxlab.neyman_pearson.lemma import CappedSolution

NO_KEYS = np.zeros(0, np.uint64)


def upgrade(model: Any, stored_format: int | None) -> None:
    """Bring an estimator up to date in place. The estimators inside it are so already."""
    if stored_format is not None:
        raise ValueError(
            f"This pickle has format {stored_format}, and this minimaxlab reads up to {FORMAT}. "
            "Install a later release."
        )
    state = vars(model)
    for name, default in type(model)().get_params(deep=False).items():
        state.setdefault(name, default)  # parameters that were added since
    if isinstance(state.get("estimator"), OldBlend):
        model.estimator = BLEND
    if "categories_" not in state:  # it was never fitted
        return
    if "_kinds" not in state:
        _from_format_1(state)
    next(step for kind, step in FROM_FORMAT_2.items() if isinstance(model, kind))(model, state)


def _from_format_1(state: dict) -> None:
    kinds = tuple("numbers" if known is None else "categories" for known in state["categories_"])
    state |= {"_kinds": kinds, "_names": None, "_had_gaps": [False] * len(kinds)}
    if "_decisions" in state:  # a Bayes or minimax classifier
        coins = BatchCoins(state["seed_"], NO_KEYS)
        state |= {"_coins": coins, "_posterior_prior": state["prior_"], "_held_out": None}
    if "_takes_rows_as_given" in state:  # a ScoreDiscretizer
        state["_models"] = [(state["estimator_"], state["_takes_rows_as_given"])]
    if "_cell" in state:  # a threshold
        state["_coins"] = Coins(state["seed_"], NO_KEYS)


def _discretizer(model: Any, state: dict) -> None:
    model.seed_ = state.pop("_seed")
    if isinstance(model, discretizers.ExactDiscretizer):
        state.setdefault("_neighbours", None)
    if "encoder_" in state:
        model.encoder_ = OldEncoder(model.encoder_)
    if "_models" in state:
        cells = model.cells_
        model.cross_fitted_ = OldScores(state["_models"], model.classes_, cells)
        model.cross_fitted_.shares = state.pop("_class_shares")
        model.estimators_ = [fitted for fitted, _ in state.pop("_models")]
        if isinstance(cells, OldCalibration):
            model.cells_ = PlugIn(cells.prior, cells.loss, np.eye(len(cells.loss)))


def _bayes_or_minimax(model: Any, state: dict) -> None:
    decisions, prior = state.pop("_decisions"), state.pop("_posterior_prior")
    model._adapter = adapter = state.pop("_gauge", NoAdapter())
    if isinstance(adapter, adapting.PriorFromScores):
        adapter.rows = HeldOut(*map(vars(adapter).pop, ["likelihoods", "y", "shares", "sizes"]))
    if model._held_out is not None:
        risks, errors = model._held_out
        model._held_out = Measured(risks, errors, adapter.rows.sizes, model.problem_.loss)
    if isinstance(model.discretizer_.cells_, PlugIn):
        model.evidence_, model.policy_ = model.discretizer_.cross_fitted_, model.discretizer_.cells_
    else:
        posteriors = np.vstack([model.problem_.posterior(prior), prior])
        model.evidence_, model.policy_ = model.discretizer_, TableRule(decisions, posteriors)


def _threshold(model: Any, state: dict) -> None:
    k = model.classes_.tolist().index(model.protected_)
    model.evidence_ = state.pop("_scorer")
    model.evidence_.sign = 1 - 2 * k
    cells, ties = (np.full(2, state.pop(name)) for name in ("_cell", "_tie"))
    model.policy_ = _cuts(np.array([k]), np.zeros(1), state.pop("_step"), cells, ties)


def _several_caps(model: Any, state: dict) -> None:
    model.estimators_ = [fitted for fitted, _ in state["_models"]]
    model.evidence_ = OldScores(state.pop("_models"), model.classes_, state.pop("_calibration"))
    model.policy_ = _cuts(*map(state.pop, ["_capped", "_offsets", "_step", "_cells", "_ties"]))


def _vote(model: Any, state: dict) -> None:
    model.policy_ = Vote(model.weights_)
    if model.base_classifiers is None:
        model.evidence_ = StumpVoters(OldEncoder(state.pop("_encoder")), model.stumps_)
    else:
        model.evidence_ = OwnVoters(model.base_classifiers, model.protected_, model.other_)


def _cuts(capped: Array, offsets: Array, step: float, cells: Array, ties: Array) -> Cuts:
    cuts = untied(cells * step, ties, step)
    cuts.cell = cells
    return Cuts(capped, offsets, step, cuts)


FROM_FORMAT_2 = {
    discretizers.Discretizer: _discretizer,
    minimax.PriorClassifier: _bayes_or_minimax,
    NPThresholdClassifier: _threshold,
    NPMulticlassClassifier: _several_caps,
    NPVoteClassifier: _vote,
}


class Old:
    """It holds whatever attributes were pickled. This method tells mypy so."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)


class BatchCoins(Coins):
    """Release 0.1.0 did not record which rows repeat, and split identical rows within a call."""

    def toss(self, keys: Keys) -> Array:
        return (self.hashed(keys) + GOLDEN * times_seen(keys)) % 1


class NoAdapter:
    def estimate(self, *_: Any) -> PriorEstimate:
        raise ValueError("Release 0.1.0 kept no held-out counts for this. Fit it again.")


class OldEncoder:
    def __init__(self, transformer: Any) -> None:
        self.transformer = transformer

    def transform(self, X: Any) -> Any:
        return self.transformer.transform(X.features() if isinstance(X, Rows) else X)


class OldMember(Old):
    """Logistic regression; a kernel model if it has a `map`; or extra trees."""

    @property
    def name(self) -> str:
        if hasattr(self.model, "estimators_"):
            return "extra trees"
        return "a kernel model" if hasattr(self, "map") else "logistic regression"

    def logs(self, points: Any) -> Array:
        if hasattr(self, "columns"):
            kept = points.tocsr()[:, self.columns]
            points = sparse.csr_matrix((kept.data, kept.indices, kept.indptr), kept.shape)
        points = self.map.transform(points) if hasattr(self, "map") else points
        floor = 0.02 if hasattr(self.model, "estimators_") else 1e-9
        return np.log(self.model.predict_proba(points) + floor)


class OldBlend(Old, BaseEstimator):
    def fit(self, X: Any, y: Any) -> None:
        raise ValueError("Fit the classifier that holds this scorer.")

    def predict_proba(self, X: Any) -> Array:
        X = read_new_rows(self, X)
        points, logs = self.encoder_.transform(X.features()), []
        for batch in gen_batches(len(X), 20_000):
            each = [member.logs(points[batch]) for member in self.members_]
            logs.append(np.tensordot(self.weights_, each, 1))
        return softmax(np.vstack(logs) + self.offsets_ + np.log(self.shares_), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    @property
    def name(self) -> str:
        shares = zip(self.members_, self.weights_ / self.weights_.sum(), strict=True)
        blend = ", ".join(f"{member.name} ({share:.0%})" for member, share in shares)
        return f"a blend of {blend}" if self.members_[1:] else self.members_[0].name


class OldCalibration(Old):
    def log_likelihoods(self, scores: Array) -> Array:
        if self.are_chances:
            chances = np.c_[1 - scores, scores] if scores.shape[1] == 1 else scores
            bold, wary = (np.log(chances.clip(min=0) + floor) for floor in (1e-12, 1e-2))
        else:
            bold = (scores - self.center) / self.scale
            bold = np.c_[-bold, bold] if scores.shape[1] == 1 else bold
            wary = np.arcsinh(bold)
        readings = [bold, wary, np.broadcast_to(-np.log(self.shares), bold.shape)]
        return log_softmax(np.tensordot(self.pool[0], readings, 1) + self.pool[1], axis=1)


class OldScores:
    """In place of a `CrossFitted`: one model, or five of which a row's key picks one."""

    shares: Array

    def __init__(self, models: list, classes: np.ndarray, calibration: Any) -> None:
        self.models, self.labels = models, scorer_labels(classes).tolist()
        self.calibration, first = calibration, models[0][0]
        self.name = first.name if isinstance(first, OldBlend) else Scorer(first, []).name

    def scores(self, rows: Rows) -> Array:
        return self.calibration.log_likelihoods(self._picked(rows))

    def each_fold(self, rows: Rows) -> Iterator[Array]:
        yield self.scores(rows)

    def one_fold(self, rows: Rows) -> Array:
        """The points on which k-means was fitted."""
        scores, model = self._picked(rows), self.models[0][0]
        if hasattr(model, "predict_proba") and scores.shape[1] == len(self.labels):
            balanced = scores / self.shares + 1e-300
            return np.hstack([scores, balanced / balanced.sum(axis=1, keepdims=True)])
        is_margin = hasattr(model, "decision_function") or not hasattr(model, "fit")
        return np.arcsinh(scores) if is_margin else scores

    def _picked(self, rows: Rows) -> Array:
        scores = np.array([self._raw(model, as_given, rows) for model, as_given in self.models])
        return scores[rows.keys % len(self.models), np.arange(len(rows))]

    def _raw(self, model: Any, as_given: bool, rows: Rows) -> Array:
        if isinstance(model, OldBlend):
            return model.predict_proba(rows)
        X = rows.as_given() if as_given else rows.features()
        if not hasattr(model, "fit"):
            scores = model(X)
        elif methods := [m for m in ("predict_proba", "decision_function") if hasattr(model, m)]:
            scores = getattr(model, methods[0])(X)
        else:
            scores = np.asarray(model.predict(X))[:, None] == np.array(self.labels, dtype=object)
        scores, places = _checked(scores, rows).astype(float), Scorer(model, self.labels).places
        scores = scores.clip(-1e100, 1e100)
        return scores[:, places] if places and scores.shape[1] == len(model.classes_) else scores


class OldScorer(Old):
    """A threshold's. Its one score was high for the other class; `sign` turns it to the second."""

    def scores(self, rows: Rows) -> Array:
        X = rows.as_given() if self._takes_rows_as_given else rows.features()
        scores = self._raw(rows if isinstance(self.model, OldBlend) else X)
        return self.sign * _checked(scores, rows)

    def _raw(self, X: Any) -> Any:
        if not hasattr(self.model, "classes_"):
            return self.model(X)
        known = np.asarray(self.model.classes_).tolist()
        other, protected = known.index(self.other), known.index(self.protected)
        last = getattr(self.model, "steps", [(None, self.model)])[-1][1]
        had_none = isinstance(last, minimax.PriorClassifier)  # ours have gained it since
        if hasattr(self.model, "decision_function") and not had_none:
            scores = np.asarray(self.model.decision_function(X))
            if scores.size == len(scores):
                return scores if other == 1 else -scores
        elif hasattr(self.model, "predict_proba"):
            chances = np.asarray(self.model.predict_proba(X))
            scores = np.log(chances.clip(min=np.finfo(chances.dtype).tiny))
        else:
            return self.model.predict(X) == self.other
        return scores[:, other] - scores[:, protected]


def _checked(scores: Any, rows: Rows) -> Array:
    return Scorer(lambda _: scores, []).scores(Rows(range(len(rows))))


def indicator_name(column: str, category: Any) -> str:
    """An old encoder calls this to name its columns."""
    return "".join(
        c if c.isalnum() or c == "_" else f"%{ord(c):X}" for c in f"{column}_is_{category}"
    )


# The modules that are gone, and what a pickle may ask of each.
MOVED: dict[str, dict[str, Any]] = {
    "inputs.coins": {"Coins": Coins},
    "inputs.encoding": {"indicator_name": indicator_name},
    "inputs.migration": {"BatchCoins": BatchCoins},
    "minimax.classifiers": vars(minimax),
    "minimax.decision_cells": {"DecisionCells": OldCalibration},
    "minimax.discretizers": vars(discretizers),
    "minimax.folds": {"Fold": Fold},
    "minimax.gauges": {
        "PriorEstimate": PriorEstimate,
        "ScoreGauge": adapting.PriorFromScores,
        "TableGauge": adapting.PriorFromProfiles,
    },
    "minimax.neighbours": {"Neighbours": discretizers.Neighbours},
    "minimax.selection": {"HeldOutRisk": HeldOutRisk},
    "minimax.subgradient_path": {"SubgradientSolution": SubgradientSolution},
    "neyman_pearson.scorers": {"Scorer": OldScorer},
    "neyman_pearson.threshold": {"NPThresholdClassifier": NPThresholdClassifier},
    "neyman_pearson.vote": {"NPVoteClassifier": NPVoteClassifier},
    "scores": {},
    "scores.blend": {"Blend": OldBlend},
    "scores.calibration": {"Calibration": OldCalibration},
    "scores.members": dict.fromkeys(["Member", "Kernel", "Forest"], OldMember),
    "several_caps": {},
    "several_caps.classifier": {"NPMulticlassClassifier": NPMulticlassClassifier},
    "several_caps.program": {"CappedSolution": CappedSolution},
}


class OldModules:
    """The loader of those modules."""

    def find(self, name: str) -> ModuleSpec | None:
        is_known = name.removeprefix("minimaxlab.") in MOVED
        return ModuleSpec(name, self, is_package=True) if is_known else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        names = MOVED[module.__name__.removeprefix("minimaxlab.")]
        vars(module).update({name: value for name, value in names.items() if name[0] != "_"})
