"""Input as people really bring it, through the door that every estimator shares."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

import minimaxlab as ml

ESTIMATORS = {
    "bayes": lambda: ml.BayesClassifier(discretizer=ml.KMeansDiscretizer(8), random_state=0),
    "minimax": lambda: ml.MinimaxClassifier(random_state=0),
    "threshold": lambda: ml.NPThresholdClassifier(alpha=0.1, random_state=0),
    "vote": lambda: ml.NPVoteClassifier(alpha=0.2, constraint="empirical", random_state=0),
}


@pytest.fixture(params=ESTIMATORS)
def model(request):
    return ESTIMATORS[request.param]()


def clinic(n=400):
    rng = np.random.default_rng(0)
    is_sick = rng.random(n) < 0.4
    X = pd.DataFrame(
        {
            "pressure": (120 + 40 * is_sick + rng.normal(0, 8, n)).round(1),
            "age": rng.integers(30, 70, n),
            "ward": rng.choice(["north", "$outh_<1>"], n),
            "smokes": rng.random(n) < 0.3,
            "grade": pd.Categorical(rng.choice([1, 2], n)),
        }
    )
    return X, pd.Series(np.where(is_sick, "sick", "healthy"))


X, Y = clinic()


def first_replaced(column, value):
    return [value, *column[1:]]


def test_a_mixed_table_fits_and_repeats_in_any_dtype(model):
    labels = model.fit(X, Y).predict(X)
    assert (labels == Y).mean() > 0.75
    retyped = X.astype({"age": float, "ward": "category", "smokes": int, "grade": float})
    for same in (retyped, X.convert_dtypes(), X.astype(object), X.set_index(X.age)):
        assert_array_equal(model.predict(same), labels)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), labels)
    assert_array_equal(model.fit(X.convert_dtypes(), Y.astype("category")).predict(X), labels)


def test_lists_give_the_result_of_a_data_frame(model):
    table = X.drop(columns="grade")
    labels, rows = model.fit(table, Y).predict(table), table.to_numpy().tolist()
    assert_array_equal(model.fit(rows, Y.tolist()).predict(rows), labels)


def test_a_new_category_at_predict_leaves_the_other_columns_to_decide(model):
    assert (model.fit(X, Y).predict(X.assign(ward="annex")) == Y).mean() > 0.75


def test_an_imputer_in_a_pipeline_mends_missing_values(model):
    holes = X.assign(age=first_replaced(X.age, np.nan), ward=first_replaced(X.ward, np.nan))
    pipeline = make_pipeline(SimpleImputer(strategy="most_frequent"), model).fit(holes, Y)
    assert (pipeline.predict(holes) == Y).mean() > 0.75


def saved(table, **options):
    return pd.read_csv(io.StringIO(table.to_csv(**options)))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (X.assign(age=first_replaced(X.age, np.nan)), r"'age' \(1\).*SimpleImputer"),
        (X.assign(ward=first_replaced(X.ward, None)), r"'ward' \(1\)"),
        (X.assign(ward=first_replaced(X.ward, " ")), r"'ward' \(1\)"),
        (X.assign(age=first_replaced(X.age, np.inf)), "'age' holds inf"),
        (saved(X, sep=";", index=False), "sep=';'"),
        (saved(X, sep="\t", index=False), r"sep='\\t'"),
        (saved(X, sep=";", decimal=",", index=False), "sep=';'"),
        (saved(X, decimal=",", index=False), "'pressure'.*decimal="),
        (saved(X), "'Unnamed: 0'.*index_col=0"),
        (X.assign(age=first_replaced(X.age.astype(str), "?")), r"'age'.*'\?'.*na_values"),
        (X.assign(smokes=first_replaced(X.smokes.astype(int), "?")), "'smokes'.*na_values"),
        (X.assign(smokes=first_replaced(X.smokes, "?")), "'smokes'.*na_values"),
        (X.assign(age=X.age.astype(str)), "'age'.*to_numeric"),
        (X.assign(age=X.age.astype(str) + "%"), "'age' holds numbers as text"),
        (X.assign(age=X.age.astype(str) + " kg"), "'age' holds numbers as text"),
        (X.assign(name=[f"P{i}" for i in range(len(X))]), "'name'.*index_col"),
        (X.assign(patient_id=range(len(X))), "'patient_id'.*index_col"),
        (X.assign(seen=pd.Timestamp("2020-01-01")), "'seen' holds dates"),
        (X.assign(seen="31/01/2020"), "'seen' holds dates"),
        (X.assign(ward=first_replaced(X.ward, "North ")), "'ward'.*'North ', 'north'"),
        (X.rename(columns={"age": "ward"}), "More than one column is called 'ward'"),
    ],
)
def test_a_misread_table_names_the_column_and_the_remedy(model, table, message):
    with pytest.raises(ValueError, match=message):
        model.fit(table, Y)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (X[X.columns[::-1]], "same order"),
        (X.assign(age=np.nan), "Missing values.*'age'"),
        (X.assign(age="4,5"), "'age'.*decimal="),
        (X.assign(ward="North"), "case or spaces"),
    ],
)
def test_a_misread_table_is_refused_at_predict_too(model, table, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, Y).predict(table)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (first_replaced(Y, "Sick"), "'Sick', 'sick'"),
        (first_replaced(Y, "sick\xa0"), "case or spaces"),
        (first_replaced(Y, np.nan), "1 missing label"),
        (first_replaced(Y, ""), "1 missing label"),
        (first_replaced(Y, "?"), r"missing labels, marked '\?'"),
        (first_replaced(Y, 1), "mixes text and numbers"),
        (["sick"] * len(Y), "only one class"),
        (X.pressure, "continuous"),
        (range(len(Y)), "continuous"),
        (Y[1:], "400 rows, but y has 399"),
    ],
)
def test_bad_labels_name_their_cause(model, labels, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, labels)


@pytest.mark.parametrize("n_rare", [1, 2])
@pytest.mark.parametrize(
    "discretizer", [None, ml.TreeDiscretizer(), ml.KMeansDiscretizer(), ml.ExactDiscretizer()]
)
def test_a_rare_class_warns_once_and_shifts_no_label(discretizer, n_rare):
    labels = ["a rare one"] * n_rare + Y[n_rare:].tolist()
    with pytest.warns(UserWarning, match="'a rare one'") as caught:
        model = ml.BayesClassifier(discretizer=discretizer, random_state=0).fit(X, labels)
    assert len(caught) == 1
    assert (model.predict(X) == Y).mean() > 0.75


def test_a_table_past_the_limit_is_refused_before_it_is_built():
    X, y = np.arange(30_000.0)[:, None], np.arange(30_000) % 1000
    for discretizer in (ml.KMeansDiscretizer(25_000), ml.ExactDiscretizer()):
        with pytest.raises(ValueError, match="past the limit"):
            ml.MinimaxClassifier(discretizer=discretizer).fit(X, y)


@pytest.mark.parametrize("names", [("1", "2"), (False, True), (-1.0, 3.0), ("$a", "é_<b>")])
def test_the_kind_of_label_changes_nothing(model, names):
    expected = np.where(model.fit(X, Y).predict(X) == "sick", names[1], names[0])
    renamed = np.where(Y == "sick", names[1], names[0])
    assert model.fit(X, renamed).predict(X).tolist() == expected.tolist()
