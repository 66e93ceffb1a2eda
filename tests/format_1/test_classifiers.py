"""Classifiers that release 0.1.0 pickled load, predict the same, and can be fitted again."""

import gzip
import pickle

import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

from tests.format_1.make_classifiers import FILE, classifiers, clinic, said

(X, Y), (X_NEW, _) = clinic(400, seed=0), clinic(200, seed=1)


@pytest.fixture(scope="module")
def stored():
    assert FILE.exists(), "There are no pickles for this scikit-learn: see make_classifiers.py."
    return pickle.loads(gzip.decompress(FILE.read_bytes()))


@pytest.mark.parametrize("name", classifiers())
def test_a_pickled_classifier_predicts_the_same(stored, name):
    (content, then), columns = stored[name], classifiers()[name][1]
    model = pickle.loads(content)
    now = said(model, X_NEW[columns])
    assert set(then["predict"]) == {"healthy", "sick"}
    assert_array_equal(now["predict"], then["predict"])
    for method in then.keys() - {"predict"}:
        assert_allclose(now[method], then[method], atol=1e-6)
    refitted = clone(model).fit(X[columns], Y)
    assert (refitted.predict(X_NEW[columns]) == then["predict"]).mean() > 0.98
