"""Lesson 03: answers written another way, and explorers against games solved by hand."""

from itertools import pairwise

import numpy as np
import pytest

import minimaxlab as ml
from minimaxlab.course.kit.shapes.triangle import to_plane
from minimaxlab.datasets import abalone_problem, clinic_problem
from minimaxlab.exercises import exercise

GAME = [[0.8, 0.2], [0.4, 0.6]]


def test_the_gap_from_the_definitions():
    def by_hand(problem, rule, prior):
        worst = max(problem.risk(rule, corner) for corner in np.eye(len(prior)))
        return worst - sum(min(costs) for costs in problem.decision_costs(prior))

    assert exercise("certificate_gap").check(by_hand).passed


def test_the_coin_for_dear_misses():
    assert exercise("coin_for_dear_misses").answer == pytest.approx([7 / 12, 1 / 3])
    assert exercise("coin_for_dear_misses").check([0.58, 0.33]).passed


def test_the_crossing_by_a_search_along_each_side():
    def by_search(corners):
        return min(np.linspace(a, b, 10_001).max(axis=1).min() for a, b in pairwise(corners))

    assert exercise("diagonal_crossing").check(by_search).passed


def test_the_gap_closes_only_with_the_right_coin_and_the_right_prior():
    explorer = ml.explore.risk_set_gap()
    assert "between 0.23 and 0.25" in explorer.set(flagged=2, share=0.4).summary
    assert "between 0.22 and 0.23" in explorer.set(flagged=1.9, share=0.6).summary
    assert "minimax, with a worst risk of 0.23" in explorer.set(share=0.4).summary


def test_the_risk_set_of_another_game_with_its_labels_as_typed():
    problem = ml.DiscreteProblem(GAME, [[0, 1000], [3000, 0]])
    explorer = ml.explore.risk_set_gap(problem, ["$a$", "_b $^$"]).set(flagged=1.5, share=0.4)
    assert "minimax, with a worst risk of 600" in explorer.summary
    assert "_b $^$" in explorer.figure.axes[0].get_ylabel()


def test_a_drag_on_the_triangle_lands_on_its_prior():
    problem = ml.DiscreteProblem([[0.8, 0.2, 0], [0.4, 0.6, 0], [0, 0, 1]], 50 * (1 - np.eye(3)))
    explorer = ml.explore.prior_triangle(problem, ["$a$", "_b $^$", 3])
    (drag,) = explorer._drag.values()
    explorer.set(**drag(*to_plane([0.2, 0.3, 0.5])))
    assert "(0.20, 0.30, 0.50), the Bayes rule has risks (10, 20, 0)" in explorer.summary
    assert "between 8 and 20" in explorer.summary


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(ValueError, match="3 classes"):
        ml.explore.prior_triangle(clinic_problem())
    with pytest.raises(ValueError, match="2 classes"):
        ml.explore.risk_set_gap(abalone_problem())
    with pytest.raises(ValueError, match="cost more"):
        ml.explore.risk_set_gap(ml.DiscreteProblem(GAME, [[1, 0], [0, 1]]))


def test_the_linear_programs_answer_by_walking_the_edge():
    def by_walking(likelihoods, loss):
        rules = ml.threshold_rules(problem := ml.DiscreteProblem(likelihoods, loss))
        excess = [np.subtract(*problem.conditional_risks(rule)) for rule in rules]
        return [np.interp(0, excess, flagged) for flagged in np.array(rules)[:, :, 1].T]

    assert exercise("minimax_program").check(by_walking).passed


def test_the_separating_line_is_the_least_favorable_prior():
    summary = ml.figures.separating_line(ml.datasets.clinic_problem(), ["$a", "<b"]).summary
    assert all(part in summary for part in ("ends at 0.23,", "w = (0.60, 0.40)", "ends at 0.25."))
