"""Pickle classifiers as release 0.1.0 does. Run it again when the lock file's scikit-learn changes:

git worktree add build/format_1 b0aefcd
PYTHONPATH=build/format_1 uv run python tests/format_1/make_classifiers.py
"""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import minimaxlab as ml

FILE = Path(__file__).with_name(f"classifiers-sklearn-{sklearn.__version__}.pickle.gz")
METHODS = ("predict", "predict_proba", "decision_proba", "decision_function")


def clinic(n, seed):
    rng = np.random.default_rng(seed)
    y = rng.choice(["healthy", "sick"], n, p=[0.6, 0.4])
    pressure = rng.normal(120 + 20 * (y == "sick"), 12).round(1)
    scan = np.where(rng.random(n) < np.where(y == "sick", 0.6, 0.2), "shadow", "clear")
    return pd.DataFrame({"pressure": pressure, "age": rng.integers(30, 70, n), "scan": scan}), y


def classifiers():
    """name -> (an unfitted classifier, its columns): every class that can end up in a pickle."""
    every, numbers = ["pressure", "age", "scan"], ["pressure", "age"]
    X, y = clinic(200, seed=2)
    fitted = LogisticRegression().fit(X[numbers], y)
    minimax, threshold, vote = ml.MinimaxClassifier, ml.NPThresholdClassifier, ml.NPVoteClassifier
    loose = {"alpha": 0.7, "constraint": "empirical"}
    return {
        "default": (minimax(), every),
        "coins": (minimax(), ["scan"]),
        "Box": (minimax(discretizer=ml.KMeansDiscretizer(), box=ml.Box([0, 0], [1, 0.3])), every),
        "beta": (minimax(discretizer=ml.TreeDiscretizer(), beta=0.5, solver="subgradient"), every),
        "Bayes": (ml.BayesClassifier(discretizer=ml.ScoreDiscretizer(), prior=[0.5, 0.5]), every),
        "scorer": (minimax(discretizer=ml.ScoreDiscretizer(FrozenEstimator(fitted))), numbers),
        "threshold": (threshold(alpha=0.1, protected="sick"), every),
        "ties": (threshold(DecisionTreeClassifier(max_depth=1), alpha=0.1), every),
        "Pipeline": (make_pipeline(StandardScaler(), threshold(alpha=0.1)), numbers),
        "search": (GridSearchCV(threshold(), {"alpha": [0.2, 0.3]}, cv=2), every),
        "stumps": (vote(**loose), every),
        "own votes": (vote([fitted], surrogate="zero-one", **loose), numbers),
        **{name: (vote(surrogate=phi, **loose), every) for name, phi in ml.SURROGATES.items()},
    }


def said(model, X):
    return {name: getattr(model, name)(X) for name in METHODS if hasattr(model, name)}


if __name__ == "__main__":
    if not hasattr(ml, "results"):
        raise SystemExit("This is not release 0.1.0. See the top of this file.")
    (X, y), (X_new, _) = clinic(400, seed=0), clinic(200, seed=1)
    stored = {}
    for name, (model, columns) in classifiers().items():
        seeds = {key: 0 for key in model.get_params() if key.endswith("random_state")}
        model.set_params(**seeds).fit(X[columns], y)
        stored[name] = pickle.dumps(model), said(model, X_new[columns])
    FILE.write_bytes(gzip.compress(pickle.dumps(stored), mtime=0))
