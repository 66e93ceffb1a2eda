"""Lesson 15: its prose against its explorers, and its exercises answered another way."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import minimaxlab as ml
from minimaxlab.course.l15_several_caps.models import squares
from minimaxlab.exercises import exercise


def test_the_least_equal_caps():
    explorer = ml.explore.two_caps()
    assert "could be met: (0.2, 0.2, none)" in explorer.set(first=0.15, second=0.15).summary
    assert "(0.200, 0.200, 1.000)" in explorer.set(first=0.2, second=0.2).summary
    assert ml.explore.two_caps(ml.datasets.abalone_problem()).error is None


def test_the_oracle_and_the_worked_rank():
    oracle = ml.solve_capped(ml.DiscreteProblem(squares(60)[1]), [0.1, 0.15, None])
    assert oracle.risk == pytest.approx(0.103, abs=0.001)
    assert ml.order_statistics.threshold_rank(100, 0.2, 0.025) == 89


def test_the_yardstick_is_the_oracle_at_the_levels_that_the_ranks_spend():
    ranks, spent = ml.order_statistics, []
    for cap in (0.1, 0.15):
        m = ranks.held_out_size(1000, cap, 0.025)
        spent.append(float(ranks.mean_type1(m, ranks.threshold_rank(m, cap, 0.025))))
    risk = ml.solve_capped(ml.DiscreteProblem(squares(60)[1]), [*spent, None]).risk
    assert [*spent, risk] == pytest.approx([0.079, 0.124, 0.159], abs=0.0005)


def test_one_refused_pair_of_caps_can_be_met_and_the_other_cannot():
    truth, explorer = ml.DiscreteProblem(squares(60)[1]), ml.explore.two_step_regions()
    assert ml.solve_capped(truth, [0.05, 0.1, None]).risk < 0.5
    least = ml.solve_minimax(ml.DiscreteProblem(truth.likelihoods[:2])).risk
    assert least == pytest.approx(0.067, abs=0.0005)
    assert "would support" in explorer.set(first=0.05, second=0.1).summary


def test_more_rows_spend_the_caps_and_tight_caps_are_refused():
    explorer = ml.explore.two_step_regions()
    few, many = (
        np.array(re.findall(r"0\.\d+", explorer.set(n=n).summary), float) for n in (1000, 10_000)
    )
    assert_allclose(many[:2], [0.095, 0.14], atol=0.0101)
    assert many[2] < few[2]
    assert "would support" in explorer.set(first=0.05, second=0.05).summary


def test_answers_written_another_way():
    table = exercise("capped_program")
    for likelihoods, caps in table.cases():
        risk = ml.solve_capped(ml.DiscreteProblem(likelihoods), [*caps, None]).risk
        assert table.solve(likelihoods, caps) == pytest.approx(risk)

    def row_by_row(scores, offset, thresholds):
        firsts = [int(b > a + offset) for a, b, _ in scores]
        return [
            2 if row[2] > row[k] + thresholds[k] else k
            for row, k in zip(scores, firsts, strict=True)
        ]

    assert exercise("two_step_labels").check(row_by_row).passed
    assert exercise("price_of_tighter_caps").check([0.5, 0.6]).passed
    assert exercise("rows_for_four_caps").check(86).passed
