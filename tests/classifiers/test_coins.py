"""Realised risks match the promise however the rows arrive."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import minimaxlab as ml

SCANS = np.repeat(["clear", "shadow"] * 2, [240, 60, 120, 180])[:, None]
SICK = np.repeat([0, 1], 300)


def flags(n, seed):
    y = np.repeat([0, 1], n)
    return np.random.default_rng(seed).random((2 * n, 1)) < np.where(y, 0.9, 0.08)[:, None], y


def served(model, X, size):
    if size == "unpickled":
        stored = pickle.dumps(model)
        return np.concatenate([pickle.loads(stored).predict(X[i : i + 1]) for i in range(len(X))])
    return np.concatenate([model.predict(X[i : i + size]) for i in range(0, len(X), size)])


@pytest.mark.parametrize("size", [600, 8, 4, 1, "unpickled"])
def test_the_minimax_promise(size):
    model = ml.MinimaxClassifier(random_state=0).fit(SCANS, SICK)
    order = np.random.default_rng(0).permutation(600) if size == 8 else np.arange(600)
    risks = ml.conditional_risks(SICK[order], served(model, SCANS[order], size))
    tolerance = {8: 0.04, "unpickled": 0.1}.get(size, 0.01)  # unseeded: five standard deviations
    assert_allclose(risks, 1 / 3, atol=tolerance)


@pytest.mark.parametrize("size", [600, 4, 1, "unpickled"])
def test_the_threshold_splits_a_flag(size):
    model = ml.NPThresholdClassifier(np.ravel, random_state=0).fit(*flags(20_000, 0))
    X = np.repeat([True, False, True, False], [24, 276, 270, 30])[:, None]
    type1, type2 = ml.conditional_risks(SICK, served(model, X, size))
    is_random = size == "unpickled"
    assert type1 <= (0.08 if is_random else 0.054)
    assert type2 == pytest.approx(1 - 0.9 * 0.047 / 0.08, abs=0.17 if is_random else 0.04)
    assert "Coins split" in model.summary()


def test_the_default_threshold_has_power_on_a_flag():
    model, (X, y) = ml.NPThresholdClassifier(random_state=0).fit(*flags(1000, 0)), flags(20_000, 1)
    type1, type2 = ml.conditional_risks(y, model.predict(X))
    assert type1 <= 0.05
    assert type2 < 0.7


def test_coins_at_a_tie_spend_delta_and_no_more():
    def trial(rng):
        model = ml.NPThresholdClassifier(np.ravel, alpha=0.05, delta=0.3, random_state=rng)
        flagged = model.fit(*flags(300, rng)).predict(np.repeat([[True], [False]], 500, axis=0))
        chances = flagged.reshape(2, -1).mean(axis=1)
        return chances @ [0.08, 0.92], 1 - chances @ [0.9, 0.1]

    promised = ml.order_statistics.violation_probability(
        300, ml.order_statistics.threshold_rank(300, 0.05, 0.3), 0.05
    )
    low, high = ml.monte_carlo(trial, 0.05, 300).interval
    assert low <= promised <= high


@pytest.mark.parametrize(
    "model",
    [
        ml.MinimaxClassifier(random_state=0),
        ml.NPThresholdClassifier(partial(np.equal, "shadow"), alpha=0.1, random_state=0),
    ],
)
def test_seeds_repeat_a_run_and_a_call(model):
    first, again = ([model.fit(SCANS, SICK).predict(SCANS), model.predict(SCANS)] for _ in "12")
    assert_array_equal(first, again)
    assert (first[0] != first[1]).any()
    seeded = model.predict(SCANS, random_state=0)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(SCANS, random_state=0), seeded)
    assert (model.predict(SCANS, random_state=1) != seeded).any()


@pytest.mark.parametrize(
    "form",
    [
        lambda rows: rows,
        sparse.csr_array,
        lambda rows: [f"case {row}" for row in rows.tolist()],
        lambda rows: [{"a": a, "b": b} for a, b in rows.tolist()],
        lambda rows: rows.reshape(-1, 2, 1),
        lambda rows: pd.Series(rows[:, 0] + rows[:, 1] / 1024),
    ],
    ids=["table", "sparse", "texts", "dicts", "images", "scores"],
)
def test_a_row_met_once_keeps_its_label_and_a_repeated_one_splits(form):
    rows = np.r_[np.zeros((100, 2)), np.random.default_rng(0).integers(1, 1000, (100, 2))]
    blind = ml.ScoreDiscretizer(lambda X: np.zeros(X.shape[0] if hasattr(X, "shape") else len(X)))
    model = ml.MinimaxClassifier(discretizer=blind, random_state=0).fit(form(rows), [0, 1] * 100)
    labels = model.predict(form(rows[100:]))
    assert 0.35 < labels.mean() < 0.65
    assert_array_equal(model.predict(form(rows[:99:-1])), labels[::-1])
    assert np.ptp(model.predict(form(rows[[150] * 20]))) == 0
    assert sum(model.predict(form(rows[:1]))[0] for _ in range(20)) == pytest.approx(10, abs=1)


def test_one_common_row_among_continuous_ones_gets_its_coin():
    def draw(n, seed):
        rng, y = np.random.default_rng(seed), np.arange(n) % 2
        is_measured = rng.random(n) < np.where(y, 0.3, 0.6)
        return np.where(is_measured, rng.normal(6 * y - 3), 0)[:, None], y

    X, y = draw(20_000, 1)
    said = ml.MinimaxClassifier(random_state=0).fit(*draw(2000, 0)).predict(X)
    assert_allclose(ml.conditional_risks(y, said), 0.4 * 0.7 / 1.1, atol=0.03)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("slope", "shift"), [(3, 5), (30, -100)], ids=["near 1", "near 0"])
def test_a_saturating_score_keeps_its_power(dtype, slope, shift):
    def score(X):
        return (1 / (1 + np.exp(-slope * X[:, 0] - shift))).astype(dtype)

    population = ml.datasets.GaussianModel([3])
    model = ml.NPThresholdClassifier(score, random_state=0).fit(*population.sample(1000, 1000, 0))
    type1, type2 = population.estimated_errors(model, 20_000)
    assert type1 <= 0.05
    assert type2 < 0.14
