"""Radii and held-out bounds keep their word, where the naive versions do not."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binom

import minimaxlab as ml
from minimaxlab.minimax.confidence import bounded_limit, risk_bound


def test_the_radii_of_framinghams_sick():
    assert_allclose(
        [ml.table_radii([3101, 557], T)[1] for T in (20, 120)], [0.13, 0.28], atol=0.005
    )


@pytest.mark.parametrize("T", [2, 10, 100])
def test_the_radii_hold_and_one_that_ignores_the_profiles_does_not(T):
    sizes, rng = np.array([400, 50]), np.random.default_rng(0)
    tables = rng.multinomial(sizes, np.full(T, 1 / T), (2000, 2)) / sizes[:, None]
    distances = np.abs(tables - 1 / T).sum(axis=2) / 2
    assert (distances > ml.table_radii(sizes, T)).any(axis=1).mean() <= 0.05
    assert ((distances > ml.table_radii(sizes, 1)).any(axis=1).mean() > 0.9) == (T == 100)


def test_the_robust_risk_bounds_the_true_one_and_the_plain_risk_does_not():
    rng, sizes = np.random.default_rng(0), [300, 100]
    truth = ml.DiscreteProblem(rng.dirichlet(np.full(12, 3), 2), [[0, 1], [2, 0]])
    broken = []
    for _ in range(60):
        counts = rng.multinomial(sizes, truth.likelihoods)
        table = ml.DiscreteProblem.from_counts(counts, truth.loss)
        both = ml.solve_robust_minimax(table, ml.table_radii(sizes, 12)), ml.solve_minimax(table)
        broken.append(
            [truth.conditional_risks(each.rule).max() > each.risk + 1e-9 for each in both]
        )
    robust, plain = np.mean(broken, axis=0)
    assert robust <= 0.05 < 0.8 < plain


@pytest.mark.parametrize("box", [None, {0: (0.2, 0.5), 1: (0.1, 0.5)}])
@pytest.mark.parametrize("loss", [1 - np.eye(3), [[0, 1, 4], [1, 0, 1], [3, 1, 0.5]]])
def test_the_held_out_bound_holds_and_the_measured_risk_does_not(box, loss):
    chances = np.array([[0.7, 0.2, 0.1], [0.1, 0.8, 0.1], [0.05, 0.05, 0.9]])
    rng, y, runs = np.random.default_rng(0), np.repeat([0, 1, 2], [40, 200, 100]), []
    cells = np.divmod(np.arange(9), 3)
    truth = ml.worst_case_risk(*cells, loss=loss, box=box, sample_weight=chances.ravel())
    for _ in range(300):
        said = (rng.random((len(y), 1)) > chances.cumsum(axis=1)[y]).sum(axis=1)
        bound = ml.worst_case_bound(y, said, loss=loss, box=box, delta=0.1)
        runs.append([bound, ml.worst_case_risk(y, said, loss=loss, box=box)])
    bound_fails, measure_fails = (np.array(runs) < truth).mean(axis=0)
    assert bound_fails <= 0.1 < measure_fails / 2
    assert np.mean(runs, axis=0)[0] < 1.9 * truth


@pytest.mark.parametrize("risk", [0.02, 0.3, 0.5, 0.9])
def test_the_exact_chance_of_failing_is_just_under_delta(risk):
    n, errors, loss = 400, np.arange(401), 1 - np.eye(2)
    tables = [np.array([[10**6, 0], [e, n - e]]) for e in errors]
    bounds = np.array([risk_bound(table, loss, ml.Box.simplex(2), 0.1) for table in tables])
    assert 0.035 < binom.pmf(errors, n, risk) @ (bounds < risk) <= 0.1
    looser = np.array([bounded_limit(e / n, n, 0.1) for e in errors])
    assert (bounds <= looser + 1e-9).all()
    assert (looser <= errors / n + np.sqrt(np.log(10) / (2 * n))).all()


def test_a_box_shares_delta_out():
    y, said = np.repeat([0, 1], 100), np.repeat([0, 1, 0], [80, 100, 20])
    alone, shared = (ml.order_statistics.binomial_limits(20, 100, d)[1] for d in (0.05, 0.025))
    assert ml.worst_case_bound(y, said) == pytest.approx(alone)
    assert ml.worst_case_bound(y, said, box={1: (0.3, 0.6)}) == pytest.approx(shared)


def test_an_absent_class_counts_at_its_worst():
    assert ml.worst_case_bound([0] * 50, [0] * 50, labels=[0, 1], loss=[[0, 1], [7, 0]]) == 7
    with pytest.raises(ValueError, match="delta must be"):
        ml.worst_case_bound([0, 1], [0, 1], delta=5)
