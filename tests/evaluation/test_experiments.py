import numpy as np
import pytest
from numpy.testing import assert_allclose

import minimaxlab as ml
from minimaxlab import experiments


@pytest.fixture(scope="module")
def framingham():
    return ml.datasets.load_framingham(return_X_y=True)


@pytest.fixture(scope="module")
def comparison(framingham):
    return experiments.compare_classifiers(*framingham, n_profiles=90, random_state=0)


def test_the_values_of_the_paper(comparison):
    optima = comparison.optima.groupby("classifier").mean()[["prior of 0", "V"]]
    assert_allclose(optima.loc[["Minimax", "Box"]], [[0.52, 0.33], [0.68, 0.28]], atol=0.02)


def test_shifted_risks_follow_the_line_of_the_class_conditional_risks(comparison):
    shifted = experiments.shifted_priors(comparison, random_state=0)
    errors = shifted.risks - shifted.priors @ comparison.table().iloc[:, 1:].T.to_numpy()
    assert shifted.priors.shape == (1000, 2)
    assert all(map(comparison.box.contains, shifted.priors))
    assert errors.mean().abs().max() < 0.003
    assert errors.std().max() < 0.03


def test_the_sweep_runs_from_bayes_to_minimax(framingham, comparison):
    sweep = experiments.sweep_beta(*framingham, 90, [0, 0.5, 1], random_state=0)
    values = comparison.optima["V"].groupby("classifier").mean()
    assert_allclose(sweep.risk.mean(axis=0), values[["Bayes", "Box", "Minimax"]], atol=0.002)
    assert (np.diff(sweep.spread.mean(axis=0)) < 0).all()


def test_at_beta_one_every_experiment_gives_the_minimax_rule(framingham):
    X, y = (part[:1500] for part in framingham)
    settings = {"n_folds": 4, "random_state": 0}
    table = experiments.compare_classifiers(X, y, 30, beta=1, **settings).table()
    sweep = experiments.sweep_beta(X, y, 30, [1], **settings)
    assert_allclose(table.loc["Box"], table.loc["Minimax"])
    assert_allclose(sweep.test_risks.mean(axis=0)[0], table.loc["Minimax"].iloc[1:])


def test_the_papers_choice_stops_before_the_first_overfit():
    curve = experiments.ProfileCurve(
        np.arange(1, 5), np.zeros((1, 4)), np.array([[0, 0.009, 0.02, 0]])
    )
    assert curve.paper_choice() == 2


def test_text_columns_three_classes_and_a_loss():
    X, y = (part[:600] for part in ml.datasets.load_abalone(return_X_y=True))
    loss = [[0, 1, 2], [1, 0, 1], [2, 1, 0]]
    result = experiments.compare_classifiers(X, y, loss=loss, n_folds=3, random_state=0)
    training = result.table("training")
    assert training["risk"].drop(["Logistic, raw", "Forest, raw"]).min() == pytest.approx(
        training["risk"]["Bayes"]
    )
    assert (
        training.iloc[:, 1:].max(axis=1).drop(["Logistic, raw", "Forest, raw"]).idxmin()
        == "Minimax"
    )
