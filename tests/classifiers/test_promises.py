"""New rows get what was measured: a quick part of `benchmarks.promises`, and faults of its kind."""

import pickle
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

import minimaxlab as ml
from benchmarks.promises import audit
from benchmarks.worlds import WORLDS
from minimaxlab.classifiers.calibration import looks_normal

LOGISTIC = LogisticRegression()


@pytest.mark.parametrize(
    ("world", "costs"),
    [("Gaussians 4 apart", [100, 1000]), ("Gaussians 3 apart, one rare", [10, 100])],
)
def test_dear_errors_come_near_the_optimum(world, costs):
    table = audit(world, "default", costs, range(20))
    assert (table["true"] <= 1.6 * table["optimum"]).all()


@pytest.mark.parametrize(
    ("world", "setting"),
    [
        ("heavy tails, one rare", "default"),
        ("far apart, the last far wider", "default"),
        ("far apart, the last far wider", "20 clusters"),
        ("skewed, far apart", "default"),
        ("noise", "default"),
        ("flags of noise", "default"),
        ("three weak flags", "default"),
        ("Gaussians 1.5 apart", "small tree"),
        ("Gaussians 3 apart, one rare", "box"),
        ("Gaussians 3 apart, one rare", "regret"),
        ("Gaussians 3 apart, one rare", "20 clusters"),
    ],
)
def test_no_rule_is_clearly_worse_than_a_blind_coin(world, setting):
    table = audit(world, setting, [1, 100, 1000], range(30 if "flags" in world else 6))
    assert (table["true"] <= 1.05 * table["blind"]).all()


@pytest.mark.parametrize(
    ("world", "setting", "cost", "runs", "most"),
    [
        ("three flags, one rare", "default", 100, 60, 0.75),
        ("200 codes", "default", 1, 2, 0.1),
        ("junk columns", "default", 1, 3, 0.19),
        ("Gaussians 1.5 apart", "SGD", 1, 10, 0.25),
        ("Gaussians 4 apart", "20 clusters", 1000, 10, 0.6),
    ],
)
def test_the_true_risk_is_low_and_is_what_was_stated(world, setting, cost, runs, most):
    row = audit(world, setting, [cost], range(runs)).iloc[0]
    assert row["true"] <= most
    assert row["true"] <= 1.1 * row["stated"] + 2 * row["error"]


def test_normal_classes_that_lie_far_apart_are_not_left_to_a_coin():
    assert audit("Gaussians 6 apart", "default", [1000], range(12))["true"].item() < 0.4


def test_scores_look_normal_only_with_one_spread_and_enough_rows():
    def share_passed(draw, sizes=(300, 100, 10)):
        y, rng = np.repeat(np.arange(len(sizes)), sizes), np.random.default_rng(0)
        scores = (draw(rng, y)[:, None] * np.arange(len(sizes)) for _ in range(200))
        return np.mean([looks_normal(each + 3 * np.eye(len(sizes))[y], y) for each in scores], 0)

    assert share_passed(lambda rng, y: rng.normal(y), (300, 100)) == pytest.approx(0.9, abs=0.05)
    assert share_passed(lambda rng, y: rng.normal(y))[2] == 0
    assert share_passed(lambda rng, y: rng.normal(y, 1 + y / 2), (300, 100)).max() < 0.02
    assert share_passed(lambda rng, y: rng.gumbel(y), (300, 100)).max() < 0.02


@pytest.mark.parametrize("setting", ["SGD", "box"])
def test_five_dear_rows_are_not_trusted_to_show_a_tail(setting):
    table = audit("Gaussians 1 apart, 5 rare rows", setting, [10, 1000], range(200, 230))
    assert (table["true"] <= 1.05 * table["blind"]).all()


@pytest.mark.parametrize("scorer", [None, LOGISTIC, KNeighborsClassifier(50)])
def test_a_column_of_patient_codes_changes_nothing(scorer):
    X, y = ml.datasets.load_framingham(return_X_y=True)
    coded = X.assign(code=[f"P{i}x" for i in np.random.default_rng(4).integers(9999, size=len(y))])

    def risk(table):
        seen, new, y_seen, y_new = train_test_split(table, y, stratify=y, random_state=3)
        model = ml.MinimaxClassifier(scorer, random_state=0).fit(seen, y_seen)
        return ml.worst_case_risk(y_new, model.predict(new))

    assert risk(coded) <= risk(X) + 0.03


def test_a_users_scorer_also_gets_a_column_of_many_codes():
    X, y, _ = WORLDS["200 codes"].training_set(np.random.default_rng(0))
    new, y_new, _ = WORLDS["200 codes"].training_set(np.random.default_rng(1))
    for model in (ml.MinimaxClassifier(LOGISTIC), ml.NPThresholdClassifier(LOGISTIC, alpha=0.1)):
        said = model.set_params(random_state=0).fit(X, y).predict(new)
        assert ml.worst_case_risk(y_new, said) < 0.12


def gaussians(n, share, rng):
    y = 1 * (rng.random(n) < share)
    return rng.normal(size=(n, 2)) + np.outer(y, [1.5, 0]), y


def texts(n, share, rng):
    """Eight words each, of 4,000. Most words are too rare to learn, so a refit would be surer."""
    y, odds = 1 * (rng.random(n) < share), np.random.default_rng(0).gamma(3, size=(2, 4000))
    words = [rng.choice(4000, (n, 8), p=row / row.sum()) for row in odds]
    columns = np.where(y[:, None], words[1], words[0]).ravel()
    return sparse.csr_array((np.ones(8 * n), columns, 8 * np.arange(n + 1)), (n, 4000)), y


@pytest.mark.parametrize(
    ("scorer", "draw", "n"), [(SGDClassifier(), gaussians, 1500), (MultinomialNB(), texts, 4000)]
)
def test_the_priors_box_holds_for_a_scorer_that_a_refit_would_change(scorer, draw, n):
    n_held = 0
    for seed in range(32):
        rng = np.random.default_rng(seed)
        model = ml.BayesClassifier(scorer, random_state=seed).fit(*draw(n, 0.5, rng))
        with suppress(ml.InfeasibleError):  # a refusal counts as a miss
            n_held += model.estimate_prior(draw(30_000, 0.15, rng)[0]).box.contains([0.85, 0.15])
    assert n_held >= 28


def test_nothing_is_fitted_on_all_the_rows():
    sizes = []

    class Spy(LogisticRegression):
        def fit(self, X, y):
            sizes.append(len(y))
            return super().fit(X, y)

    X, y = gaussians(500, 0.5, np.random.default_rng(0))
    model = ml.MinimaxClassifier(Spy(), random_state=0).fit(X, y)
    assert sizes == [400] * 5
    assert len(model.discretizer_.estimators_) == 5


class Arrays(pickle.Pickler):
    """Gathers every array that a pickle would hold."""

    def __init__(self, file):
        super().__init__(file)
        self.found = []

    def reducer_override(self, obj):
        if isinstance(obj, np.ndarray):
            self.found.append(obj)
        return NotImplemented


@pytest.mark.parametrize(
    "model", [ml.MinimaxClassifier(), ml.NPThresholdClassifier(), ml.NPMulticlassClassifier()]
)
def test_a_pickle_holds_no_training_row(model, tmp_path):
    rng, y = np.random.default_rng(0), np.arange(900) % 2
    numbers = rng.normal(size=(900, 12)) * (1 + y[:, None])
    X = pd.DataFrame(numbers).add_prefix("x").assign(name=[f"name-{i}-z" for i in range(900)])
    assert "a kernel model" in model.set_params(random_state=0).fit(X, y).summary()
    with open(tmp_path / "model", "wb") as file:
        (pickler := Arrays(file)).dump(model)
    assert b"name-" not in (tmp_path / "model").read_bytes()
    tables = [a[:, :12] for a in pickler.found if a.ndim == 2 and 12 <= a.shape[1] <= 13]
    assert tables  # the kernel's landmarks
    for rows in (numbers, (numbers - numbers.mean(axis=0)) / numbers.std(axis=0)):
        assert cdist(np.vstack(tables), rows).min() > 0.5


def test_a_pickle_grows_in_proportion_with_the_classes():
    def size(n_classes):
        rng, y = np.random.default_rng(0), np.arange(1200) % n_classes
        X = rng.normal(size=(n_classes, 4))[y] * rng.choice([-1, 1], (1200, 1))  # no line will do
        model = ml.MinimaxClassifier(random_state=0).fit(X + rng.normal(0, 0.1, X.shape), y)
        assert "extra trees" in model.summary()
        return len(pickle.dumps(model))

    assert size(40) < 3e6


@pytest.mark.parametrize("wild", [99999, -1e12])
def test_one_wild_number_in_training_spoils_no_fold(wild):
    (X, y), (new, y_new) = (gaussians(n, 0.2, np.random.default_rng(n)) for n in (1000, 20_000))
    X[y.argmax(), 0] = wild
    model = ml.MinimaxClassifier(random_state=0).fit(X[:, :1], y)
    assert ml.worst_case_risk(y_new, model.predict(new[:, :1])) < 0.27  # the optimum is 0.227


@pytest.mark.parametrize(
    "scale",
    [
        np.exp,
        lambda x: -np.exp(5 * x),
        lambda x: x**7,
        lambda x: 1 / (1 + np.exp(9 * x)),
        lambda x: np.where(abs(x) > 1.5, np.sign(x) * np.inf, x),
        lambda x: np.where(x > 2, 1e300, x),
    ],
)
def test_the_scale_of_a_score_hardly_matters(scale):
    new, y_new = gaussians(20_000, 0.5, np.random.default_rng(9))
    for seed in range(4):
        X, y = gaussians(1000, 0.2, np.random.default_rng(seed))
        scorers = lambda X: X[:, 0], lambda X: scale(X[:, 0])
        models = (ml.MinimaxClassifier(scorer, random_state=0).fit(X, y) for scorer in scorers)
        plain, scaled = (ml.worst_case_risk(y_new, model.predict(new)) for model in models)
        assert scaled < plain + 0.02 < 0.3
