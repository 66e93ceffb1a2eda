import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import recall_score

import minimaxlab as ml


def test_zero_one_risks_are_one_minus_recall():
    true, said = np.random.default_rng(0).choice(["b", "c", "a"], (2, 500))
    assert_allclose(ml.conditional_risks(true, said), 1 - recall_score(true, said, average=None))


def test_a_labelled_loss_in_any_order_and_an_absent_class():
    loss = pd.DataFrame([[7, 0, 7], [5, 1, 0], [0, 2, 3]], ["c", "b", "a"], ["a", "c", "b"])
    assert_allclose(
        ml.conditional_risks(["a", "a", "b"], ["a", "b", "a"], loss=loss), [1.5, 5, np.nan]
    )


def test_listed_labels_name_and_order_the_result():
    true, said = ["low", "low", "high"], ["low", "high", "high"]
    risks = ml.conditional_risks(true, said, labels=["low", "high"])
    assert list(risks.items()) == [("low", 0.5), ("high", 0)]
    with pytest.raises(ValueError, match="order of loss"):
        ml.conditional_risks(true, said, labels=["low", "high"], loss=[[0, 1], [5, 0]])


@pytest.mark.parametrize("metric", [ml.conditional_risks, ml.worst_case_risk, ml.risk_spread])
def test_whole_weights_are_copies(metric):
    true, said, weights = np.random.default_rng(0).integers(3, size=(3, 100))
    copied = metric(true.repeat(weights), said.repeat(weights))
    assert_allclose(metric(true, said, sample_weight=weights), copied)


def test_a_batch_of_one_class_gives_its_risk_and_no_warning():
    assert ml.conditional_risks(["a", "a"], ["a", "a"]).tolist() == [0]


def test_an_absent_class_is_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="no row of class 2"):
        assert ml.worst_case_risk([0, 0, 1], [0, 2, 1]) == 0.5
    with pytest.warns(UserWarning, match="no row of class 2"):
        assert ml.risk_spread([0, 0, 1], [0, 1, 0], labels=[0, 1, 2]) == 0.5


@pytest.mark.parametrize(
    ("said", "settings", "message"),
    [
        (["Yes", "no"], {}, "case or spaces"),
        ([1, 0], {}, "mixes text and numbers"),
        ([0.3, 0.8], {}, "continuous"),
        (["yes"], {}, "one per row"),
        (["yes", "maybe"], {"labels": ["yes", "no"]}, "y_pred names 'maybe'"),
    ],
)
def test_bad_labels_name_their_cause(said, settings, message):
    with pytest.raises(ValueError, match=message):
        ml.conditional_risks(["yes", "no"], said, **settings)
