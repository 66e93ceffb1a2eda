import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import minimaxlab as ml
from tests.games import random_box, worst_risk_by_program


def assert_inside(box, priors):
    assert_allclose(np.sum(priors, axis=-1), 1, atol=1e-9)
    assert (priors >= box.lower - 1e-12).all()
    assert (priors <= box.upper + 1e-12).all()


def test_projection_reference_value():
    assert_allclose(ml.Box.simplex(3).project([0.1, 0.5, 1.2]), [0, 0.15, 0.85], atol=1e-12)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.floats(-100, 100), min_size=2, max_size=8), st.integers(0, 10**6))
def test_no_prior_of_the_box_lies_beyond_the_projection(point, seed):
    box = random_box(np.random.default_rng(seed), len(point))
    nearest = box.project(point)
    assert_inside(box, nearest)
    away = point - nearest
    assert worst_risk_by_program(away, box) <= away @ nearest + 1e-7


def test_worst_prior_agrees_with_a_linear_program():
    rng = np.random.default_rng(0)
    for n_classes in rng.integers(2, 7, 200):
        box, risks = random_box(rng, n_classes), rng.integers(0, 4, n_classes) / 3
        assert_inside(box, box.worst_prior(risks))
        assert box.worst_risk(risks) == pytest.approx(worst_risk_by_program(risks, box))


@pytest.mark.parametrize(
    ("lower", "upper"),
    [
        ([0, 0, 0], [1, 1, 1]),
        ([0.1, 0, 0.2, 0], [0.3, 0.5, 0.9, 0.05]),
        ([0, 0, 0], [0.4, 0.4, 0.5]),
        ([0, 0, 0], [0.7, 0.7, 0.6]),
    ],
)
def test_samples_match_plain_rejection_sampling(lower, upper):
    box = ml.Box(lower, upper)
    plain = np.random.default_rng(0).dirichlet(np.ones(len(lower)), 400_000)
    plain = plain[((plain >= lower) & (plain <= upper)).all(axis=1)]
    ours = box.sample(20_000, 1)
    assert_inside(box, ours)
    for direction in [*np.eye(len(lower)), np.arange(len(lower))]:
        assert stats.ks_2samp(ours @ direction, plain @ direction).pvalue > 0.001


def test_a_tiny_corner_of_twenty_classes_has_the_beta_marginal():
    lower = np.full(20, 0.05 - 1e-6)
    priors = ml.Box(lower, lower + 1e-3).sample(5000, 0)
    for k in (0, 19):
        assert stats.kstest((priors[:, k] - lower[k]) / 20e-6, stats.beta(1, 19).cdf).pvalue > 0.001


def test_samples_stay_in_thin_pinned_and_tiny_boxes():
    rng = np.random.default_rng(0)
    boxes = [ml.Box.around(np.full(20, 0.05), 1e-5), *(random_box(rng, k) for k in [2, 3, 20] * 40)]
    for box in boxes:
        assert_inside(box, box.sample(50, 0))
    assert boxes[0].sample(2000, 0).std(axis=0) == pytest.approx(1e-5 / 3**0.5, rel=0.1)


def test_the_beta_box_of_the_paper():
    box = ml.Box.from_beta([0.85, 0.15], [0.51, 0.49], 0.5)
    assert_allclose([box.lower, box.upper], [[0.68, 0], [1, 0.32]])
    assert box.contains([0.7, 0.3])
    assert not box.contains([0.6, 0.4])
    assert_allclose(box.corners(), [[0.68, 0.32], [1, 0]])


@pytest.mark.parametrize(
    ("lower", "upper", "message"),
    [
        ([0.6, 0.6], [1, 1], "lower bounds sum to 1.2"),
        ([0, 0], [0.3, 0.3], "upper bounds sum to 0.6"),
        ([0, 0.5], [1, 0.4], r"lower\[1\] = 0.5 is above"),
        ([0, 0], [100, 32], r"upper\[0\] is 100.*percent"),
        ([0, 0], [1, 1, 1], "one per class"),
    ],
)
def test_a_bad_box_names_its_cause(lower, upper, message):
    with pytest.raises(ValueError, match=message):
        ml.Box(lower, upper)
