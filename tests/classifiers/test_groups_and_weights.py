import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import minimaxlab as ml
from minimaxlab.classifiers.splits import one_for_each_unit, stratified_splits


def visits(n_patients, n_visits, seed):
    """A patient's visits are nearly alike, so a scorer can learn who is who."""
    rng, patient = np.random.default_rng(seed), np.arange(n_patients).repeat(n_visits)
    y = patient % 2
    X = rng.normal(size=(n_patients, 4))[patient] + rng.normal(0, 0.05, (len(y), 4))
    return X + np.outer(y, [1.5, 0, 0, 0]), y, patient


def test_no_split_parts_a_group_or_trains_without_a_class():
    for seed in range(200):
        rng = np.random.default_rng(seed)
        y = np.unique(rng.geometric(0.5, 40), return_inverse=True)[1]
        groups = rng.integers(rng.integers(1, 30), size=40)
        splits = stratified_splits(y, 5, seed, groups)
        for training, test in splits:
            assert not set(groups[training]) & set(groups[test])
            assert set(y[training]) == set(y)
        tested = [row for _, test in splits for row in test]
        assert len(tested) == len(set(tested))


def test_a_large_group_is_no_likelier_to_come_first():
    units, rng = np.repeat([0, 1], [50, 1]), np.random.default_rng(0)
    firsts = [units[one_for_each_unit(np.arange(51), units, rng)[0]] for _ in range(400)]
    assert np.mean(firsts) == pytest.approx(0.5, abs=0.08)


def test_the_minimax_promise_holds_for_new_patients():
    (X, y, patient), (X_new, y_new, _) = visits(1600, 3, 0), visits(10_000, 1, 1)

    def shortfall(groups):
        model = ml.MinimaxClassifier(random_state=0).fit(X, y, groups=groups)
        return ml.worst_case_risk(y_new, model.predict(X_new)) - model.conditional_risks_.max()

    assert abs(shortfall(patient)) < 0.03
    assert shortfall(None) > 0.1


@pytest.mark.parametrize("kind", ["threshold", "vote"])
def test_the_cap_holds_for_new_patients_and_only_with_groups(kind):
    cuts = norm.isf(np.linspace(0.01, 0.5, 40))
    stumps = [lambda X, cut=cut: X[:, 0] > cut for cut in cuts] + [lambda X: -1]

    def trial(rng, is_grouped):
        X, y, patient = visits(120, 100 if kind == "vote" else 8, rng)
        groups, settings = patient if is_grouped else None, {"alpha": 0.35, "delta": 0.05}
        if kind == "vote":
            model = ml.NPVoteClassifier(stumps, surrogate="zero-one", **settings)
            return model.fit(X, y, groups).weights_[:-1] @ norm.sf(cuts), 0
        model = ml.NPThresholdClassifier(lambda X: X[:, 0], random_state=rng, **settings)
        return norm.sf(model.fit(X, y, groups).threshold_), 0

    grouped, naive = (ml.monte_carlo(lambda r, g=g: trial(r, g), 0.35, 80) for g in (True, False))
    assert grouped.interval[0] <= 0.05 < naive.interval[0]


def test_no_row_of_a_held_out_patient_trains_the_scorer():
    (X, _, patient), seen = visits(200, 3, 0), {}
    y = np.random.default_rng(0).integers(2, size=600)  # a patient's label changes

    class Spy(LogisticRegression):
        def fit(self, X, y):
            seen["trained"] = set(X[:, -1])
            return super().fit(X[:, :-1], y)

        def decision_function(self, X):
            seen.setdefault("scored", []).append(X[:, -1].tolist())
            return super().decision_function(X[:, :-1])

    model = ml.NPThresholdClassifier(Spy(), alpha=0.2, random_state=0)
    model.fit(np.c_[X[:, 0] + 5 * y, patient], y, groups=patient)
    held_out = seen.pop("scored")[-1]  # the protected rows come first
    protected, other = held_out[: model.n_held_out_], held_out[model.n_held_out_ :]
    assert other
    assert len(set(protected)) == len(protected)
    assert not seen["trained"] & {*protected, *other}
    assert "each new group equally" in model.summary()
    ml.np_roc_band(Spy(), np.c_[X, patient], y, groups=patient)
    assert not seen["trained"] & set(sum(seen["scored"][-2:], []))


def test_too_few_groups_are_counted_as_groups():
    with pytest.raises(ml.InfeasibleError, match="a group counts as one row.*there are 20"):
        ml.NPThresholdClassifier().fit(*visits(40, 10, 0))


def test_the_comparison_is_honest_about_patients():
    X, y, patient = visits(100, 6, 0)
    settings = {"estimator": KNeighborsClassifier(3), "alpha": 0.2, "n_folds": 3}
    grouped, naive = (ml.compare_rules(X, y, groups=g, **settings) for g in (patient, None))
    assert naive.table["overall"].min() < 0.05 < 0.2 < grouped.table["overall"].min()
    assert grouped.standard_errors.loc["Minimax", "risk of 1"] > 0.06  # 50 patients, not 300 rows
    assert "600 rows of 100 groups" in repr(grouped)


def test_groups_are_routed_in_and_passed_on():
    X, y, patient = visits(600, 3, 0)
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 25]}, cv=GroupKFold(3))
    capped = ml.NPThresholdClassifier(search, alpha=0.2, random_state=0)
    assert capped.fit(X, y, groups=patient).estimator_[-1].best_params_ == {"n_neighbors": 25}
    with config_context(enable_metadata_routing=True):
        pipeline, params = make_pipeline(StandardScaler(), capped), {"groups": patient}
        runs = cross_validate(
            pipeline, X, y, cv=GroupKFold(3), params=params, return_estimator=True
        )
    assert all("group" in fitted[-1].summary() for fitted in runs["estimator"])


def test_weights_are_counts():
    X, y = [["clear"], ["shadow"]] * 2, ["healthy"] * 2 + ["sick"] * 2
    model = ml.MinimaxClassifier().fit(X, y, sample_weight=[80, 20, 4, 6])
    assert_allclose(model.training_prior_, [10 / 11, 1 / 11])
    assert_allclose(model.conditional_risks_, 1 / 3)
    assert (model.predict([["clear"]] * 600) == "sick").mean() == pytest.approx(1 / 6, abs=0.01)


@pytest.mark.parametrize("n_profiles", [3, 15])
def test_a_table_of_counts_gives_the_fit_of_its_cases(n_profiles):
    counts = np.random.default_rng(0).integers(0, 60, 2 * n_profiles)
    X, y = np.tile(np.arange(n_profiles), 2)[:, None], np.repeat([0, 1], n_profiles)
    model = ml.MinimaxClassifier(random_state=0)
    expected = model.fit(X.repeat(counts, axis=0), y.repeat(counts)).summary()
    assert model.fit(X, y, sample_weight=counts).summary() == expected


def test_matched_pairs_leave_a_fixed_scorer_its_power():
    y, pair = np.repeat([0, 1], 1000), np.tile(np.arange(1000), 2)
    flag = np.random.default_rng(0).random((2000, 1)) < np.where(y, 0.9, 0.08)[:, None]
    model = ml.NPThresholdClassifier(np.ravel, random_state=0).fit(flag, y, groups=pair)
    assert ml.conditional_risks(y, model.predict(flag))[1] < 0.7


def test_weights_undo_a_biased_sample():
    rng, y = np.random.default_rng(0), np.arange(6000) % 2
    x = rng.normal(2 * y)
    chance = np.where((y == 1) & (x < 1.5), 0.25, 1)  # the mild cases were seldom recruited
    is_in = rng.random(6000) < chance
    for weights, least, most in [(1 / chance[is_in], 0.15, 0.19), (None, 0.22, 1)]:
        model = ml.MinimaxClassifier(discretizer=ml.ScoreDiscretizer(), random_state=0)
        said = model.fit(x[is_in, None], y[is_in], sample_weight=weights).predict(x[:, None])
        assert least < ml.worst_case_risk(y, said) < most


def test_rows_of_no_weight_change_nothing():
    X, y, _ = visits(100, 1, 0)
    model = ml.BayesClassifier(random_state=0)
    expected = model.fit(X[:80], y[:80]).predict_proba(X)
    assert_allclose(model.fit(X, y, sample_weight=np.arange(100) < 80).predict_proba(X), expected)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"groups": [1, 2]}, "each of the 6 rows"),
        ({"groups": pd.Series(["a", None, "b", "b", "c", "c"])}, "groups has 1 gaps"),
        ({"groups": [0, 1, 2, 1, 3, 1]}, "Class 1 lies in a single group"),
        ({"sample_weight": [1, -1, 1, 1, 1, 1]}, r"sample_weight\[1\] is -1"),
        ({"sample_weight": [1, 0] * 3}, "zero for all of class 1"),
    ],
)
def test_bad_groups_and_weights_name_their_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        ml.MinimaxClassifier().fit([[0], [1]] * 3, [0, 1] * 3, **settings)
