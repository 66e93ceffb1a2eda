"""Lesson 14: its prose against its explorers, and its exercises answered another way."""

import re

import numpy as np
import pytest
from matplotlib.axes import Axes
from scipy.stats import beta

import minimaxlab as ml
from minimaxlab.course.l14_how_sure_is_the_table.made_up import true_and_counted
from minimaxlab.exercises import exercise


def numbers(explorer, **setting):
    return [float(x) for x in re.findall(r"\d\.\d+", explorer.set(**setting).summary)]


def test_rows_for_each_profile_set_the_distance():
    explorer = ml.explore.table_and_truth()
    distance, radius, promised, true, bound = numbers(explorer)
    assert promised < true < bound
    assert radius == pytest.approx(2 * distance, rel=0.2)
    assert numbers(explorer, n_profiles=80, n_sick=400)[0] == pytest.approx(distance, abs=0.03)
    _, _, promised, true, _ = numbers(explorer, n_profiles=320, n_sick=25)
    assert promised < 0.1 < 0.5 < true


def test_enough_doubt_leaves_a_coin():
    assert (
        "worst risk is 0.500" in ml.explore.moving_likelihoods().set(first=0.2, second=0.2).summary
    )
    assert ml.explore.moving_likelihoods(ml.datasets.clinic_problem(), ["a", "b"]).error is None


def test_the_bars_show_the_classes_alike(monkeypatch):
    explorer, heights, bar = ml.explore.moving_likelihoods(), [], Axes.bar
    monkeypatch.setattr(Axes, "bar", lambda *a, **k: heights.append(a[2]) or bar(*a, **k))
    explorer.set(first=0.2, second=0.2)
    assert np.array(heights[-3:-1]) == pytest.approx(np.array([[0.6, 0.4]] * 2))


@pytest.mark.parametrize("seed", range(5))
def test_a_small_radius_is_a_handicap_and_equal_ones_gain_nothing(seed):
    _, table = true_and_counted(120, 200, seed)
    radii = ml.table_radii([3000, 200], 120) / 4
    handicapped = ml.DiscreteProblem(table.likelihoods, table.loss + radii[:, None])
    robust, even = (ml.solve_robust_minimax(table, each) for each in (radii, radii.mean()))
    assert robust.risk == pytest.approx(ml.solve_minimax(handicapped).risk)
    assert table.conditional_risks(even.rule) == pytest.approx([ml.solve_minimax(table).risk] * 2)


def test_four_times_the_rows_halve_the_margin():
    explorer = ml.explore.thousand_reports()
    margins = [numbers(explorer, n=n)[1] - 0.3 for n in (100, 400)]
    assert margins == pytest.approx([0.09, 0.045], abs=0.006)


def test_the_worked_limits():
    upper = ml.order_statistics.binomial_limits([60, 2], np.array([200, 10]), 0.05)[1]
    assert upper.round(2).tolist() == [0.36, 0.51]


def test_answers_written_another_way():
    def by_formula(shares, costs, radius):
        return min(shares @ np.maximum(costs, s) + radius * (costs.max() - s) for s in costs)

    def by_beta(errors, sizes, delta):
        return max(beta.ppf(1 - delta, errors + 1, sizes - errors))

    assert exercise("worst_in_ball").check(by_formula).passed
    assert exercise("held_out_bound").check(by_beta).passed
    assert exercise("distance_between_tables").check(0.15).passed
    rows = exercise("rows_for_a_radius").answer
    enough, short = ml.table_radii([rows, rows - 1], 50)
    assert enough <= 0.05 < short
