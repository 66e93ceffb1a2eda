import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import RidgeClassifier
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import minimaxlab as ml

SIZED = [ml.KMeansDiscretizer, ml.TreeDiscretizer, ml.ScoreDiscretizer]


def two_bells(n, seed, distance=2.0):
    rng = np.random.default_rng(seed)
    y = (rng.random(n) < 0.2).astype(int)
    return rng.normal(size=(n, 2)) + np.outer(y, [distance, 0]), y


@pytest.mark.parametrize("kind", SIZED)
@pytest.mark.parametrize("n_profiles", [None, 40])
def test_profiles_lead_to_nearly_the_true_minimax_risk(kind, n_profiles):
    discretizer = kind(n_profiles=n_profiles)
    model = ml.MinimaxClassifier(discretizer=discretizer, random_state=0).fit(*two_bells(5000, 0))
    X, y = two_bells(20_000, 1)
    assert ml.worst_case_risk(y, model.predict(X)) < 0.1587 + 0.04  # P(N(0, 1) > 1)
    assert np.unique(model.discretizer_.transform(X)).tolist() == list(
        range(model.problem_.n_profiles)
    )


@pytest.mark.parametrize("kind", SIZED)
@pytest.mark.parametrize("n_profiles", [None, 1, 50])
@pytest.mark.parametrize("X", [[[0, 7], [1, 7], [2, 7]] * 10, [[7, 7]] * 30])
def test_few_distinct_rows_and_constant_columns_give_fewer_profiles(kind, n_profiles, X):
    model = ml.MinimaxClassifier(discretizer=kind(n_profiles=n_profiles), random_state=0)
    model.fit(X, [0, 1, 1] * 10)
    assert model.problem_.n_profiles <= len(np.unique(X, axis=0))
    is_told_apart = n_profiles != 1 and X[0] != X[1]
    risks = ml.conditional_risks([0, 1, 1] * 10, model.predict(X))
    assert risks == pytest.approx([0, 0] if is_told_apart else [0.5, 0.5], abs=0.21)


def test_a_forest_cannot_fool_the_counts():
    forest = ml.ScoreDiscretizer(RandomForestClassifier(20), n_profiles=10)
    model = ml.MinimaxClassifier(discretizer=forest, random_state=0).fit(*two_bells(1500, 0, 0))
    assert model.risk_ > 0.43  # the labels are noise, yet the forest is perfect on its own rows


@pytest.mark.parametrize(
    "estimator",
    [
        LinearSVC(),
        OutputCodeClassifier(RidgeClassifier(class_weight="balanced"), code_size=5),
        make_pipeline(StandardScaler(), LinearSVC()),
    ],
)
def test_any_classifier_gives_scores(estimator):
    model = ml.MinimaxClassifier(discretizer=ml.ScoreDiscretizer(estimator), random_state=0)
    X, y = two_bells(10_000, 1)
    assert ml.worst_case_risk(y, model.fit(*two_bells(2000, 0)).predict(X)) < 0.21


@pytest.mark.parametrize("depth", [1, 3])
def test_a_trees_few_scores_keep_the_promise(depth):
    tree, (X, y) = DecisionTreeClassifier(max_depth=depth), two_bells(20_000, 9, 1.2)
    for seed in range(3):
        model = ml.MinimaxClassifier(discretizer=ml.ScoreDiscretizer(tree), random_state=0)
        model.fit(*two_bells(4000, seed, 1.2))
        assert ml.worst_case_risk(y, model.predict(X)) < model.risk_ + model.gap_ + 0.035


def test_a_frozen_model_gets_the_rows_as_it_knows_them():
    (old_X, old_y), (X, y) = two_bells(2000, 0), two_bells(2000, 1)
    frozen = FrozenEstimator(RandomForestClassifier(20, max_depth=3).fit(old_X + 100, old_y))
    model = ml.MinimaxClassifier(discretizer=ml.ScoreDiscretizer(frozen), random_state=0)
    assert model.fit(X + 100, y).risk_ < 0.2


def test_a_classifier_of_counts_gets_them_unscaled():
    rng, y = np.random.default_rng(0), np.arange(600) % 2
    X = rng.poisson(np.array([[5, 1], [1, 5]])[y])
    assert (
        ml.MinimaxClassifier(discretizer=ml.ScoreDiscretizer(MultinomialNB())).fit(X, y).risk_ < 0.1
    )


def test_exact_profiles_keep_large_codes_apart_and_ignore_dtype():
    X = np.array([[20240101, 0.1], [20240102, 0.1]])
    assert ml.ExactDiscretizer().fit(X).n_profiles_ == 2
    assert ml.ExactDiscretizer().fit([[0.1], [0.2]]).transform(np.float32([[0.2]])) == 1
