import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_circles
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import minimaxlab as ml

# The small game as rows: its minimax rule says "sick" on one clear scan in six.
X_GAME = pd.DataFrame({"scan": np.repeat(["clear", "shadow"] * 2, [800, 200, 40, 60])})
Y_GAME = np.repeat(["healthy", "sick"], [1000, 100])


def excepted_checks(estimator):
    reason = "Copies of a row fall in several folds, and a weighted row in one."
    return {
        f"check_sample_weight_equivalence_on_{form}_data": reason for form in ("dense", "sparse")
    }


@parametrize_with_checks(
    [ml.BayesClassifier(), ml.MinimaxClassifier()], expected_failed_checks=excepted_checks
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("solver", ["exact", "subgradient"])
@pytest.mark.parametrize("unit", [1, 0.01, 1e6])
def test_the_small_game_from_rows(solver, unit):
    model = ml.MinimaxClassifier(solver=solver, loss=[[0, unit], [unit, 0]], random_state=0)
    model.fit(X_GAME, Y_GAME)
    assert isinstance(model.discretizer_, ml.ExactDiscretizer)
    assert_allclose(model.prior_, [1 / 3, 2 / 3], atol=0.002)
    assert_allclose(model.decision_proba(X_GAME[:1]), [[5 / 6, 1 / 6]], atol=0.005)
    assert_allclose(model.predict_proba(X_GAME[-1:]), [[1 / 7, 6 / 7]], atol=0.002)
    assert_allclose(ml.conditional_risks(Y_GAME, model.predict(X_GAME)), 1 / 3, atol=0.02)


@pytest.mark.parametrize(
    ("settings", "sick"),
    [
        ({"box": {"sick": (0, 0.05)}}, 0.05),
        ({"box": ml.Box([0.7, 0], [1, 1])}, 0.3),
        ({"beta": 0}, 1 / 11),
        ({"beta": 0.5}, (1 / 11 + 2 / 3) / 2),
        ({"beta": 1}, 2 / 3),
        (
            {"loss": pd.DataFrame([[0, 10], [1, 0]], ["sick", "healthy"], ["sick", "healthy"])},
            1 / 6,
        ),
    ],
)
def test_box_beta_and_loss_move_the_prior(settings, sick):
    assert ml.MinimaxClassifier(**settings).fit(X_GAME, Y_GAME).prior_[1] == pytest.approx(sick)


def test_beta_one_gives_the_minimax_rule_and_not_one_that_ties_with_it():
    model = ml.MinimaxClassifier(beta=1).fit(X_GAME, Y_GAME)
    assert_allclose(model.conditional_risks_, 1 / 3)


def test_bayes_weighs_the_loss():
    X, y = [[0]] * 100 + [[1]] * 100, [1] * 8 + [0] * 92 + [1] * 10 + [0] * 90
    assert ml.BayesClassifier(loss=[[0, 1], [10, 0]]).fit(X, y).predict([[0], [1]]).tolist() == [
        0,
        1,
    ]


def test_a_new_profile_is_decided_by_the_prior_alone():
    new = pd.DataFrame({"scan": ["blurred"]})
    assert ml.MinimaxClassifier().fit(X_GAME, Y_GAME).predict(new) == "sick"
    assert ml.BayesClassifier().fit(X_GAME, Y_GAME).predict(new) == "healthy"
    assert (
        ml.BayesClassifier(prior={"sick": 1, "healthy": 0}).fit(X_GAME, Y_GAME).predict(new)
        == "sick"
    )


def test_distinct_rows_keep_their_label_in_any_batch_dtype_or_pickle():
    X = np.random.default_rng(0).integers(0, 1000, (200, 3))
    coin = ml.MinimaxClassifier(discretizer=ml.KMeansDiscretizer(1)).fit(X, np.arange(200) % 2)
    labels = coin.predict(X)
    assert 0.3 < labels.mean() < 0.7
    assert_array_equal([coin.predict([row])[0] for row in X.tolist()[:40]], labels[:40])
    assert_array_equal(coin.predict(X[::-1].astype(np.float32)), labels[::-1])
    assert_array_equal(coin.predict(pd.DataFrame(X).astype("category")), labels)
    assert_array_equal(pickle.loads(pickle.dumps(coin)).predict(X), labels)
    assert_array_equal(coin.predict(np.float32(X / 7)), coin.predict(X / 7))


def test_identical_rows_one_at_a_time_split_with_a_generator():
    model, rng = ml.MinimaxClassifier().fit(X_GAME, Y_GAME), np.random.default_rng(0)
    labels = [model.predict(X_GAME[:1], random_state=rng)[0] for _ in range(300)]
    assert labels.count("sick") / 300 == pytest.approx(1 / 6, abs=0.06)


def test_a_refit_leaves_nothing_stale_and_a_failed_one_loses_nothing():
    model = ml.MinimaxClassifier(random_state=0).fit(X_GAME, Y_GAME)
    before = model.predict(X_GAME, random_state=0)
    with pytest.raises(ValueError, match="one class"):
        model.fit([[1, 2]] * 3, [0] * 3)
    assert_array_equal(model.predict(X_GAME, random_state=0), before)
    model.fit([[0, 0], [1, 1], [2, 2]] * 5, [7, 8, 9] * 5)
    assert not hasattr(model, "feature_names_in_")
    assert model.predict([[2, 2]]) == 9


def test_grid_search_over_a_pipeline_prefers_the_robust_rule():
    X, y = ml.datasets.load_framingham(return_X_y=True)
    model = ml.MinimaxClassifier(discretizer=ml.ScoreDiscretizer(n_profiles=10), random_state=0)
    search = GridSearchCV(
        make_pipeline(StandardScaler(), model),
        {"minimaxclassifier__beta": [0, 1]},
        scoring=make_scorer(ml.worst_case_risk, greater_is_better=False),
        cv=3,
    )
    assert search.fit(X, y).best_params_ == {"minimaxclassifier__beta": 1}


@pytest.mark.parametrize(
    ("load", "loss", "target"),
    [
        (ml.datasets.load_framingham, None, 0.34),
        (ml.datasets.load_abalone, [[0, 1, 2], [1, 0, 1], [2, 1, 0]], 0.345),
    ],
)
def test_held_out_worst_class_risk_by_default(load, loss, target):
    X, y = load(return_X_y=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    labels = cross_val_predict(ml.MinimaxClassifier(loss=loss, random_state=0), X, y, cv=folds)
    assert ml.worst_case_risk(y, labels, loss=loss) <= target


def test_the_default_follows_a_curved_boundary():
    training, (X, y) = (
        make_circles((900, 100), noise=0.1, factor=0.5, random_state=s) for s in (0, 1)
    )
    assert (
        ml.worst_case_risk(y, ml.MinimaxClassifier(random_state=0).fit(*training).predict(X)) < 0.06
    )


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (ml.MinimaxClassifier(box={"sick": (0, 32)}), r"box\['sick'\]\[1\] is 32.*percent"),
        (ml.MinimaxClassifier(box={"sick": (0.3, 0.1)}), r"box\['sick'\].*low <= high"),
        (ml.MinimaxClassifier(box={"ill": (0, 0.3)}), "box names 'ill'"),
        (ml.MinimaxClassifier(box={"sick": (0, 0.3), "healthy": (0, 0.3)}), "no prior"),
        (ml.MinimaxClassifier(box={"sick": (0, 0.3)}, beta=0.5), "not both"),
        (ml.MinimaxClassifier(beta=50), "beta must be"),
        (ml.MinimaxClassifier(solver="lp"), "solver must be"),
        (ml.MinimaxClassifier(loss=np.ones((3, 3))), "2 classes need 2 x 2"),
        (ml.MinimaxClassifier(loss=pd.DataFrame([[0, 1], [1, 0]])), "loss names 0"),
        (ml.MinimaxClassifier(discretizer=StandardScaler()), "ScoreDiscretizer"),
        (ml.MinimaxClassifier(discretizer=ml.TreeDiscretizer(0)), "n_profiles must be"),
        (ml.BayesClassifier(prior={"healthy": 85, "sick": 15}), r"prior\['healthy'\] is 85"),
        (ml.BayesClassifier(prior={"healthy": 1}), "entry for class 'sick'"),
    ],
)
def test_a_bad_setting_names_its_cause(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X_GAME, Y_GAME)
