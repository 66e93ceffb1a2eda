"""A user's scorer gets the user's rows and labels."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import minimaxlab as ml
from tests.setups import USES

N, RNG = 300, np.random.default_rng(0)
IS_ILL = np.arange(N) % 2
Y = np.array(["fit", "ill"])[IS_ILL]
AGE = RNG.normal(4 * IS_ILL)
MOSTLY = np.where(RNG.random(N) < 0.97, IS_ILL, 1 - IS_ILL)
NUMBERS = np.c_[AGE, RNG.normal(size=N)]
GAPS = np.where(RNG.random((N, 2)) < 0.04, np.nan, NUMBERS)
CLINIC = pd.DataFrame({"ward": RNG.choice(["<north>", "south"], N), "age": AGE})
CODES = pd.DataFrame({"code": 10 + MOSTLY})


def then_logistic(*steps):
    return make_pipeline(*steps, LogisticRegression())


def boosting(**settings):
    return HistGradientBoostingClassifier(max_iter=5, **settings)


class ReadsItsOwnTable(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        assert X.equals(CLINIC.loc[X.index])
        assert (y == Y[X.index]).all()
        self.classes_ = np.unique(y)
        return self

    def decision_function(self, X):
        return X["age"] + 0.01 * (X["ward"] == "south")


SETUPS = {
    "gaps, default": (None, GAPS),
    "gaps, boosting": (boosting(), GAPS),
    "gaps, imputer": (then_logistic(SimpleImputer()), GAPS),
    "texts": (
        then_logistic(TfidfVectorizer()),
        [f"ward {10 + i % 7} says {['well', 'cough'][k]}" for i, k in enumerate(MOSTLY)],
    ),
    "dicts": (then_logistic(DictVectorizer()), [{"age": age, "ward": "a"} for age in AGE]),
    "images": (
        then_logistic(FunctionTransformer(lambda X: X.mean(axis=2))),
        np.dstack([NUMBERS] * 3),
    ),
    "sparse": (LinearSVC(), sparse.coo_array(NUMBERS)),
    "scores": (lambda scores: scores, 700 + 50 * AGE),
    "function": (lambda X: X["age"], CLINIC),
    "named columns": (boosting(monotonic_cst={"age": 1}), CLINIC),
    "named categories": (boosting(categorical_features=["ward"]), CLINIC),
    "an ID, dropped": (
        then_logistic(make_column_transformer(("passthrough", ["age"]))),
        CLINIC.assign(id=range(N), written=[f"{age:.2f}".replace(".", ",") for age in AGE]),
    ),
    "frozen, on whole numbers": (
        FrozenEstimator(then_logistic(OneHotEncoder()).fit(CODES, Y)),
        CODES,
    ),
    "frozen, with a third class": (
        FrozenEstimator(LogisticRegression().fit([[0], [9], [4]] * 9, ["fit", "gone", "ill"] * 9)),
        AGE[:, None],
    ),
    "weights by label": (LogisticRegression(class_weight={"ill": 3, "fit": 1}), NUMBERS),
    "needs scaling": (SVC(), CLINIC.assign(noise=1e6 * NUMBERS[:, 1])),
    "a vote that needs scaling": (
        VotingClassifier(
            [("a", LogisticRegression()), ("b", DecisionTreeClassifier(max_depth=1))], voting="soft"
        ),
        NUMBERS * [1e-5, 1e5],
    ),
    "dates": (
        DecisionTreeClassifier(max_depth=1),
        pd.DataFrame({"day": pd.to_datetime(400 + 9 * AGE, unit="D").date}),
    ),
    "needs encoding": (DecisionTreeClassifier(max_depth=2), CLINIC),
    "reads text itself": (ReadsItsOwnTable(), CLINIC),
}


@pytest.mark.parametrize("use", USES, ids=lambda use: use.__name__)
@pytest.mark.parametrize("name", SETUPS)
def test_an_ordinary_setup_tells_the_classes_apart(name, use):
    assert use(*SETUPS[name], Y) < 0.2


def test_the_scorers_own_error_is_not_hidden():
    with pytest.raises(ValueError, match="'height'"):
        ml.NPThresholdClassifier(boosting(monotonic_cst={"height": 1})).fit(CLINIC, Y)


def test_the_vote_takes_any_rows_for_its_own_classifiers():
    scorer, texts = SETUPS["texts"]
    vote = ml.NPVoteClassifier(
        [scorer.fit(texts, Y), lambda X: -1], alpha=0.2, constraint="empirical"
    )
    assert ml.worst_case_risk(Y, vote.fit(texts, Y).predict(texts)) < 0.1


@pytest.mark.parametrize(
    "model",
    [
        ml.MinimaxClassifier(random_state=0),
        ml.BayesClassifier(discretizer=ml.TreeDiscretizer(4), random_state=0),
        ml.NPThresholdClassifier(alpha=0.15, random_state=0),
        ml.NPVoteClassifier(alpha=0.3, constraint="empirical", random_state=0),
    ],
)
def test_a_sparse_matrix_stays_sparse(model):
    width = 8000
    noise = sparse.random(N, width, density=1e-4, random_state=0)
    X = sparse.hstack([noise, np.tile((AGE - 2).clip(min=0)[:, None], 5)]).tocsr()
    tracemalloc.start()
    said = model.fit(X, Y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * N * width / 2
    assert ml.worst_case_risk(Y, said) < 0.2
    from_dense, from_sparse = (model.predict(rows, 0) for rows in (X[:20].toarray(), X[:20]))
    assert (from_dense == from_sparse).all()
