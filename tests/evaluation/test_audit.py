"""The audit of a fitted model, against scipy, scikit-learn and exact chances."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from scipy.stats import binom, binomtest
from sklearn import metrics
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import minimaxlab as ml

DEAR = [[0, 1], [20, 0]]
SCANS = np.repeat([0, 1, 0, 1], [800, 200, 200, 300])[:, None]  # the small game, which needs coins
STATES = np.repeat(["healthy", "sick"], [1000, 500])


class Echo:
    """Anyone's model, with nothing but `predict`: the rows are its labels."""

    def predict(self, X):
        return X


class Wrapper:
    """A user's own class, which holds ours, and also itself."""

    def __init__(self, model):
        self.parts = {"all": [model, self]}

    def predict(self, X):
        return self.parts["all"][0].predict(X)


def cases(confusion):
    """The predicted and the true labels that make this table."""
    true, said = np.indices(np.shape(confusion)).reshape(2, -1).repeat(np.ravel(confusion), axis=1)
    return said, true


def audit_of(confusion, **settings):
    return ml.audit(Echo(), *cases(confusion), **settings)


def normals(n, labels=("a", "b", "c"), seed=0):
    rng = np.random.default_rng(seed)
    k = rng.integers(len(labels), size=n)
    return rng.normal(1.5 * k)[:, None], np.array(labels)[k]


def test_every_figure_agrees_with_scipy_and_scikit_learn():
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(*normals(300))
    (X, y), terms = normals(400, seed=1), {"loss": [[0, 1, 2], [1, 0, 1], [5, 1, 0]]}
    terms["box"], said = {"c": (0, 0.3)}, model.predict(X)
    result = ml.audit(model, X, y, delta=0.1, **terms)
    assert list(result.table) == ["rows", "errors", "rate", "low", "high"]
    assert_array_equal(result.confusion, metrics.confusion_matrix(y, said))
    assert_allclose(result.table["rate"], 1 - metrics.recall_score(y, said, average=None))
    assert_allclose(result.precision["rate"], metrics.precision_score(y, said, average=None))
    assert_allclose(result.flagged["rate"], [np.mean(said == label) for label in "abc"])
    for table in (result.table, result.flagged, result.precision):
        for rows, count, _, *limits in table.itertuples(index=False):
            assert_allclose(limits, binomtest(count, rows).proportion_ci(0.9))
    assert result.risk == ml.worst_case_risk(y, said, **terms)
    assert result.bound == ml.worst_case_bound(y, said, delta=0.1, **terms)
    assert "at least 90% of test sets" in repr(result)
    assert "Under the given loss, and over the given box" in repr(result)
    assert "np.str_" not in repr(result)


@pytest.mark.parametrize("terms", [{}, {"loss": DEAR, "box": ml.Box([0, 0.1], [1, 0.4])}])
def test_the_limits_and_the_bound_keep_their_level_exactly(terms):
    sizes, delta = np.array([14, 9]), 0.2
    outcomes = np.array(list(product(*map(range, sizes + 1))))
    results = [audit_of([[14 - a, a], [b, 9 - b]], delta=delta, **terms) for a, b in outcomes]
    low, high = (np.array([result.table[side] for result in results]) for side in ("low", "high"))
    bounds = np.array([result.bound for result in results])
    claims = np.array([", it beats" in repr(result) for result in results])
    loss, box, misses = results[0].loss, results[0].box, []
    coin = ml.solve_minimax(ml.DiscreteProblem([[1], [1]], loss), box).risk
    for rates in product(np.linspace(0.01, 0.99, 50), repeat=2):
        chances = binom.pmf(outcomes, sizes, rates).prod(axis=1)
        truth = box.worst_risk(rates * loss.max(axis=1))
        outside = chances @ ((rates < low) | (rates > high))
        misses.append([*outside, chances @ (bounds < truth), chances @ claims * (truth >= coin)])
    worst = np.max(misses, axis=0)
    assert (worst <= delta).all()
    assert (worst[:3] > delta / 3).all()  # and they are not idly wide


def test_the_precision_and_the_subgroups_bound_keep_their_level():
    rng, misses = np.random.default_rng(0), []
    for _ in range(300):
        y, group = rng.random(400) < 0.3, rng.integers(3, size=400)
        said = y ^ (rng.random(400) < np.where(y & (group == 2), 0.4, 0.1))
        result = ml.audit(Echo(), said, y, delta=0.3, sensitive_features=group)
        flagged = 0.3 * 0.8 + 0.7 * 0.1
        pairs = (result.flagged.iloc[1], flagged), (result.precision.iloc[1], 0.24 / flagged)
        outside = [not row["low"] <= truth <= row["high"] for row, truth in pairs]
        misses.append([*outside, result.subgroup_bounds.max() < 0.4])
    assert_allclose(np.mean(misses, axis=0), 0.22, atol=0.08)  # from 0.14 to delta


WRAPS = {
    "bare": lambda model: model,
    "pipeline": lambda model: make_pipeline(FunctionTransformer(), model),
    "search": lambda model: GridSearchCV(
        model, {}, cv=KFold(2, shuffle=True, random_state=0).split(SCANS)
    ),
}


@pytest.mark.parametrize("wrap", WRAPS.values(), ids=WRAPS)
def test_a_model_of_ours_is_judged_on_its_own_terms(wrap):
    fitted = wrap(ml.MinimaxClassifier(loss=DEAR, box={"sick": (0.02, 0.1)})).fit(SCANS, STATES)
    for model in (fitted, FrozenEstimator(fitted)):
        own, other = (ml.audit(model, SCANS, STATES, loss=each) for each in (None, 1 - np.eye(2)))
        assert_array_equal(own.loss, DEAR)
        assert "own loss, and over the model's own box" in repr(own)
        assert "0.02 to 0.10 for 'sick'" in repr(own)
        assert "0-1 loss, and over the model's own box" in repr(other)
        assert other.risk == pytest.approx(own.box.worst_risk(own.table["rate"]))


def test_bayes_is_judged_at_its_prior_unless_a_box_is_given():
    model = ml.BayesClassifier(prior=[0.9, 0.1]).fit(SCANS, STATES)
    assert ml.audit(model, SCANS, STATES).risk == pytest.approx(0.1)
    assert ml.audit(model, SCANS, STATES, box={}).risk == 1


TOSSERS = WRAPS | {"one against the rest": OneVsRestClassifier}


@pytest.mark.parametrize("wrap", TOSSERS.values(), ids=TOSSERS)
@pytest.mark.parametrize(
    "model",
    [
        ml.MinimaxClassifier(random_state=0),
        ml.NPThresholdClassifier(np.ravel, alpha=0.1, random_state=0),
    ],
    ids=["minimax", "threshold"],
)
def test_it_repeats_and_leaves_the_coins_where_they_were(model, wrap):
    audited, untouched = (wrap(clone(model)).fit(SCANS, STATES) for _ in range(2))
    first, again = (ml.audit(each, SCANS, STATES) for each in (audited, Wrapper(audited)))
    assert_frame_equal(first.confusion, again.confusion)
    said = audited.predict(SCANS)
    assert_array_equal(said, untouched.predict(SCANS))
    assert not np.array_equal(said, audited.predict(SCANS))  # so the sequence does matter
    assert_allclose(first.table["rate"], ml.conditional_risks(STATES, said), atol=0.05)


def test_coins_that_only_move_a_wrappers_probabilities_are_left_too():
    model = CalibratedClassifierCV(ml.NPThresholdClassifier(np.ravel, alpha=0.1, random_state=0))
    audited, untouched = (clone(model).fit(SCANS, STATES) for _ in range(2))
    ml.audit(audited, SCANS, STATES)
    chances = audited.predict_proba(SCANS)
    assert_array_equal(chances, untouched.predict_proba(SCANS))
    assert not np.array_equal(chances, audited.predict_proba(SCANS))


@pytest.mark.parametrize(
    ("wrong", "verdict"), [(5, "show that it is kept"), (20, "cannot tell"), (35, "is broken")]
)
def test_a_cap_stands_beside_its_errors(wrong, verdict):
    X, y = np.r_[np.arange(200), 500 + np.arange(200)], np.repeat([0, 1], 200)
    model = ml.NPThresholdClassifier(np.ravel, alpha=0.1).fit(X, y)
    said, true = cases([[200 - wrong, wrong], [120, 80]])
    result = ml.audit(model, 999 * said, true)
    assert_array_equal(result.table["cap"], [0.1, np.nan])
    assert verdict in repr(result)
    assert "mean of the classes' rates, it beats" in repr(result)  # though it misses 60% of class 1


def test_several_caps_are_read_too():
    model = ml.NPMulticlassClassifier(LogisticRegression(), alpha={"a": 0.3, "c": 0.4})
    result = ml.audit(model.set_params(random_state=0).fit(*normals(900)), *normals(300, seed=1))
    assert_array_equal(result.table["cap"], [0.3, np.nan, 0.4])


@pytest.mark.parametrize(
    ("confusion", "loss", "words", "is_handful"),
    [
        ([[900, 100], [100, 900]], None, "it beats a blind coin", False),
        ([[520, 480], [480, 520]], None, "may do no better than a blind coin", False),
        ([[990, 10], [600, 400]], None, "does no better than a blind coin", False),
        ([[700, 300], [0, 100]], DEAR, "100 independent rows of class 1 could make it 0.6", True),
        ([[700, 300], [3, 7]], None, "under 30 rows, the rate is barely known for 1.", True),
    ],
)
def test_the_words_say_where_the_figures_are_weak(confusion, loss, words, is_handful):
    text = str(audit_of(confusion, loss=loss))
    assert words in text
    assert ("handful" in text) == is_handful


def test_a_column_in_another_order_is_refused():
    X, y = normals(50)
    X, y, model = pd.DataFrame(X), pd.Series(y), LogisticRegression().fit(X, y)
    with pytest.raises(ValueError, match="sensitive_features has the index of X in another order"):
        ml.audit(model, X, y, sensitive_features=(X[0] > 1).sort_values())
    with pytest.raises(ValueError, match=r"y.loc\[X.index\]"):
        ml.audit(model, X, y[::-1])
    assert ml.audit(model, X.set_axis(X.index + 7), y).risk == ml.audit(model, X, y).risk


def test_a_class_with_no_test_row_proves_nothing():
    model, (X, y) = LogisticRegression().fit(*normals(300)), normals(200, seed=1)
    result = ml.audit(model, X[y != "c"], y[y != "c"])
    assert_array_equal(result.table.loc["c"], [0, 0, np.nan, 0, 1])
    assert (result.bound, result.risk) == (1, result.table["rate"].max())
    assert "No row is of class 'c'" in repr(result)


def test_a_label_that_is_never_given_has_no_precision():
    result = audit_of([[90, 0], [10, 0]])
    assert np.isnan(result.precision.loc[1, "rate"])
    assert "a share of 0 (0 to 0.0362) as 1. " in repr(result)


@pytest.mark.parametrize(
    "convert",
    [list, pd.Categorical, np.bool_, np.float64, lambda y: pd.Series(y, y[::-1], "Int64")],
)
def test_labels_of_any_kind_give_the_same_counts(convert):
    X, y = normals(100, (0, 1))
    model = LogisticRegression().fit(X, y)
    expected = metrics.confusion_matrix(y, model.predict(X))
    assert_array_equal(ml.audit(model, X, convert(y)).confusion, expected)
    assert_array_equal(ml.audit(Echo(), model.predict(X)[:, None], convert(y)).confusion, expected)


def test_subgroups_with_gaps_and_several_columns_are_audits_of_their_rows():
    rng, (X, y) = np.random.default_rng(1), normals(600)
    model = LogisticRegression().fit(X, y)
    age = pd.cut(rng.integers(100, size=600), [10, 50, 100], labels=["young", "old"])
    features = pd.DataFrame({"sex": rng.choice(["f", "m", None], 600), "age": age}, y)
    result = ml.audit(model, X, y, sensitive_features=features)
    assert result.table.index.names == ["true class", "sex", "age"]
    assert [cell[2] for cell in result.table.index[:3]] == ["young", "old", "(missing)"]
    assert (len(result.table), result.table["rows"].sum()) == (27, 600)
    assert_frame_equal(result.by_class, ml.audit(model, X, y).table)
    named = features.astype(object).fillna("(missing)")
    for subgroup, bound in result.subgroup_bounds.items():
        inside = (named == list(subgroup)).all(axis=1).to_numpy()
        alone = ml.audit(model, X[inside], y[inside])
        assert_array_equal(result.table.xs(subgroup, level=["sex", "age"]), alone.table)
        assert bound == alone.bound
    assert f"at most {result.subgroup_bounds.max():.3g} within every subgroup" in repr(result)


@pytest.mark.parametrize("convert", [list, np.array, pd.Series, pd.Categorical, lambda s: {"s": s}])
def test_one_column_of_subgroups_comes_in_any_form(convert):
    result = audit_of([[2, 1], [0, 1]], sensitive_features=convert(["v", "u", "u", "v"]))
    assert result.table["rows"].to_dict() == {(0, "u"): 2, (0, "v"): 1, (1, "u"): 0, (1, "v"): 1}
    assert result.table["errors"].tolist() == [1, 0, 0, 0]


def test_a_long_table_shows_its_highest_rates_and_markup_stays_text():
    y = np.repeat([f"<b>{k:02}" for k in range(60)], 5)
    result = ml.audit(Echo(), np.where(y == "<b>59", "<b>00", y), y)
    assert len(result.table) == 60
    assert "40 highest rates of the 60" in repr(result)
    assert "<th>&lt;b&gt;59</th>" in result._repr_html_()
    assert "<b>" not in result._repr_html_()


X, Y = normals(40, ("no", "yes"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"y": np.char.title(Y)}, "y names '(Yes|No)', but the classes are 'no', 'yes'"),
        ({"y": Y == "yes"}, "y names (True|False), but the classes are 'no', 'yes'"),
        ({"y": [None, *Y[1:]]}, "y has 1 missing labels"),
        ({"y": Y[1:]}, r"y has 39 labels and predict\(X\) 40"),
        ({"model": Echo(), "X": np.char.title(Y)}, "differ only by case"),
        ({"model": Echo(), "X": X.ravel()}, r"predict\(X\) looks continuous"),
        ({"model": Echo(), "X": np.ones((40, 2))}, "one label for a row"),
        ({"model": Echo(), "X": ["no"], "y": ["no"]}, "only one class"),
        ({"model": LinearRegression().fit(X, Y == "yes")}, "is a regressor"),
        ({"model": Y}, "with a predict method"),
        ({"model": LogisticRegression}, "must be a fitted classifier"),
        ({"delta": 95}, "delta must be"),
        ({"loss": np.ones((3, 3))}, "2 classes need 2 x 2"),
        ({"box": {"maybe": (0, 1)}}, "box names 'maybe'"),
        ({"sensitive_features": "sex"}, "the column itself"),
        ({"sensitive_features": Y[1:]}, "each of the 40 rows"),
        ({"sensitive_features": X}, "40 subgroups of 40 rows"),
    ],
)
def test_bad_input_names_its_cause(changes, message):
    with pytest.raises(ValueError, match=message):
        ml.audit(**{"model": LogisticRegression().fit(X, Y), "X": X, "y": Y} | changes)


@pytest.mark.parametrize(
    "model",
    [
        ml.MinimaxClassifier(),
        LogisticRegression(),
        make_pipeline(StandardScaler(), ml.NPThresholdClassifier()),
        GridSearchCV(LogisticRegression(), {}),
    ],
)
def test_an_unfitted_model_says_so(model):
    with pytest.raises(NotFittedError):
        ml.audit(model, X, Y)
