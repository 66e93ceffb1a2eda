"""The rule that comes straight from scores, against models whose best rule is known."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq
from scipy.special import softmax
from scipy.stats import norm
from sklearn.datasets import load_digits, make_blobs
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression

import minimaxlab as ml
from tests import games

MEANS, GRID = np.array([0, 1.5, 4]), np.linspace(-5, 9, 701)
DENSITIES = norm.pdf(GRID, MEANS[:, None])
DISTANCE, LOPSIDED = [[0, 1, 2], [1, 0, 1], [2, 1, 0]], [[0, 1, 1], [5, 0, 2], [9, 3, 0.5]]


def bells(seed, sizes=(6000, 3000, 1500)):
    y = np.repeat(np.arange(3), sizes)
    return np.random.default_rng(seed).normal(MEANS[y])[:, None], y


def on_scores(kind=ml.MinimaxClassifier, **settings):
    return kind(discretizer=ml.ScoreDiscretizer(), random_state=0, **settings)


@pytest.mark.parametrize("loss", [None, DISTANCE, LOPSIDED, 1e-6 * np.array(LOPSIDED)])
@pytest.mark.parametrize(
    "distrust", [{}, {"box": {1: (0, 0.2), 2: (0.3, 1)}}, {"box": {0: (0, 0)}}, {"beta": 0.4}]
)
def test_it_is_nearly_the_true_minimax_rule_for_any_box_and_loss(loss, distrust):
    model, truth = on_scores(loss=loss, **distrust), ml.DiscreteProblem.from_counts(DENSITIES, loss)
    risks = truth.conditional_risks(model.fit(*bells(0)).decision_proba(GRID[:, None]))
    best, unit = games.plain_program(truth, model.box_), truth.loss.max()
    assert model.box_.worst_risk(risks) <= best + 0.012 * unit
    assert model.risk_ + model.gap_ == pytest.approx(best, abs=0.015 * unit)
    assert model.box_.contains(model.prior_)
    assert "no coin" in model.summary()


def test_a_loss_a_hundred_times_the_other():
    cut = brentq(lambda cut: norm.sf(cut) - 100 * norm.cdf(cut - 1.5), -5, 5)
    truth, risks = ml.DiscreteProblem.from_counts(DENSITIES[:2], [[0, 1], [100, 0]]), []
    for seed in range(4):
        model = on_scores(loss=truth.loss).fit(*bells(seed, (10_000, 10_000, 0)))
        risks.append(truth.conditional_risks(model.decision_proba(GRID[:, None])))
    assert_allclose(np.mean(risks, axis=0), norm.sf(cut), atol=0.1)


def test_bayes_gives_the_true_posterior_at_a_stated_prior():
    model, prior = on_scores(ml.BayesClassifier, prior=[0.1, 0.2, 0.7]), [0.1, 0.2, 0.7]
    expected = softmax(np.log(DENSITIES.T * prior), axis=1)
    assert_allclose(model.fit(*bells(0)).predict_proba(GRID[:, None]), expected, atol=0.05)


def test_rescaling_is_the_projection_that_keeps_ratios():
    for seed in range(100):
        rng = np.random.default_rng(seed)
        box, weights = games.random_box(rng, 4), rng.random(4) ** 4
        prior = box.rescale(weights)
        assert box.contains(prior)

        def divergence(p, weights=weights):
            return (p * np.log(p / weights + 1e-300)).sum(axis=-1)

        assert divergence(prior) <= divergence(box.sample(200, rng)).min() + 1e-9


def test_on_noise_it_is_about_as_good_as_a_coin():
    y, promises = np.arange(600) % 2, []
    for seed in (3, 8, 21, 23):
        X, new = np.random.default_rng(seed).normal(size=(2, 600, 3))
        model = ml.MinimaxClassifier(random_state=seed).fit(X, y)
        promises.append(model.risk_ + model.gap_)
        assert model.decision_proba(new).mean(axis=0).max() < 0.6
    assert np.mean(promises) == pytest.approx(0.5, abs=2 * 0.5 / 300**0.5)  # two standard errors


def test_one_row_of_each_class():
    with pytest.warns(UserWarning, match="only one or two rows"):
        assert ml.MinimaxClassifier().fit([[0], [1]], [5, 7]).predict([[0], [1]]).tolist() == [5, 7]


def test_a_class_that_is_easy_is_not_given_away():
    X, y = bells(0)
    X[y == 2] += 30
    assert ml.conditional_risks(y, on_scores().fit(X, y).predict(X))[2] == 0


def test_ten_classes_with_few_rows():
    (X, y), risks = load_digits(return_X_y=True), []
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(y))
        seen, new, kept = order[:1000], order[1000:], [95, 95, 95, 20, 95, 40, 95, 40, 20, 20]
        seen = np.concatenate([seen[y[seen] == k][:n] for k, n in enumerate(kept)])
        model = ml.MinimaxClassifier(random_state=seed).fit(X[seen], y[seen])
        risks.append(ml.worst_case_risk(y[new], model.predict(X[new])))
        assert (model.predict_proba(X[new]).argmax(axis=1) == y[new]).mean() > 0.9
    assert np.mean(risks) <= 0.15


def test_a_good_frozen_model_is_not_made_worse():
    (X, y), excess = load_digits(return_X_y=True), []
    for seed in range(8):
        old, seen, new = np.split(np.random.default_rng(seed).permutation(len(y)), [500, 1000])
        frozen = FrozenEstimator(LogisticRegression(max_iter=2000).fit(X[old] / 8, y[old]))
        model = ml.MinimaxClassifier(discretizer=ml.ScoreDiscretizer(frozen), random_state=0)
        rules = model.fit(X[seen] / 8, y[seen]), frozen
        excess.append([ml.worst_case_risk(y[new], rule.predict(X[new] / 8)) for rule in rules])
    assert np.mean(excess, axis=0) @ [1, -1] <= 0.01


def test_probabilities_leave_no_class_out_on_a_table_either():
    X, y = [[0]] * 12 + [[1]] * 8 + [[2]] * 10, [0] * 8 + [1] * 10 + [0] * 2 + [2] * 10
    model = ml.MinimaxClassifier().fit(X, y)
    assert model.prior_[2] == 0
    assert_allclose(model.predict_proba([[0], [2]]), [[2 / 3, 1 / 3, 0], [0, 0, 1]])


def test_twenty_overlapping_blobs_on_a_table_of_clusters():
    X, y = make_blobs(2000, 10, centers=20, cluster_std=4, random_state=15)
    scores = ml.ScoreDiscretizer(n_profiles=50)
    assert ml.MinimaxClassifier(discretizer=scores, random_state=0).fit(X, y).gap_ <= 1e-7


def test_a_score_that_points_the_wrong_way_still_serves():
    X, y = bells(0, (1000, 1000, 0))
    model = ml.MinimaxClassifier(discretizer=ml.ScoreDiscretizer(lambda X: -X), random_state=0)
    assert ml.worst_case_risk(y, model.fit(X, y).predict(X)) < norm.sf(0.75) + 0.02


def test_a_number_between_known_ones_is_no_stranger():
    doses = np.arange(0, 60, 10).repeat(100)
    y = np.where(np.arange(600) % 100 < 2 * doses, "ill", "well")
    model = ml.MinimaxClassifier().fit([[dose, "ward"] for dose in doses], y)
    assert model.predict([[49, "ward"], [1, "ward"], [70, "ward"]]).tolist() == [
        "ill",
        "well",
        "ill",
    ]
    assert model.discretizer_.transform([[49, "annex"]]) == -1


def test_the_summary_tells_the_held_out_risk_where_the_table_flatters():
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    model = ml.MinimaxClassifier(discretizer=ml.TreeDiscretizer(100), random_state=0)
    lines = model.fit(rng.normal(size=(400, 5)), y).summary().split("\n")
    first, *_, held_out, table, profiles, _ = lines
    assert float(re.search(r"about ([\d.]+) ±", first)[1]) == pytest.approx(0.5, abs=0.08)
    assert float(re.search(r"at most ([\d.]+)\.", table)[1]) < 0.1
    assert_allclose([*map(float, re.findall(r"([\d.]+) ± \d", held_out))], [0.5, 0.5], atol=0.08)
    assert "TreeDiscretizer" in profiles


def test_the_summary_of_the_small_game():
    X = np.repeat(["clear", "shadow"] * 2, [800, 200, 40, 60])[:, None]
    model = ml.MinimaxClassifier(box={"sick": (0.1, 0.9)}).fit(X, ["well"] * 1000 + ["sick"] * 100)
    assert "at shares of 0.10 to 0.90 for 'sick'" in model.summary()
    assert "fitted to, the risk is at most 0.333." in model.summary()
    assert "on profile 0: 76.4% of the training rows" in model.summary()


@pytest.mark.parametrize("prior", [(0.7, 0.2, 0.1), (0.1, 0.2, 0.7), (0.6, 0.3, 0.1)])
def test_bayes_takes_the_cheapest_decision_however_its_prior_rounds(prior):
    X, y = np.random.default_rng(0).normal(size=(300, 2)), np.arange(300) % 3
    model = on_scores(ml.BayesClassifier, prior=prior, loss=LOPSIDED).fit(X, y)
    assert_allclose(model.rule_, np.eye(3))
    assert (model.predict(X) == (model.predict_proba(X) @ LOPSIDED).argmin(axis=1)).all()


def test_an_adapted_rule_states_what_a_new_fit_at_its_prior_states():
    model = on_scores(loss=LOPSIDED).fit(*bells(0, (600, 300, 150)))
    adapted = model.adapt(bells(1, (100, 300, 600))[0])
    fresh = on_scores(ml.BayesClassifier, loss=LOPSIDED, prior=adapted.prior_)
    fresh.fit(*bells(0, (600, 300, 150)))
    assert_allclose(adapted.conditional_risks_, fresh.conditional_risks_, atol=1e-4)
