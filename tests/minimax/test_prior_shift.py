"""The prior of unlabelled rows: its estimate, its box, and the classifier that adapts to it."""

import pickle
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.stats import norm
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

import minimaxlab as ml
from minimaxlab.course.kit.shapes.triangle import grid
from minimaxlab.minimax.confidence import binomial_limits
from tests.games import SMALL

DISCRETIZERS = {
    "default": None,
    "scores": ml.ScoreDiscretizer(LogisticRegression()),
    "clusters of scores": ml.ScoreDiscretizer(n_profiles=10),
    "k-means": ml.KMeansDiscretizer(10),
}


def patients(n, share, rng):
    rng = np.random.default_rng(rng)
    y = (rng.random(n) < share).astype(int)
    return pd.DataFrame({"x": rng.normal(2 * y)}), np.array(["healthy", "sick"])[y]


@pytest.fixture(scope="module", params=DISCRETIZERS)
def model(request):
    model = ml.MinimaxClassifier(discretizer=DISCRETIZERS[request.param], random_state=0)
    return model.fit(*patients(3000, 0.3, 0))


@pytest.mark.parametrize("seed", range(20))
def test_em_finds_the_greatest_likelihood(seed):
    rng = np.random.default_rng(seed)
    K = rng.integers(2, 5)
    table = rng.dirichlet(np.full(K + 3, 0.7), K)
    counts = rng.multinomial(200, rng.dirichlet(np.full(K, 0.5)) @ table)

    def cost(prior):
        return -counts @ np.log(prior @ table) / 200

    best = minimize(lambda root: cost(root**2 / (root @ root)), np.ones(K))  # any root is a prior
    assert best.success
    assert cost(ml.em_prior(table, counts)) == pytest.approx(best.fun, abs=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_the_box_is_the_hull_of_the_priors_that_fit(seed):
    rng, priors = np.random.default_rng(seed), grid(300)[0]
    table = rng.dirichlet(np.ones(3), 3) / 2 + np.eye(3) / 2
    counts, new = rng.multinomial(500, table), rng.multinomial(800, rng.dirichlet([1] * 3) @ table)
    (p_low, p_high), (q_low, q_high) = (
        binomial_limits(c, n, 0.05 / 24) for c, n in [(counts, 500), (new, 800)]
    )
    kept = priors[((priors @ p_low <= q_high) & (q_low <= priors @ p_high)).all(axis=1)]
    box = ml.prior_box(counts, new)
    assert_allclose([box.lower, box.upper], [kept.min(axis=0), kept.max(axis=0)], atol=0.01)


def test_the_box_holds_and_one_that_trusts_the_table_does_not():
    rng, prior, held = np.random.default_rng(0), np.array([0.6, 0.4]), []
    for _ in range(150):
        counts, new = rng.multinomial(200, SMALL), rng.multinomial(20_000, prior @ SMALL)
        held.append([ml.prior_box(scale * counts, new).contains(prior) for scale in (1, 10**6)])
    honest, naive = np.mean(held, axis=0)
    assert naive < 0.5 < 0.95 <= honest


@pytest.mark.parametrize("is_grouped", [True, False])
def test_a_classifiers_box_holds_for_new_patients_if_it_knows_the_groups(is_grouped):
    rng, n_held = np.random.default_rng(0), 0
    scores = ml.ScoreDiscretizer(KNeighborsClassifier(9))
    for _ in range(12):
        (X, y), patient = patients(200, 0.5, rng), np.arange(200).repeat(10)
        X = pd.DataFrame({"x": X.x.to_numpy()[patient] + rng.normal(0, 1e-5, 2000)})
        model = ml.BayesClassifier(discretizer=scores, random_state=0)
        model.fit(X, y[patient], groups=patient if is_grouped else None)
        with suppress(ml.InfeasibleError):
            n_held += model.estimate_prior(patients(3000, 0.1, rng)[0]).box.contains([0.9, 0.1])
    assert n_held == 12 if is_grouped else n_held < 4


@pytest.mark.parametrize("share", [0, 0.1, 0.8])
def test_the_estimate_and_its_shrinking_box(model, share):
    few = []
    for seed in range(60):
        with suppress(ml.InfeasibleError):  # at a share of 0, a box that misses is empty
            few.append(model.estimate_prior(patients(50, share, seed)[0]).box)
    many = model.estimate_prior(patients(5000, share, 1)[0])
    assert many.prior[1] == pytest.approx(share, abs=0.03)
    assert sum(box.contains([1 - share, share]) for box in few) >= 57
    assert many.box.contains([1 - share, share])
    narrow, *wide = ((box.upper - box.lower)[1] for box in (many.box, *few))
    assert narrow < np.mean(wide) / 2


def test_adapting_comes_near_the_bayes_risk_and_changes_nothing(model):
    (X, y), cut = patients(20_000, 0.9, 2), 1 + np.log(1 / 9) / 2
    before = model.decision_proba(X), model.summary()
    adapted = model.adapt(X[:1000])
    error = (adapted.predict(X) != y).mean()
    assert error == pytest.approx(0.1 * norm.sf(cut) + 0.9 * norm.cdf(cut - 2), abs=0.012)
    assert error < (model.predict(X) != y).mean() - 0.06
    assert adapted.predict_proba(X)[:, 1].mean() == pytest.approx(0.9, abs=0.03)
    assert_array_equal(model.decision_proba(X), before[0])
    assert model.summary() == before[1]
    assert "for 'sick'" in adapted.summary()
    assert_array_equal(pickle.loads(pickle.dumps(adapted)).predict(X), adapted.predict(X))
    assert_allclose(adapted.adapt(X[:1000]).prior_, adapted.prior_)
    assert_allclose(clone(adapted).fit(*patients(500, 0.5, 3)).prior_, adapted.prior_)


def test_adapting_keeps_the_loss():
    loss = [[0, 1], [9, 0]]
    model = ml.MinimaxClassifier(loss=loss, random_state=0).fit(*patients(3000, 0.5, 0))
    adapted = model.adapt(patients(5000, 0.1, 1)[0])  # the two cancel: the cut is halfway
    assert adapted.predict(pd.DataFrame({"x": [0.8, 1.2]})).tolist() == ["healthy", "sick"]


def test_exact_profiles_invert_the_table():
    X, y = [["clear"], ["shadow"]] * 2, ["healthy"] * 2 + ["sick"] * 2
    model = ml.MinimaxClassifier().fit(X, y, sample_weight=[8000, 2000, 4000, 6000])
    estimate = model.estimate_prior([["clear"]] * 6800 + [["shadow"]] * 3200)
    assert_allclose(estimate.prior, [0.7, 0.3], atol=0.002)


def test_too_few_rows_and_changed_classes_are_named(model):
    with pytest.raises(ml.InfeasibleError, match="Too few new rows.*there are 9.*at least 10"):
        model.adapt(patients(9, 0.5, 0)[0])
    in_between = pd.DataFrame({"x": np.random.default_rng(0).normal(1, 0.2, 500)})
    for changed in (in_between, patients(500, 0.5, 0)[0] + 6):
        with pytest.raises(ml.InfeasibleError, match="No prior explains"):
            model.adapt(changed)


@pytest.mark.parametrize("name", DISCRETIZERS)
def test_classes_that_look_alike_are_named(name):
    y = np.arange(900) % 3
    X = np.random.default_rng(0).normal(4 * (y > 0))[:, None]
    model = ml.BayesClassifier(discretizer=DISCRETIZERS[name], random_state=0)
    with pytest.raises(ml.InfeasibleError, match="cannot tell 'b', 'c' apart"):
        model.fit(X, np.array(list("abc"))[y]).estimate_prior(X)


def test_a_tree_that_counted_its_own_rows_is_refused():
    X, y = patients(300, 0.5, 0)
    with pytest.raises(ValueError, match="ScoreDiscretizer"):
        ml.BayesClassifier(discretizer=ml.TreeDiscretizer(4)).fit(X, y).estimate_prior(X)
