"""The default classifiers on real tables, beside class-balanced models from scikit-learn."""

import warnings
from itertools import product

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import minimaxlab as ml
from benchmarks.measure import report
from benchmarks.tables import LOSSES, TABLES, splits

RIVALS = {
    "logistic": LogisticRegression(class_weight="balanced", max_iter=2000),
    "forest": RandomForestClassifier(class_weight="balanced", min_samples_leaf=5, random_state=0),
    "SVC": SVC(class_weight="balanced"),
}
# The risks of release 0.2.0 on the same splits, in the order of `TABLES`.
RELEASE = [0.329, 0.337, 0.048, 0.138, 0.027, 0.021, 0.136]
RELEASE += [0.250, 0.234, 0.244, 0.181, 0.441, 0.528, 0.234]
DEAR = ["Framingham", "Spambase", "breast cancer", "modeldata::mlc_churn", "modeldata::credit_data"]


def encoded(model):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return make_pipeline(columns, model)


def held_out(model, name, X, y, seed):
    """The true and the predicted labels of every held-out row."""
    parts = [
        (y.iloc[test], clone(model).fit(X.iloc[training], y.iloc[training]).predict(X.iloc[test]))
        for training, test in splits(name, y, seed)
    ]
    return [np.concatenate(side) for side in zip(*parts, strict=True)]


def worst_classes(name, seed):
    """Each model's worst-class risk, and the standard error of ours."""
    (X, y), loss = TABLES[name](), LOSSES.get(name)
    true, said = held_out(ml.MinimaxClassifier(loss=loss, random_state=seed), name, X, y, seed)
    risks = ml.conditional_risks(true, said, loss=loss)
    size = np.unique(true, return_counts=True)[1][risks.argmax()]
    theirs = [held_out(encoded(rival), name, X, y, seed) for rival in RIVALS.values()]
    error = np.sqrt(risks.max() * (1 - risks.max()) / size)
    return error, risks.max(), *(ml.worst_case_risk(*labels, loss=loss) for labels in theirs)


def dear_errors(name, cost, seed):
    """The rarer class's errors cost more. The rivals tune their threshold for that."""
    X, y = TABLES[name]()
    y, loss = 1 * (y == y.value_counts().idxmin()), [[0, 1], [cost, 0]]
    scoring = make_scorer(ml.worst_case_risk, greater_is_better=False, loss=loss)
    models = [ml.MinimaxClassifier(loss=loss, random_state=seed)] + [
        TunedThresholdClassifierCV(encoded(RIVALS[key]), scoring=scoring, cv=3)
        for key in ("logistic", "forest")
    ]
    return [ml.worst_case_risk(*held_out(model, name, X, y, seed), loss=loss) for model in models]


def frozen_network(seed):
    """Digits: 500 rows train the network, 500 fit the rule, and the rest test both."""
    warnings.simplefilter("ignore", ConvergenceWarning)
    X, y = load_digits(return_X_y=True)
    X, (old, seen, new) = (
        X / 16,
        np.split(np.random.default_rng(seed).permutation(len(y)), [500, 1000]),
    )
    network = MLPClassifier(max_iter=300, random_state=seed).fit(X[old], y[old])
    model = ml.MinimaxClassifier(FrozenEstimator(network), random_state=seed).fit(X[seen], y[seen])
    return [ml.worst_case_risk(y[new], rule.predict(X[new])) for rule in (model, network)]


def churn(seed):
    name = "modeldata::mlc_churn"
    model = ml.NPThresholdClassifier(alpha=0.05, protected="no", random_state=seed)
    return ml.conditional_risks(*held_out(model, name, *TABLES[name](), seed))


def mean_of(function, seeds, *arguments):
    return np.mean(Parallel(-1)(delayed(function)(*arguments, seed) for seed in seeds), axis=0)


if __name__ == "__main__":
    for name, released in zip(TABLES, RELEASE, strict=True):
        seeds = range(100, 110 if name == "imbalanced digits" else 102)
        error, ours, *theirs = mean_of(worst_classes, seeds, name)
        report(f"{name}: worst-class risk", ours, at_most=round(released + error, 3))
        rivals = ", ".join(f"{key} {risk:.3f}" for key, risk in zip(RIVALS, theirs, strict=True))
        report(f"  over the best of {rivals}", ours - min(theirs), at_most=round(error, 3))
    for name, cost in product(DEAR, (10, 100)):
        ours, *theirs = mean_of(dear_errors, range(100, 102), name, cost)
        rivals = "tuned logistic {:.3f}, forest {:.3f}".format(*theirs)
        report(
            f"{name}, {cost}:1, beside {rivals}", ours, at_most=round(1.05 * cost / (cost + 1), 3)
        )
    ours, own = mean_of(frozen_network, range(100, 120))
    report(f"a frozen network: worst-class risk over its own {own:.3f}", ours - own, at_most=0.01)
    type1, type2 = mean_of(churn, range(100, 104))
    report("mlc_churn, threshold: type I error", type1, at_most=0.05)
    report("mlc_churn, threshold: type II error", type2, at_most=0.22)
