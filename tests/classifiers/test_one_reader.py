"""Every classifier reads a scorer, and new rows, in the same way."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import softmax
from scipy.stats import norm
from sklearn import config_context
from sklearn.ensemble import ExtraTreesClassifier, IsolationForest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import minimaxlab as ml
from minimaxlab.classifiers.blend import Jagged
from tests.setups import USES

Y = np.arange(600) % 2
X = np.random.default_rng(0).normal(size=(600, 2)) + np.outer(Y, [3.5, 0])
each_use = pytest.mark.parametrize("use", USES, ids=lambda use: use.__name__)
FIVE = [
    ml.BayesClassifier(random_state=0),
    ml.MinimaxClassifier(random_state=0),
    ml.NPThresholdClassifier(alpha=0.1, random_state=0),
    ml.NPMulticlassClassifier(alpha=0.1, random_state=0),
    ml.NPVoteClassifier(alpha=0.3, constraint="empirical", random_state=0),
]


def closeness(rows):
    return -((rows[:, :1] - [0, 3.5]) ** 2) / 2


@each_use
@pytest.mark.parametrize("function", [closeness, lambda rows: softmax(closeness(rows), axis=1)])
def test_a_function_with_a_column_for_each_class(use, function):
    assert use(function, X, Y) < 0.2


@each_use
def test_a_model_with_no_classes_is_turned_the_right_way(use):
    assert use(LinearRegression(), X, np.array(["a", "b"])[Y]) < 0.2
    spread = np.random.default_rng(0).normal(size=(600, 6)) * (1 + 5 * Y[:, None])
    assert use(IsolationForest(n_estimators=20), spread, Y) < 0.2


def test_a_frozen_model_with_no_classes_says_how_to_use_it():
    with pytest.raises(ValueError, match="give a function"):
        ml.NPThresholdClassifier(FrozenEstimator(IsolationForest().fit(X))).fit(X, Y)


@pytest.mark.parametrize("protected", [0, 1])
@pytest.mark.parametrize("function", [np.ravel, np.negative])
def test_one_score_serves_every_row_of_a_comparison(function, protected):
    table = ml.compare_rules(X[:, 0], Y, estimator=function, protected=protected, alpha=0.1).table
    assert len(table) == 4
    assert table["worst class"].max() < 0.12


def test_one_score_for_three_classes_in_any_order():
    y = np.arange(3000) % 3
    x = np.random.default_rng(0).normal(np.array([3, 0, 6])[y])
    said = ml.MinimaxClassifier(np.ravel, random_state=0).fit(x, y).predict(x)
    assert ml.worst_case_risk(y, said) < 0.12


@pytest.mark.parametrize("kind", [ml.BayesClassifier, ml.MinimaxClassifier])
def test_estimator_is_short_for_a_score_discretizer(kind):
    scorer = LogisticRegression()
    for short, size in [({}, None), ({"discretizer": ml.ScoreDiscretizer(n_profiles=5)}, 5)]:
        models = kind(scorer, **short), kind(discretizer=ml.ScoreDiscretizer(scorer, size))
        first, second = (model.set_params(random_state=0).fit(X, Y) for model in models)
        assert_array_equal(first.decision_proba(X), second.decision_proba(X))
        profiles = first.discretizer_.transform(X).ravel()
        assert_array_equal(first.rule_[profiles], first.decision_proba(X))
    for other in (ml.KMeansDiscretizer(), ml.ScoreDiscretizer(scorer)):
        with pytest.raises(ValueError, match="only be a ScoreDiscretizer"):
            kind(scorer, discretizer=other).fit(X, Y)


@pytest.mark.parametrize("rows", [X[:, :1] - 2 * Y[:, None], 1 * (X[:, :1] > 3)], ids=["x", "flag"])
def test_one_against_the_rest_keeps_the_loss_and_the_coins(rows):
    model = ml.MinimaxClassifier(loss=[[0, 1], [10, 0]], random_state=0)
    wrapped = OneVsRestClassifier(model).fit(rows, Y).predict(rows)
    assert_array_equal(wrapped, model.fit(rows, Y).predict(rows))
    assert (wrapped != model.predict_proba(rows).argmax(axis=1)).mean() > 0.1


@pytest.mark.parametrize("label", [0, 1])
def test_a_frozen_scorer_and_one_cap_waste_no_row(label):
    frozen = FrozenEstimator(LogisticRegression().fit(X, Y))
    new = np.random.default_rng(1).normal(size=(118, 2)) + np.outer(Y[:118], [3.5, 0]), Y[:118]
    several = ml.NPMulticlassClassifier(frozen, alpha={label: 0.05}, random_state=0).fit(*new)
    one = ml.NPThresholdClassifier(frozen, protected=label, random_state=0).fit(*new)
    assert_array_equal(several.predict(X), one.predict(X))  # 59 rows are the least that will do


def test_one_cap_among_three_classes_wastes_no_row_and_holds():
    def leaning(rows):  # a scorer that was trained where the last class was rare
        return softmax(-((rows[:, None] - [0, 2.5, 5]) ** 2) / 2 + np.log([1, 1, 0.02]), axis=1)

    y, grid, risks = np.repeat([0, 1, 2], [59, 300, 300]), np.linspace(-5, 10, 3001), []
    truth = ml.DiscreteProblem.from_counts(norm.pdf(grid, np.array([[0], [2.5], [5]])))
    for seed in range(40):
        model = ml.NPMulticlassClassifier(leaning, alpha={0: 0.05}, random_state=seed)
        model.fit(np.random.default_rng(seed).normal(2.5 * y), y)
        risks.append(truth.conditional_risks(np.eye(3)[model.predict(grid)]))
    assert "of 59 rows of 0" in model.summary()
    assert (np.array(risks)[:, 0] > 0.05).sum() <= 5  # 2 are allowed, on average
    assert np.mean(risks, axis=0)[2] == pytest.approx(norm.sf(1.25), abs=0.03)


@pytest.mark.parametrize("model", [*FIVE, ml.BayesClassifier(discretizer=ml.KMeansDiscretizer(4))])
def test_sparse_rows_where_transformers_must_give_pandas(model):
    with config_context(transform_output="pandas"):
        assert (model.fit(sparse.csr_array(X), Y).predict(sparse.csr_array(X)) == Y).mean() > 0.8


@pytest.mark.parametrize("model", FIVE)
def test_dicts_with_the_fitted_keys_are_rows(model):
    table = pd.DataFrame({"x": X[:, 0], "ward": np.where(X[:, 1] > 0, "east", "west")})
    expected, turned = model.fit(table, Y).predict(table), table[["ward", "x"]]
    assert_array_equal(model.predict(turned.to_dict("records")), expected)
    assert_array_equal(model.predict(turned.to_dict("list")), expected)
    assert model.predict(turned.iloc[1].to_dict()) == expected[1]
    with pytest.raises(ValueError, match="ward"):
        model.predict({"x": 1.0})
    with pytest.raises(ValueError, match=r"pd.DataFrame\(X\)"):
        model.fit(table.to_dict("records"), Y)


def test_the_flat_trees_say_what_scikit_learns_do():
    points, y = np.float32(np.c_[X, X[::-1]]), np.arange(600) % 3
    flat = Jagged(points, y, np.ones(600), seed=0)
    settings = {"max_leaf_nodes": 1500, "max_features": 2}
    forest = ExtraTreesClassifier(len(flat.roots), random_state=0, **settings).fit(points, y)
    assert_allclose(flat.chances(points + 0.1), forest.predict_proba(points + 0.1), atol=1e-6)


def test_a_row_of_a_data_frame_is_a_single_case():
    X, y = ml.datasets.load_abalone(return_X_y=True)
    model = ml.BayesClassifier(LogisticRegression(), random_state=0).fit(X[::10], y[::10])
    assert model.predict_proba(X.iloc[7]) == pytest.approx(model.predict_proba(X.iloc[[7]]))
