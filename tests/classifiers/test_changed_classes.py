"""`estimate_prior` takes any change of shares, and refuses a change that could mislead it."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import train_test_split

import minimaxlab as ml


def named(model, X):
    """The columns that the refusal names, or None if the rows pass."""
    try:
        model.estimate_prior(X)
    except ml.InfeasibleError as refusal:
        return re.search("column (.*) moved", str(refusal))[1]
    return None


def clinic(n, share, seed):
    rng = np.random.default_rng(seed)
    y = 1 * (rng.random(n) < share)
    X = pd.DataFrame(rng.normal(size=(n, 3)) + np.outer(y, [1.2, 0.8, 0]), columns=[*"ab", "noise"])
    return X.assign(
        cost=np.where(rng.random(n) < 0.9, 0, rng.lognormal(y, 2)),
        gappy=np.where(rng.random(n) < 0.1 + 0.2 * y, np.nan, rng.poisson(2 + y)),
        smoker=np.where(rng.random(n) < 0.2 + 0.4 * y, "yes", "no"),
        site=rng.choice(["north", "south"], n),
        code=[f"p{i}q" for i in rng.integers(3000, size=n)],
        constant=1,
    ), y


@pytest.fixture(scope="module")
def model():
    return ml.MinimaxClassifier(random_state=0).fit(*clinic(6000, 0.3, 0))


@pytest.fixture(scope="module")
def huge():
    return clinic(25_000, 0.6, 1)[0]


@pytest.fixture(scope="module")
def framingham():
    X, y = ml.datasets.load_framingham(return_X_y=True)
    X, X_new, y, y_new = train_test_split(X, y, stratify=y, test_size=0.5, random_state=3)
    return ml.MinimaxClassifier(random_state=0).fit(X, y), X_new, y_new


def test_a_change_of_shares_passes_with_any_kind_of_column(model):
    rng = np.random.default_rng(0)
    batches = [clinic(n, rng.random(), rng)[0] for n in (10, 30, 300, 3000) * 10]
    assert [named(model, batch) for batch in batches] == [None] * 40


@pytest.mark.parametrize(
    ("change", "names"),
    [
        ({"a": lambda X: X.a + 0.4}, "'a'"),
        ({"b": lambda X: 2 * X.b}, "'b'"),
        ({"b": np.nan}, "'b'"),
        ({"b": lambda X: X.b.mask(X.index % 25 == 0, -999)}, "'b'"),
        ({"noise": lambda X: X.noise + 100}, "'noise'"),
        ({"smoker": "no"}, "'smoker'"),
        ({"a": lambda X: X.a + 2, "b": lambda X: X.b - 0.5}, "'a', 'b'"),
    ],
)
def test_the_columns_that_moved_are_named_and_no_others(model, huge, change, names):
    assert named(model, huge[:2000].assign(**change)) == names


@pytest.mark.parametrize(
    "change",
    [
        {"noise": lambda X: X.noise + 0.3},
        {"site": "east"},
        {"b": lambda X: X.b.mask(X.index % 100 == 0)},
    ],
)
def test_a_sure_but_harmless_move_only_widens_the_box(model, huge, change):
    before, after = (model.estimate_prior(X).box for X in (huge, huge.assign(**change)))
    assert 0.001 < (after.upper - after.lower - before.upper + before.lower)[1] < 0.045
    assert after.contains([0.4, 0.6])


def test_rounding_at_the_end_of_a_range_is_no_change():
    def doses(seed):
        X, y = clinic(1000, 0.5, seed)
        return X.assign(a=X.a.clip(0.1, 0.7)), y

    model, X = ml.MinimaxClassifier(random_state=0).fit(*doses(0)), doses(1)[0]
    assert named(model, X.assign(a=X.a + 1e-7)) is None


def test_blood_pressure_that_reads_high_is_refused_by_name(framingham):
    model, X, _ = framingham
    assert named(model, X.assign(sysBP=X.sysBP + 60)) == "'sysBP'"
    for batch in (X.sample(500, random_state=seed) for seed in range(10)):
        assert named(model, batch) is None
        assert named(model, batch.assign(sysBP=batch.sysBP + 10)) == "'sysBP'"


def test_the_box_is_half_as_wide_as_the_exact_one(framingham):
    model, X, y = framingham
    said, box = model.predict(X), model.estimate_prior(X[:500]).box
    exact = ml.prior_box(pd.crosstab(y, said), np.bincount(said[:500]))
    assert (box.upper - box.lower)[1] < 0.65 * (exact.upper - exact.lower)[1]


def test_copies_add_nothing(framingham):
    model, X, _ = framingham
    once, often = (model.estimate_prior(rows).box for rows in (X[:300], pd.concat([X[:300]] * 20)))
    assert often.upper == pytest.approx(once.upper, abs=0.005)
    with pytest.raises(ml.InfeasibleError, match="50, which with copies and groups count as 1"):
        model.estimate_prior(X.iloc[[0] * 50])


def test_new_rows_are_taken_to_come_in_groups_as_at_fit():
    rng, n_held = np.random.default_rng(0), 0

    def visits(n, share):
        y = np.repeat(1 * (rng.random(n) < share), 8)
        return rng.normal(1.5 * y[::8, None], size=(n, 3)).repeat(8, 0) + rng.normal(
            0, 0.01, (8 * n, 3)
        ), y

    model = ml.BayesClassifier(random_state=0)
    model.fit(*visits(500, 0.5), groups=np.arange(4000) // 8)
    for _ in range(30):
        n_held += model.estimate_prior(visits(60, 0.3)[0]).box.contains([0.7, 0.3])
    assert n_held >= 26  # counted as rows, about half would hold


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_an_unnamed_column_goes_by_its_number(form):
    (X, y), new = clinic(1500, 0.5, 0), clinic(1000, 0.2, 1)[0].iloc[:, :3].to_numpy()
    model = ml.BayesClassifier(random_state=0).fit(form(X.iloc[:, :3].to_numpy()), y)
    assert (named(model, form(new)), named(model, form(new + [0, 1, 0]))) == (None, "1")


def test_a_count_below_zero_is_refused():
    X, y = [["clear"], ["shadow"]] * 2, ["healthy"] * 2 + ["sick"] * 2
    model = ml.MinimaxClassifier().fit(X, y, sample_weight=[800, 200, 400, 600])
    with pytest.raises(ml.InfeasibleError, match="No prior explains"):
        model.estimate_prior([["clear"]] * 990 + [["shadow"]] * 10)


def test_training_rows_that_the_scorer_learned_by_heart_are_called_that():
    X, y = ml.datasets.load_spambase(return_X_y=True)
    with pytest.raises(ml.InfeasibleError, match="training rows"):
        ml.MinimaxClassifier(random_state=0).fit(X[::2], y[::2]).adapt(X[::2])


@pytest.mark.filterwarnings("ignore:Class 2 has only one")
def test_a_lone_row_is_not_kept_as_its_class_means():
    X, y = clinic(300, 0.5, 0)
    model = ml.BayesClassifier(random_state=0).fit(X, np.r_[2, y[1:]])
    assert b"Watch" not in pickle.dumps(model)
