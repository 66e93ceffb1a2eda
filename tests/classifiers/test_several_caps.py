"""The classifier with several caps seldom both fits and breaks one."""

import ast
import pickle
import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.estimator_checks import parametrize_with_checks

import minimaxlab as ml
from minimaxlab.datasets import three_gaussians
from minimaxlab.datasets.synthetic import TRIANGLE
from minimaxlab.minimax.problem import count_table

CAPS = {0: 0.2, 1: 0.25}
NEW = three_gaussians(6000, random_state=99)


def closeness(X):
    return -cdist(X, TRIANGLE, "sqeuclidean") / 2


def errors(model):
    return ml.conditional_risks(NEW[1], model.predict(NEW[0]))


def breaks(risks):
    return any(risks[k] > cap for k, cap in CAPS.items())


# The checks' tables have a few rows, too few for any guarantee at the default alpha and delta.
@parametrize_with_checks([ml.NPMulticlassClassifier(alpha=0.5, delta=0.5)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_the_caps_hold_together_and_those_of_the_sample_do_not():
    def cells(X):
        return np.ravel_multi_index((X + 1).clip(0, 4).astype(int).T, (5, 5))

    truth = ml.DiscreteProblem.from_counts(count_table(NEW[1], cells(NEW[0]), 3, 25))
    runs = []
    for seed in range(60):
        X, y = three_gaussians(300, seed)
        model = ml.NPMulticlassClassifier(closeness, alpha=CAPS, delta=0.1, random_state=seed)
        table = ml.DiscreteProblem.from_counts(count_table(y, cells(X), 3, 25))
        naive = truth.conditional_risks(ml.solve_capped(table, CAPS).rule)
        runs.append([errors(model.fit(X, y)), naive])
    ours, naive = np.swapaxes(runs, 0, 1)
    assert sum(map(breaks, ours)) <= 9 < 35 < sum(map(breaks, naive))  # 6 are allowed, on average
    assert (ours.mean(axis=0)[:2] > [0.14, 0.18]).all()  # most of each cap is spent


def test_with_groups_the_caps_hold_for_new_patients():
    def broken(is_grouped, seed):
        (X, y), patient = three_gaussians(300, seed), np.arange(900).repeat(30)
        X = X[patient] + np.random.default_rng(seed).normal(0, 1e-3, (len(patient), 2))
        model = ml.NPMulticlassClassifier(closeness, alpha=CAPS, random_state=seed)
        return breaks(errors(model.fit(X, y[patient], patient if is_grouped else None)))

    grouped, naive = (sum(broken(each, seed) for seed in range(30)) for each in (True, False))
    assert grouped <= 3 < 8 <= naive  # and no fit refused, or it would have raised


def test_repeated_rows_are_split_by_coins_in_any_batch():
    chances = np.array([[0.7, 0.05, 0.25], [0.05, 0.6, 0.35], [0.1, 0.1, 0.8]])
    counts = (1000 * chances).astype(int).ravel()
    y, sign = (values.repeat(counts) for values in np.divmod(np.arange(9), 3))
    X = np.array(list("xyz"))[sign, None]
    model = ml.NPMulticlassClassifier(alpha={0: 0.2}, random_state=0).fit(X, y)
    whole = ml.conditional_risks(y, model.predict(X))
    in_parts = np.concatenate([model.predict(X[i : i + 4]) for i in range(0, 1000, 4)])
    assert 0.15 < whole[0] <= 0.2
    assert (in_parts != 0).mean() == pytest.approx(whole[0], abs=0.01)
    assert_array_equal(model.predict(X, random_state=1), model.predict(X, random_state=1))


def test_labels_the_summary_and_pickling():
    X, y = three_gaussians(400, 0)
    names = np.array(["well", "<ill>", "other"])
    model = ml.NPMulticlassClassifier(alpha={"well": 0.2, "<ill>": 0.25}, random_state=0)
    said = model.fit(X, names[y]).predict(NEW[0])
    assert not breaks([(said != names[NEW[1]])[NEW[1] == k].mean() for k in range(3)])
    assert "at most 0.25 for '<ill>', 0.2 for 'well'" in model.summary()
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(NEW[0]), said)


def test_every_class_may_be_capped():
    model = ml.NPMulticlassClassifier(closeness, alpha={0: 0.1, 1: 0.2, 2: 0.3}, random_state=0)
    assert (errors(model.fit(*three_gaussians(1000, 0))) <= [0.1, 0.2, 0.3]).all()


def offer(model, *data):
    """The settings that the refusal names."""
    with pytest.raises(ml.InfeasibleError, match="each try spends delta again") as refusal:
        model.fit(*data)
    assert not hasattr(model, "classes_")
    caps, seed = re.search(r"support (.*), with random_state=(\d+)", str(refusal.value)).groups()
    return {"alpha": ast.literal_eval(caps), "random_state": int(seed)}


@pytest.mark.parametrize("seed", range(16))
def test_the_caps_that_a_refusal_names_then_fit(seed):
    scorer = [np.asarray, LogisticRegression(), GaussianNB(), ExtraTreesClassifier(5)][seed % 4]
    rng, n_caps, (n, cap) = (
        np.random.default_rng(seed),
        2 + seed % 3,
        [(300, 0.04), (60, 0.11)][seed // 8],
    )
    y = np.arange(n_caps + 1).repeat(n)
    X, names = rng.normal(1.3 * np.eye(n_caps + 1)[y]), np.array(list("abcde"))
    data = X, names[y], rng.integers(0, 4 * len(y), len(y)) if seed % 5 == 0 else None
    state = np.random.default_rng(seed) if seed % 3 == 1 else seed
    caps = dict.fromkeys(names[:n_caps].tolist(), cap)
    model = ml.NPMulticlassClassifier(scorer, alpha=caps, random_state=state)
    assert min(model.set_params(**offer(model, *data)).fit(*data).caps_.values()) > cap


@pytest.mark.parametrize("seed", range(4))
def test_the_named_caps_are_within_a_hundredth_of_the_least_that_a_scan_finds(seed):
    data = three_gaussians(1000, seed)
    model = ml.NPMulticlassClassifier(closeness, alpha={0: 0.02, 1: 0.02}, random_state=seed)
    named = max(offer(model, *data)["alpha"].values())
    for hundredths in range(7, round(100 * named) - 1):  # no rule has equal caps below 0.067
        offer(model.set_params(alpha=dict.fromkeys([0, 1], hundredths / 100)), *data)
    assert 0.067 < named < 0.15


def test_a_cap_with_room_to_spare_is_not_raised():
    X, y = three_gaussians(500, 0)
    X[y == 2] += [0, 20]
    model = ml.NPMulticlassClassifier(
        GaussianNB(), alpha={0: 0.02, 1: 0.02, 2: 0.125}, random_state=0
    )
    assert model.set_params(**offer(model, X, y)).fit(X, y).caps_[2] == 0.125


def test_a_scorer_that_knows_nothing_is_offered_no_caps():
    model = ml.NPMulticlassClassifier(lambda X: np.zeros((len(X), 3)), alpha=CAPS, random_state=0)
    with pytest.raises(ml.InfeasibleError, match="Looser caps were refused too"):
        model.fit(*three_gaussians(200, 0))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"alpha": {0: 0.01, 1: 0.2}}, "Capping 0, with delta shared among 2 caps.*there are 100"),
        ({"alpha": {7: 0.1}}, "7, but the classes are"),
        ({"alpha": {0: 10}}, r"alpha\[0\] must be"),
        ({"alpha": {}}, "names no class"),
        ({"alpha": 0.2, "estimator": lambda X: X[:, 0]}, "each of the 3 classes"),
    ],
)
def test_bad_settings_name_their_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        ml.NPMulticlassClassifier(**settings).fit(*three_gaussians(100, 0))


def test_the_comparison_takes_caps_for_three_classes():
    X, y = three_gaussians(400, 0)
    result = ml.compare_rules(X, y, estimator=LogisticRegression(), alpha=CAPS, n_folds=3)
    risks = result.table.loc["Neyman-Pearson"].to_numpy()
    assert not breaks(risks)
    assert risks[2] < result.table.loc["Minimax", "risk of 2"]
    assert result.caps == CAPS
    assert (result.bounds > result.table[result.bounds.columns]).all(axis=None)
    strict = ml.compare_rules(X, y, estimator=closeness, alpha={0: 0.03, 1: 0.03}, n_folds=3)
    assert "Neyman-Pearson" not in strict.table.index
    assert "cannot all be guaranteed" in repr(strict)


def test_a_reversed_score_says_so_at_fit():
    X, y = ml.datasets.GaussianModel([3]).sample(300, 300, 0)
    model = ml.NPMulticlassClassifier(np.ravel, random_state=0)
    assert "coin" not in model.fit(X, y).summary()
    with pytest.warns(UserWarning, match="no better than a coin") as caught:
        assert "no better than a coin" in model.fit(-X, y).summary()
    assert caught[0].filename == __file__
