"""XGBoost, polars and pyarrow. They are large, and so are in a group of their own."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from xgboost import XGBClassifier

import minimaxlab as ml
from tests.setups import USES

N, RNG = 300, np.random.default_rng(0)
Y = np.arange(N) % 2
X = pd.DataFrame(
    {
        "age": np.where(RNG.random(N) < 0.04, np.nan, RNG.normal(4 * Y)),
        "band": RNG.choice(["<50", "[50, 99]"], N),
        "code": pd.Categorical(RNG.integers(100, 130, N).astype(str)),
        "born": (pd.Timestamp("1970-01-01") + pd.to_timedelta(RNG.integers(0, 999, N), "D")).date,
    }
)


@pytest.mark.parametrize("use", USES, ids=lambda use: use.__name__)
@pytest.mark.parametrize(
    ("settings", "columns"),
    [({}, ["age"]), ({"enable_categorical": True}, ["code", "age"]), ({}, list(X))],
    ids=["gaps", "its own categories", "encoded"],
)
def test_xgboost_keeps_its_named_constraints(use, settings, columns):
    scorer = XGBClassifier(n_estimators=5, n_jobs=1, monotone_constraints={"age": 1}, **settings)
    assert use(scorer, X[columns], Y) < 0.2


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas], ids=["polars", "arrow"])
@pytest.mark.parametrize("kind", [ml.MinimaxClassifier, ml.NPThresholdClassifier])
def test_another_librarys_table_gives_the_result_of_pandas(convert, kind):
    expected = kind(random_state=0).fit(X, Y).predict(X)
    model = kind(random_state=0).fit(convert(X), convert(pd.DataFrame({"y": Y}))["y"])
    assert_array_equal(model.predict(convert(X)), expected)
    assert_array_equal(model.predict(X), expected)
    with pytest.raises(ValueError, match="same order"):
        model.predict(convert(X[X.columns[::-1]]))


@pytest.mark.parametrize("use", USES, ids=lambda use: use.__name__)
def test_a_function_gets_the_polars_frame(use):
    assert use(lambda rows: rows.get_column("age").fill_null(2), pl.from_pandas(X), Y) < 0.2
