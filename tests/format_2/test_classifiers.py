"""What release 0.2.0 pickled loads, says what it said, and can be fitted and pickled again."""

import gzip
import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import minimaxlab as ml
from minimaxlab.classifiers import base
from tests.format_1 import make_classifiers as format_1
from tests.format_2.make_classifiers import FILE, classifiers, rows, said, seeded


def read(file):
    assert file.exists(), "There are no pickles for this scikit-learn: see make_classifiers.py."
    return pickle.loads(gzip.decompress(file.read_bytes()))


@pytest.fixture(scope="module")
def stored():
    return read(FILE)


@pytest.mark.parametrize("name", [*classifiers(), "adapted"])
def test_a_pickle_says_what_it_said_also_when_saved_again(stored, name):
    content, kind, then = stored["fitted"][name]
    model = pickle.loads(content)
    for each in (model, pickle.loads(pickle.dumps(model))):
        now = said(each, rows(kind, 1)[0])
        assert now.keys() == then.keys()
        for key in then:
            if key == "summary" and hasattr(model, "rule_"):  # it has gained an opening
                assert set(then[key].split("\n")[1:]) < set(now[key].split("\n"))
            elif key == "prior":  # and its box has narrowed
                assert_allclose(now[key][0], then[key][0], atol=0.02)
                assert np.sum(now[key][2] - now[key][1]) < np.sum(then[key][2] - then[key][1])
            elif key in ("labels", "summary", "profiles", "adapted"):
                assert_array_equal(now[key], then[key])
            else:
                assert_allclose(now[key], then[key], atol=1e-5)


@pytest.mark.parametrize("name", classifiers())
def test_an_old_estimator_fits_as_a_new_one_does(stored, name):
    new, kind = classifiers()[name]
    old = pickle.loads(stored["fitted"][name][0]), pickle.loads(stored["unfitted"])[name]
    first, *others = (seeded(each).fit(*rows(kind, 0)) for each in (new, *old))
    method = "predict" if hasattr(first, "predict") else "transform"
    expected = getattr(first, method)(rows(kind, 1)[0])
    for other in others:
        assert_array_equal(getattr(other, method)(rows(kind, 1)[0]), expected)


def test_an_old_default_scorer_still_gives_probabilities(stored):
    X, y = rows("bent", 1)
    scorer = pickle.loads(stored["fitted"]["threshold"][0]).estimator_
    assert_allclose(scorer.predict_proba(X).sum(axis=1), 1)
    assert (scorer.predict(X) == y).mean() > 0.7


@pytest.mark.parametrize("name", format_1.classifiers())
def test_a_pickle_of_format_1_that_was_saved_again_in_format_2(stored, name):
    X = format_1.clinic(200, seed=1)[0][format_1.classifiers()[name][1]]
    then = read(format_1.FILE)[name][1]["predict"]
    assert_array_equal(pickle.loads(stored["saved again"][name]).predict(X), then)


def test_results_load_as_the_classes_that_ml_exports(stored):
    for name, (content, words) in stored["results"].items():
        result = pickle.loads(content)
        assert repr(result) == words
        home = ml.experiments if name == "sweep" else ml
        assert type(result) is getattr(home, type(result).__name__)
    assert pickle.loads(stored["results"]["sweep"][0]).at([0.5]).risk.shape == (2, 1)


def test_a_pickle_loads_where_nothing_was_imported_first(stored):
    script = "import pickle, sys; print(pickle.loads(sys.stdin.buffer.read()).summary())"
    content, _, then = stored["fitted"]["several caps"]
    printed = subprocess.check_output([sys.executable, "-c", script], input=content)
    assert printed.decode().strip() == then["summary"]


def test_a_pickle_from_a_later_release_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(base, "FORMAT", 99)
        content = pickle.dumps(ml.MinimaxClassifier())
    with pytest.raises(ValueError, match="format 99.*later release"):
        pickle.loads(content)
