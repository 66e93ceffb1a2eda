"""Lesson 04: answers against a linear program or a grid, and its pictures on other problems."""

import numpy as np
import pytest
from scipy.optimize import linprog

import minimaxlab as ml
from minimaxlab.datasets import abalone_problem
from minimaxlab.exercises import exercise

GAME = [[0.8, 0.2], [0.4, 0.6]]
NAMES = ["$a$", "<b>", "c_1"]


def worst_prior_by_linprog(risks, lower, upper):
    ones = np.ones((1, len(risks)))
    return linprog(-np.array(risks), A_eq=ones, b_eq=[1], bounds=np.c_[lower, upper]).x


def test_worst_prior_by_a_program_and_by_draining_the_safest_classes():
    def by_draining(risks, lower, upper):
        prior = list(upper)
        for k in sorted(range(len(risks)), key=lambda k: (risks[k], -k)):
            prior[k] = max(lower[k], prior[k] - (sum(prior) - 1))
        return prior

    assert exercise("worst_prior").check(worst_prior_by_linprog).passed
    assert exercise("worst_prior").check(by_draining).passed


def test_worst_risk_by_hand():
    risks = [0.1, 0.4, 0.8]
    prior = worst_prior_by_linprog(risks, [0.5, 0.1, 0.05], [0.9, 0.3, 0.15])
    assert exercise("worst_risk_by_hand").answer == pytest.approx(prior @ risks)


def test_beta_box_with_lists_and_by_the_package():
    def with_lists(training, minimax, beta):
        radius = beta * max(abs(p - q) for p, q in zip(training, minimax, strict=True))
        return [[max(p - radius, 0) for p in training], [min(p + radius, 1) for p in training]]

    def by_the_package(*arguments):
        box = ml.Box.from_beta(*arguments)
        return box.lower, box.upper

    assert exercise("beta_box").check(with_lists).passed
    assert exercise("beta_box").check(by_the_package).passed


def test_the_line_on_the_small_game_with_a_large_loss():
    problem = ml.DiscreteProblem(GAME, [[0, 100], [100, 0]])
    explorer = ml.explore.box_on_the_line(problem, "$ill$").set(bounds=(0.1, 0.5), training=0.2)
    # Bayes flags nobody, with risks (0, 100); the box rule follows the scan, with (20, 40).
    assert "prior: Bayes 20.000, box 24.000, minimax 33.333" in explorer.summary
    assert "box: Bayes 50.000, box 30.000, minimax 33.333" in explorer.summary
    assert explorer.figure.axes[0].get_xlabel() == "share of $ill$"


def test_the_triangle_on_a_blind_problem():
    blind = ml.DiscreteProblem(np.ones((3, 1)))  # V = 1 - max(prior)
    explorer = ml.explore.box_on_the_triangle(blind, NAMES)
    explorer.set(first=(0, 1), second=(0, 1), third=(0, 0.2))
    assert "(0.40, 0.40, 0.20): $a$ free, <b> free, c_1 at its cap" in explorer.summary
    assert "V(π*) = 0.600, against 0.667" in explorer.summary
    assert "risks are (0.50, 0.50, 1.00)" in explorer.summary


def test_an_empty_box_is_explained():
    explorer = ml.explore.box_on_the_triangle().set(first=(0.6, 0.7), second=(0.4, 0.6))
    assert explorer.error is None
    assert "lower bounds sum to 1.05" in explorer.summary


def test_the_price_of_robustness_on_the_small_game():
    picture = ml.figures.price_of_robustness(ml.DiscreteProblem(GAME), [0.9, 0.1])
    # At beta = 0.5 the sick are capped at 0.383, and the box rule follows the scan.
    assert "Bayes (0.38, 0.10, 1.00), Box (0.28, 0.22, 0.20)" in picture.summary


def test_the_wrong_number_of_classes_is_refused():
    with pytest.raises(ValueError, match="2 classes"):
        ml.explore.box_on_the_line(abalone_problem())
    with pytest.raises(ValueError, match="3 classes"):
        ml.explore.box_on_the_triangle(ml.DiscreteProblem(GAME))
