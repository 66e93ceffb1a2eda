import pickle
from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm
from sklearn.base import clone
from sklearn.datasets import make_circles
from sklearn.dummy import DummyClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import minimaxlab as ml
from minimaxlab import order_statistics

MODEL = ml.datasets.GaussianModel()


# The checks' tables have a few rows, too few for any guarantee at the default alpha and delta.
@pytest.mark.filterwarnings("ignore:This rule is no better than a coin")  # many tables are noise
@parametrize_with_checks(
    [
        ml.NPThresholdClassifier(alpha=0.5, delta=0.5),
        ml.NPVoteClassifier(alpha=0.5, constraint="empirical"),
        ml.NPVoteClassifier(alpha=0.5, constraint="empirical", randomized=True),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_ranks_against_exact_fractions():
    for m, percent in [(59, 5), (60, 5), (93, 5), (100, 10), (29, 10), (300, 1), (7, 50)]:
        below = 1 - Fraction(percent, 100)
        terms = [comb(m, j) * below**j * (1 - below) ** (m - j) for j in range(m + 1)]
        least = min(k for k in range(m + 1) if sum(terms[k:]) <= Fraction(5, 100))
        assert order_statistics.threshold_rank(m, percent / 100, 0.05) == least
        assert order_statistics.violation_probability(m, least, percent / 100) == pytest.approx(
            float(sum(terms[least:]))
        )
    with pytest.raises(ml.InfeasibleError, match="59 held-out"):
        order_statistics.threshold_rank(58, 0.05, 0.05)


def test_the_safe_threshold_is_violated_as_often_as_its_rank_promises():
    samples = np.random.default_rng(0).random((4000, 100))  # a threshold t has the error 1 - t
    errors = 1 - np.array([order_statistics.safe_threshold(row, 0.1, 0.2) for row in samples])
    promised = sum(comb(100, j) * 0.9**j * 0.1 ** (100 - j) for j in range(94, 101))
    assert np.mean(errors > 0.1) == pytest.approx(promised, abs=0.02)
    with pytest.raises(ValueError, match="finite"):
        order_statistics.safe_threshold([np.nan] * 100, 0.1, 0.2)


def simulate(estimator, errors, n_runs, draw=MODEL.sample):
    def trial(rng):
        model = ml.NPThresholdClassifier(estimator, alpha=0.1, delta=0.2, random_state=rng)
        return errors(model.fit(*draw(200, 300, rng)))

    return ml.monte_carlo(trial, 0.1, n_runs)


def test_violations_come_at_the_promised_rate():
    runs = simulate(
        LogisticRegression(), lambda model: MODEL.linear_errors(model.decision_function), 400
    )
    assert runs.interval[0] <= 0.2 <= runs.interval[1] + 0.02  # and no caution is wasted
    assert runs.mean_type2 < MODEL.best_type2(0.1) + 0.1


@pytest.mark.filterwarnings("ignore:This rule is no better than a coin")
@pytest.mark.parametrize(
    ("scorer", "type2"),
    [
        (DecisionTreeClassifier(max_depth=2), 0.85),
        (KNeighborsClassifier(1), 0.9),
        (DummyClassifier(), 0.94),
    ],
)
def test_tied_scores_keep_both_the_level_and_the_power(scorer, type2):
    runs = simulate(scorer, lambda model: MODEL.estimated_errors(model, 5000), 100)
    assert runs.interval[0] <= 0.2
    assert runs.mean_type2 < type2


def test_repeated_rows_and_a_score_that_wobbles_with_the_batch():
    values, shares = np.arange(4.0)[:, None], [0.5, 0.3, 0.15, 0.05]

    def wobbly(X):
        return 0.1 * X[:, 0] + 1e-16 * (len(X) == 1)

    def draw(n_protected, n_other, rng):
        X = np.vstack([rng.choice(values, n_protected, p=shares), rng.choice(values, n_other)])
        return X, np.repeat([0, 1], [n_protected, n_other])

    def one_at_a_time(model):
        said = np.mean([[model.predict([row])[0] for row in values] for _ in range(20)], axis=0)
        in_batch = model.predict(np.tile(values, (200, 1))).reshape(200, 4).mean(axis=0)
        assert_allclose(said, in_batch, atol=0.1)
        return in_batch @ shares, 1 - in_batch.mean()

    runs = simulate(wobbly, one_at_a_time, 25, draw)
    assert runs.interval[0] <= 0.2
    assert runs.mean_type2 < 0.75  # what the last value alone would give


def test_a_frozen_scorer_is_kept_and_every_protected_row_sets_the_threshold():
    scorer = LogisticRegression().fit(*MODEL.sample(500, 500, 0))
    X, y = MODEL.sample(100, 20, 1)
    model = ml.NPThresholdClassifier(FrozenEstimator(scorer), alpha=0.1).fit(X, y)
    assert model.threshold_ == pytest.approx(np.sort(scorer.decision_function(X[y == -1]))[95])
    assert (model.predict(X[y == -1]) == 1).sum() == 4
    with pytest.raises(ValueError, match="classifier of 0, 2"):
        model.fit(X, y + 1)


def test_a_fitted_scorer_that_is_not_frozen_cannot_break_the_guarantee():
    X, y = MODEL.sample(300, 300, 0)
    model = ml.NPThresholdClassifier(DecisionTreeClassifier().fit(X, y), random_state=0)
    with pytest.warns(UserWarning, match="FrozenEstimator"):
        model.fit(X, y)
    assert MODEL.estimated_errors(model, 10_000)[0] <= 0.05


@pytest.mark.parametrize(
    ("load", "protected", "alpha", "type2"),
    [
        (ml.datasets.load_framingham, 1, 0.1, 0.8),
        (ml.datasets.load_spambase, "nonspam", 0.05, 0.1),
    ],
)
def test_real_tables(load, protected, alpha, type2):
    X, y = load(return_X_y=True)
    model = ml.NPThresholdClassifier(alpha=alpha, protected=protected, random_state=0)
    is_wrong = cross_val_predict(model, X, y, cv=StratifiedKFold(shuffle=True, random_state=0)) != y
    assert is_wrong[y == protected].mean() <= alpha
    assert is_wrong[y != protected].mean() <= type2
    assert f"protected class is {protected!r}" in model.fit(X, y).summary()


def test_a_reversed_score_says_so_at_fit():
    X, y = ml.datasets.GaussianModel([3]).sample(1000, 1000, 0)
    assert "power is about 0.8" in ml.NPThresholdClassifier(np.ravel).fit(X, y).summary()
    with pytest.warns(UserWarning, match="no better than a coin") as caught:
        model = ml.NPThresholdClassifier(np.ravel).fit(-X, y)
    assert caught[0].filename == __file__
    assert "power is about 0.00 (0.00 to 0.01" in model.summary()
    assert "does no better than a blind coin" in model.summary()


def test_the_summarys_power_is_not_that_of_the_training_rows():
    X, y = MODEL.sample(1000, 3000, 0)
    model = ml.NPThresholdClassifier(
        KNeighborsClassifier(weights="distance"), alpha=0.2, random_state=0
    )
    power = float(model.fit(X, y).summary().split("power is about ")[1][:4])
    assert power == pytest.approx(1 - MODEL.estimated_errors(model, 5000)[1], abs=0.08)


def test_the_default_scorer_bends_and_never_sees_the_held_out_rows():
    X, y = make_circles(600, noise=0.1, factor=0.5, random_state=0)
    model = ml.NPThresholdClassifier(random_state=0).fit(X, y)
    new, labels = make_circles(2000, noise=0.1, factor=0.5, random_state=1)
    assert ml.worst_case_risk(labels, model.predict(new)) < 0.05
    held_out = np.random.default_rng(model.seed_).permutation(np.flatnonzero(y == 0))
    X[held_out[: model.n_held_out_]] *= 1.5
    other = clone(model).fit(X, y)
    assert other.threshold_ != model.threshold_
    assert_array_equal(other.estimator_.predict_proba(new), model.estimator_.predict_proba(new))


def test_too_few_rows_name_the_number_that_would_do():
    with pytest.raises(ml.InfeasibleError, match=r"-1.*60 protected rows \(59 held out.*are 59"):
        ml.NPThresholdClassifier().fit(*MODEL.sample(59, 100, 0))
    far_apart = ml.datasets.GaussianModel([6]).sample(60, 100, 0)  # one row is left to train on
    assert ml.NPThresholdClassifier(random_state=0).fit(*far_apart).rank_ == 59
    with pytest.raises(ml.InfeasibleError, match="4,794.*5,993 are needed.*NPThresholdClassifier"):
        ml.NPVoteClassifier(alpha=0.2).fit(*MODEL.sample(5992, 100, 0))
    with pytest.warns(UserWarning, match="no better than a coin"):  # the margin takes all of alpha
        assert ml.NPVoteClassifier(alpha=0.2).fit(*MODEL.sample(5993, 100, 0)).n_protected_ == 4794
    with pytest.raises(ml.InfeasibleError, match="0.452"):
        ml.NPVoteClassifier(surrogate="logit").fit(*MODEL.sample(100, 100, 0))


@pytest.mark.parametrize("protected", [-1, 1])
@pytest.mark.parametrize(
    ("surrogate", "alpha"), [("hinge", 0.2), ("logit", 0.6), ("zero-one", 0.1)]
)
def test_default_stumps_protect_either_class_and_have_power(protected, surrogate, alpha):
    population = ml.datasets.GaussianModel([0, 3])
    model = ml.NPVoteClassifier(
        alpha=alpha, surrogate=surrogate, protected=protected, random_state=0
    )
    model.fit(*population.sample(60_000, 60_000, 0))
    type1, type2 = population.estimated_errors(pickle.loads(pickle.dumps(model)))[::-protected]
    assert type1 <= alpha
    assert type2 < 0.15


def test_functions_and_fitted_classifiers_vote_and_survive_cloning():
    X, y = ml.datasets.GaussianModel([3]).sample(30_000, 3000, 0)
    tree = DecisionTreeClassifier(max_depth=1).fit([[1], [2]], [-1, 1])
    bases = [tree, lambda X: X[:, 0] > 2, lambda X: np.tanh(X[:, 0] - 2), lambda X: -1]
    votes = np.c_[np.sign(X - 1.5), np.sign(X - 2), np.tanh(X - 2), -np.ones(len(X))]
    level = 0.2 - ml.bounds.tau(4, 0.05) / 30_000**0.5
    model = clone(ml.NPVoteClassifier(bases, alpha=0.2)).fit(X.tolist(), y)
    assert_allclose(
        model.weights_, ml.solve_neyman_pearson(votes[y < 0], votes[y > 0], level).weights
    )
    assert_allclose(model.decision_function(X), votes @ model.weights_, atol=1e-8)


def test_the_vote_as_a_scorer_gets_the_columns_as_given():
    X, y = ml.datasets.load_framingham(return_X_y=True)
    bases = [lambda X: np.tanh((50 - X["age"]) / 10), lambda X: X["sysBP"] < 130, lambda X: -1]
    vote = ml.NPVoteClassifier(bases, alpha=0.8, surrogate="exponential", constraint="empirical")
    model = ml.NPThresholdClassifier(vote, alpha=0.2, protected=1, random_state=0).fit(X, y)
    type2, type1 = ml.conditional_risks(y, model.predict(X))
    assert type1 <= 0.2
    assert type2 < 0.65
    assert "not guaranteed" in model.estimator_.summary()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (ml.NPThresholdClassifier(alpha=5), "alpha must"),
        (ml.NPThresholdClassifier(delta=1), "delta must"),
        (ml.NPThresholdClassifier(protected="sick"), "protected names 'sick'"),
        (ml.NPThresholdClassifier(lambda X: X), "one number for each row"),
        (ml.NPThresholdClassifier("forest"), "scikit-learn classifier"),
        (ml.NPVoteClassifier(constraint="loose"), "constraint must"),
        (ml.NPVoteClassifier([], constraint="empirical"), "must be a list"),
        (ml.NPVoteClassifier([lambda X: 3 * X[:, 0]], constraint="empirical"), r"\[-1, 1\]"),
    ],
)
def test_a_bad_setting_names_its_cause(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*MODEL.sample(100, 100, 0))


@pytest.mark.parametrize("model", [ml.NPThresholdClassifier(), ml.NPVoteClassifier()])
def test_three_classes_are_refused(model):
    with pytest.raises(ValueError, match="y has 3 classes"):
        model.fit(*ml.datasets.load_abalone(return_X_y=True))


def test_bands_cover_the_true_power_at_the_threshold_of_the_same_rank():
    rng, misses = np.random.default_rng(0), []
    rank = order_statistics.threshold_rank(200, 0.1, 0.1)
    for _ in range(500):
        protected, other = rng.normal(0, 1, 200), rng.normal(1.5, 1, 300)
        lower, upper = ml.band_from_scores(protected, other, delta=0.1).at(0.1)
        power = norm.sf(np.sort(protected)[rank - 1] - 1.5)
        misses.append([power < lower, power > upper])
    assert_allclose(np.mean(misses, axis=0), 0.09, atol=0.04)


def test_bands_tell_a_good_scorer_from_a_poor_one_and_not_from_its_twin():
    X, y = MODEL.sample(2000, 2000, 0)
    good = ml.np_roc_band(None, pd.DataFrame(X), y, random_state=0)
    poor = ml.np_roc_band(lambda X: X[:, 4], X, y, random_state=0)
    verdict = ml.compare_bands(poor, good)
    assert len(verdict.first_wins) == 0
    twin = ml.np_roc_band(lambda X: X @ MODEL.mean, X, y, random_state=0)  # the ideal direction
    draw = ml.compare_bands(good, twin)
    assert np.diff([*draw.first_wins, *draw.second_wins, [0, 0]]).sum() < 0.05
    assert any(low < 0.05 and high > 0.8 for low, high in verdict.second_wins)
