"""Classifiers that release 0.1.0 pickled load, predict the same, and can be fitted again."""

import gzip
import pickle

import pytest
from numpy.testing import assert_allclose, assert_array_equal

import minimaxlab as ml
from tests.format_1.make_classifiers import FILE, classifiers, clinic, said

(X, Y), (X_NEW, Y_NEW) = clinic(400, seed=0), clinic(200, seed=1)
NEW_METHOD = {"default", "Bayes", "scorer", "threshold", "Pipeline", "search"}  # for a new fit


@pytest.fixture(scope="module")
def stored():
    assert FILE.exists(), "There are no pickles for this scikit-learn: see make_classifiers.py."
    return pickle.loads(gzip.decompress(FILE.read_bytes()))


@pytest.mark.parametrize("name", classifiers())
def test_a_pickled_classifier_predicts_the_same(stored, name):
    (content, then), (fresh, columns) = stored[name], classifiers()[name]
    model = pickle.loads(content)
    now = said(model, X_NEW[columns])
    assert set(then["predict"]) == {"healthy", "sick"}
    assert_array_equal(now["predict"], then["predict"])
    for method in then.keys() - {"predict"}:
        assert_allclose(now[method], then[method], atol=1e-6)
    if hasattr(model, "risk_"):
        assert "No risk was measured on held-out rows" in model.summary()

    fresh.set_params(**{key: 0 for key in fresh.get_params() if key.endswith("random_state")})
    refitted, new = (m.fit(X[columns], Y).predict(X_NEW[columns]) for m in (model, fresh))
    assert_array_equal(refitted, new)
    if name in NEW_METHOD:  # then it must be no worse
        risks = [ml.conditional_risks(Y_NEW, labels).mean() for labels in (new, then["predict"])]
        assert risks[0] <= risks[1] + 0.03
    else:
        assert (refitted == then["predict"]).mean() > 0.98
