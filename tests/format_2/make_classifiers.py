"""Pickle classifiers as release 0.2.0 does. Run it again when the lock file's scikit-learn changes:

git worktree add build/format_2 7b84195
PYTHONPATH=build/format_2:. uv run python -P -m tests.format_2.make_classifiers
"""

import gzip
import pickle
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import minimaxlab as ml
from tests.format_1 import make_classifiers as format_1

FILE = Path(__file__).with_name(format_1.FILE.name)
NUMBERS = ["pressure", "age"]


def rows(kind, seed):
    """The clinic's patients, in each form that a classifier takes."""
    X, y = format_1.clinic(400, seed)
    grades = np.where(X.pressure + X.age > 192, "worse", y)
    bent = X.assign(pressure=np.where(X.age % 2, X.pressure, 240 - X.pressure))
    return {
        "table": (X.assign(age=X.age.where(X.age % 20 > 0)), y),
        "bent": (bent, y),
        "sparse": (sparse.csr_array(bent[NUMBERS] - [120, 50]), y),
        "numbers": (X[NUMBERS], y),
        "scores": (X.pressure.to_numpy(), y),
        "flag": (X[["scan"]], y),
        "doses": (X[["pressure"]].round(-1) + seed, y),
        "texts": ((X.scan + " " + X.pressure.round(-1).astype(int).astype(str)).tolist(), y),
        "grades": (X, grades),
    }[kind]


def classifiers():
    """name -> (an unfitted estimator, its rows): every class that can end up in a pickle."""
    minimax, threshold, vote = ml.MinimaxClassifier, ml.NPThresholdClassifier, ml.NPVoteClassifier
    several, scores = ml.NPMulticlassClassifier, ml.ScoreDiscretizer
    fitted = LogisticRegression().fit(*rows("numbers", 2))
    words = make_pipeline(CountVectorizer(), MultinomialNB())
    stump, caps = DecisionTreeClassifier(max_depth=1), {"healthy": 0.45, "worse": 0.45}
    box, loose = {"sick": (0.1, 0.5)}, {"alpha": 0.3, "constraint": "empirical"}
    return {
        "default": (minimax(loss=[[0, 1], [3, 0]]), "table"),
        "blend": (minimax(), "bent"),
        "sparse": (minimax(), "sparse"),
        "three classes": (minimax(beta=0.5), "grades"),
        "Bayes": (ml.BayesClassifier(), "table"),
        "coins": (minimax(), "flag"),
        "neighbours": (minimax(discretizer=ml.ExactDiscretizer()), "doses"),
        "regret": (minimax(box=box, criterion="regret"), "table"),
        "k-means": (minimax(discretizer=ml.KMeansDiscretizer(), box=box), "table"),
        "tree": (minimax(discretizer=ml.TreeDiscretizer(), solver="subgradient"), "table"),
        "clusters": (minimax(discretizer=scores(n_profiles=10)), "table"),
        "clusters of margins": (minimax(discretizer=scores(LinearSVC(), 10)), "table"),
        "margins": (minimax(discretizer=scores(LinearSVC())), "grades"),
        "five trees": (minimax(discretizer=scores(stump)), "numbers"),
        "frozen": (minimax(discretizer=scores(FrozenEstimator(fitted))), "numbers"),
        "function": (minimax(discretizer=scores(np.ravel)), "scores"),
        "texts": (minimax(discretizer=scores(words)), "texts"),
        "threshold": (threshold(alpha=0.1, protected="sick"), "bent"),
        "threshold on ties": (threshold(stump, alpha=0.1), "table"),
        "threshold on a flag": (threshold(alpha=0.1), "flag"),
        "threshold on chances": (threshold(GaussianNB(), alpha=0.2, protected="sick"), "table"),
        "threshold on a function": (threshold(np.negative, alpha=0.1, protected="sick"), "scores"),
        "threshold, frozen": (threshold(FrozenEstimator(fitted), alpha=0.1), "numbers"),
        "threshold on a vote": (threshold(vote(**loose), alpha=0.2), "numbers"),
        "Pipeline": (make_pipeline(StandardScaler(), threshold(alpha=0.1)), "numbers"),
        "search": (GridSearchCV(minimax(discretizer=scores()), {"beta": [0, 1]}, cv=2), "table"),
        "several caps": (several(alpha=caps, delta=0.2), "grades"),
        "several caps, own scorer": (several(GaussianNB(), alpha=caps, delta=0.2), "grades"),
        "one cap on a flag": (several(alpha=0.3), "flag"),
        "stumps": (vote(**loose), "table"),
        "drawn": (vote(alpha=0.3, randomized=True), "table"),
        "drawn on a flag": (vote(alpha=0.3, randomized=True), "flag"),
        "own votes": (vote([fitted], surrogate="zero-one", **loose), "numbers"),
        "exact profiles": (ml.ExactDiscretizer(), "doses"),
        "k-means profiles": (ml.KMeansDiscretizer(5), "table"),
        "tree profiles": (ml.TreeDiscretizer(), "table"),
        "score profiles": (scores(), "grades"),
    }


def seeded(model):
    return model.set_params(**{k: 0 for k in model.get_params() if k.endswith("random_state")})


def said(model, X):
    """All that a fitted estimator says of these rows, with its coins seeded."""
    if not hasattr(model, "summary"):
        return {"labels": model.predict(X) if hasattr(model, "predict") else model.transform(X)}
    answers = {"labels": model.predict(X, random_state=0), "summary": model.summary()}
    if hasattr(model, "protected_"):
        answers["scores"] = model.decision_function(X, random_state=0)
    if hasattr(model, "rule_"):
        answers |= {"posterior": model.predict_proba(X), "chances": model.decision_proba(X)}
        answers["profiles"] = model.discretizer_.transform(X)
        if not isinstance(model.discretizer_, ml.TreeDiscretizer):
            estimate = model.estimate_prior(X)
            answers["prior"] = [estimate.prior, estimate.box.lower, estimate.box.upper]
            answers["adapted"] = model.adapt(X).predict(X, random_state=0)
    return answers


def results():
    """Records that a user may have pickled beside a classifier."""
    X, y = rows("numbers", 0)
    return {
        "estimate": ml.BayesClassifier(random_state=0).fit(X, y).estimate_prior(X),
        "capped": ml.solve_capped(ml.datasets.clinic_problem(), [None, 0.1]),
        "band": ml.np_roc_band(None, X, y, random_state=0),
        "comparison": ml.compare_rules(X, y, estimator=LogisticRegression(), n_folds=2),
        "sweep": ml.experiments.sweep_beta(X, y, 5, [0, 1], n_folds=2, random_state=0),
    }


if __name__ == "__main__":
    if not Path(ml.__file__).with_name("several_caps").exists():
        raise SystemExit("This is not release 0.2.0. See the top of this file.")
    models, unfitted = {}, pickle.dumps({name: pair[0] for name, pair in classifiers().items()})
    for name, (model, kind) in classifiers().items():
        models[name] = seeded(model).fit(*rows(kind, 0)), kind
    models["adapted"] = models["blend"][0].adapt(rows("bent", 3)[0]), "bent"
    first = pickle.loads(gzip.decompress(format_1.FILE.read_bytes()))
    stored = {
        "fitted": {
            name: (pickle.dumps(model), kind, said(model, rows(kind, 1)[0]))
            for name, (model, kind) in models.items()
        },
        "unfitted": unfitted,
        "saved again": {name: pickle.dumps(pickle.loads(old)) for name, (old, _) in first.items()},
        "results": {name: (pickle.dumps(each), repr(each)) for name, each in results().items()},
    }
    FILE.write_bytes(gzip.compress(pickle.dumps(stored), mtime=0))
