"""Lesson 00: the game's score, and its exercises, against sums worked another way."""

from itertools import product

import numpy as np
import pytest

import minimaxlab as ml
from minimaxlab.exercises import exercise
from tests.games import SMALL


def test_the_coin_rule_by_simulation():
    rng = np.random.default_rng(0)
    is_called_sick = (rng.random((400_000, 2)) < [0.2, 0.6]) & (rng.random((400_000, 2)) < 0.5)
    errors = (is_called_sick != [False, True]).mean(axis=0)
    assert exercise("coin_on_a_shadow").check(errors).passed


def test_worst_error_by_trying_many_priors():
    def by_search(on_clear, on_shadow):
        rule = [[1 - on_clear, on_clear], [1 - on_shadow, on_shadow]]
        return max(ml.DiscreteProblem(SMALL).risk(rule, [1 - s, s]) for s in np.linspace(0, 1, 9))

    assert exercise("worst_error").check(by_search).passed


@pytest.mark.parametrize(
    ("on_clear", "on_shadow", "said"),
    [
        (0, 1, "only sick cases.\nYour gap to minimax: 0.0667. Get"),
        (0.75, 1, "0.8 on healthy and 0.1 on sick.\nNature sends you only healthy"),
        (0.5, 0.5, "shrugs"),
        (0.17, 1, "You win!"),
        (1 / 6, 1, "gap to minimax: 0. You win!"),
    ],
)
def test_the_score(on_clear, on_shadow, said):
    assert said in ml.explore.play_nature().set(on_1=on_clear, on_2=on_shadow).summary


def test_no_rule_without_chance_wins():
    game = ml.explore.play_nature()
    for on_clear, on_shadow in product([0, 1], repeat=2):
        assert "win" not in game.set(on_1=on_clear, on_2=on_shadow).summary


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_another_game_can_be_won_with_the_sliders(scale):
    loss = scale * np.array([[0, 1], [3, 0]])
    problem = ml.DiscreteProblem.from_counts([[9, 5, 1], [2, 3, 7]], loss)
    game = ml.explore.play_nature(problem, ["$a_<1>$", "_b $^$"])
    assert "only _b $^$ cases" in game.summary
    assert "win" not in game.summary
    chances = ml.solve_minimax(problem).rule[:, 1].round(2)
    assert "You win!" in game.set(**dict(zip(game.controls, chances, strict=True))).summary


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"problem": ml.DiscreteProblem(np.eye(3))}, "needs 2 classes"),
        ({"problem": ml.DiscreteProblem.from_counts(np.ones((2, 7)))}, "at most 6"),
        ({"profiles": ["one"]}, "needs 2 names"),
    ],
)
def test_a_game_that_cannot_be_drawn(arguments, message):
    with pytest.raises(ValueError, match=message):
        ml.explore.play_nature(**arguments)
