"""The held-out comparison, against the estimators and against a model with known risks."""

import dataclasses
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy.stats import norm
from sklearn.datasets import make_circles
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.tree import DecisionTreeClassifier

import minimaxlab as ml
from minimaxlab.evaluation.study import Study

straight = partial(ml.compare_rules, estimator=LogisticRegression())


def normals(*sizes, gap=2.0, seed=0):
    y = np.repeat(np.arange(len(sizes)), sizes)
    return np.random.default_rng(seed).normal(gap * y)[:, None], np.array(list("abc"))[y]


def risks_at(cut):
    return [norm.sf(cut), norm.cdf(cut - 2)]


def test_each_rule_lands_where_the_true_densities_put_it():
    result = ml.compare_rules(*normals(9000, 1000), box={"b": (0, 0.3)}, protected="b")
    cuts = [1 + np.log(9) / 2, 1 + np.log(7 / 3) / 2, 1, 2 + norm.ppf(0.04)]
    assert list(result.table.index) == ["Bayes", "Box", "Minimax", "Neyman-Pearson"]
    a, b, overall, in_box, worst = result.table.to_numpy().T
    assert_allclose(np.transpose([a, b]), [risks_at(cut) for cut in cuts], atol=0.06)
    assert_allclose(overall, 0.9 * a + 0.1 * b)
    assert_allclose(in_box, np.maximum(a, 0.7 * a + 0.3 * b))
    assert_allclose(worst, np.maximum(a, b))
    assert_allclose(result.standard_errors["risk of b"], np.sqrt(b * (1 - b) / 1000), rtol=0.03)
    assert f"class is 'b'. Neyman-Pearson misses {b[3] * 1000:.0f} of its 1,000" in repr(result)


def test_the_error_of_a_worst_case_counts_a_class_that_may_be_the_worst():
    X, y = ml.datasets.load_framingham(return_X_y=True)
    X, _, y, _ = train_test_split(X, y, stratify=y, test_size=0.5, random_state=3)
    result = straight(X, y, loss=[[0, 1], [20, 0]], protected=1)
    risks, errors = (table.loc["Minimax"] for table in (result.table, result.standard_errors))
    assert risks["risk of 0"] > risks["risk of 1"]
    drawn = np.random.default_rng(0).normal(risks[:2], errors[:2], (100_000, 2)).max(axis=1)
    spread = np.sqrt(np.mean((drawn - risks["worst class"]) ** 2))
    assert errors["worst class"] == pytest.approx(spread, rel=0.1)
    assert spread > 3 * errors["risk of 0"]


def test_the_box_runs_from_bayes_to_minimax():
    for box, twin in [({"beta": 0}, "Bayes"), ({"box": {"b": (0, 1)}}, "Minimax")]:
        table = straight(*normals(400, 100), **box).table
        assert_allclose(table.loc["Box"], table.loc[twin], atol=1e-6)


def test_a_loss_moves_bayes_but_only_rescales_the_cap():
    data = normals(400, 200)
    plain, dear = (straight(*data, loss=[[0, 1], [c, 0]], protected="b") for c in (1, 10))
    ratio = dear.table["risk of b"] / plain.table["risk of b"]
    assert ratio["Neyman-Pearson"] == pytest.approx(10)
    assert ratio["Bayes"] < 5
    assert dear.cap == pytest.approx(0.5)


def test_its_rules_are_the_classifiers_defaults():
    X, y = make_circles((100, 40), noise=0.2, factor=0.5, random_state=0)
    table = ml.compare_rules(X, y, alpha=0.2, n_folds=2, random_state=3).table
    folds = Study(X, y, None, 2, 3).splits
    for name, model in [
        ("Bayes", ml.BayesClassifier()),
        ("Box", ml.MinimaxClassifier(beta=0.5)),
        ("Minimax", ml.MinimaxClassifier()),
        ("Neyman-Pearson", ml.NPThresholdClassifier(alpha=0.2)),
    ]:
        said = cross_val_predict(model.set_params(random_state=3), X, y, cv=folds)
        assert_allclose(table.loc[name][:2], ml.conditional_risks(y, said))


def test_a_score_that_memorises_noise_gains_nothing():
    result = ml.compare_rules(*normals(300, 300, gap=0), estimator=DecisionTreeClassifier())
    assert result.table["overall"].min() > 0.43


def test_it_repeats_is_frozen_and_does_not_call_no_errors_certain():
    data = normals(60, 20, gap=30)
    result = ml.compare_rules(*data)
    assert result.table.loc["Bayes"].max() == 0
    assert result.standard_errors.min(axis=None) > 0.01
    assert "'b' has under 30 rows" in repr(result)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.table = None
    first, again, other = (straight(*normals(90, 90), random_state=s) for s in (0, 0, 1))
    assert_frame_equal(first.table, again.table)
    assert not first.table.equals(other.table)


@pytest.mark.parametrize("n_other", [100, 101, 103])
def test_the_rows_asked_for_are_just_enough(n_other):
    short, enough = (straight(*normals(n_other, n), protected="b") for n in (74, 75))
    assert list(short.table.index) == ["Bayes", "Box", "Minimax"]
    assert "class is 'b'. No Neyman-Pearson rule" in repr(short)
    assert "need 75 protected rows" in repr(short)
    assert "Neyman-Pearson" in enough.table.index


def test_three_classes_get_three_rules():
    result = straight(*normals(200, 100, 40))
    assert result.table.shape == (3, 6)
    assert "name the classes to cap" in repr(result)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"box": {"b": (0, 0.3)}, "beta": 0.5}, "not both"),
        ({"alpha": 5}, "alpha must be"),
        ({"beta": 50}, "beta must be"),
        ({"protected": "z"}, "'z', but the classes are 'a', 'b'"),
        ({"n_folds": 11}, "'b' has fewer than 11 rows"),
    ],
)
def test_bad_settings_name_their_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        ml.compare_rules(*normals(40, 10), **settings)
