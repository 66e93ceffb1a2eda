"""Lesson 05: answers written another way, and its explorers against values worked by hand."""

import numpy as np
import pytest

import minimaxlab as ml
from minimaxlab.exercises import exercise

GAME = ml.DiscreteProblem([[0.8, 0.2], [0.4, 0.6]])


def rough_bisection(point, lower, upper):
    low, high = -100, 100
    while high - low > 1e-6:
        shift = (low + high) / 2
        prior = [min(max(z - shift, a), b) for z, a, b in zip(point, lower, upper, strict=True)]
        if sum(prior) >= 1:
            low = shift
        else:
            high = shift
    return prior


def test_projection_by_bisection():
    assert exercise("project").check(rough_bisection).passed


@pytest.mark.parametrize("extra", [0, 1])
def test_algorithm_1_from_scratch_with_the_other_tie_break(extra):
    def from_scratch(likelihoods, loss, lower, upper, start, n_iter):
        prior, best = rough_bisection(start, lower, upper), (-1, None)
        for n in range(1, n_iter + 1 + extra):
            g = np.zeros(len(loss))
            for column in likelihoods.T:
                costs = (prior * column) @ loss
                g += column * loss[:, np.flatnonzero(costs <= costs.min() + 1e-6)[-1]]
            best = max(best, (g @ prior, prior))
            prior = rough_bisection(prior + g / n / max(1, np.linalg.norm(g)), lower, upper)
        return best[1]

    assert exercise("algorithm_1").check(from_scratch).passed


def test_the_packages_algorithm_1_is_right_but_not_allowed(monkeypatch):
    def by_the_package(likelihoods, loss, lower, upper, start, n_iter):
        problem, box = ml.DiscreteProblem(likelihoods, loss), ml.Box(lower, upper)
        return ml.projected_subgradient(problem, box, start=start, n_iter=n_iter).prior

    assert not exercise("algorithm_1").check(by_the_package).passed
    monkeypatch.setattr(exercise("algorithm_1"), "forbids", ())
    assert exercise("algorithm_1").check(by_the_package).passed


def test_the_pencil_and_paper_answers():
    assert exercise("one_step_by_hand").answer == pytest.approx([0.7 - 0.25, 0.8 - 0.25])
    worst = np.interp(np.linspace(0.2, 0.8), [0, 1], [0.4, 0.3]).max()
    assert exercise("certified_gap").answer == pytest.approx(worst - 0.32)


def test_the_nearest_prior_on_the_whole_simplex():
    explorer = ml.explore.nearest_prior(ml.Box.simplex(3), ["$a$", "<b>", "c_1"])
    assert "A shift of 0.35 projects z to (0.00, 0.15, 0.85)" in explorer.summary
    assert "rescale gives (0.10, 0.40, 0.50)" in explorer.set(z1=0.2, z2=0.8, z3=1).summary
    assert "divides by zero" in explorer.set(z1=0, z2=0, z3=0).summary


def test_the_iterates_on_a_blind_problem_with_a_large_loss():
    blind = ml.DiscreteProblem(np.ones((3, 1)), 100 * (1 - np.eye(3)))  # V = 100 (1 - max(prior))
    explorer = ml.explore.play_the_iterates(blind).set(n=2, first=1, second=0)
    # g = (0, 100, 100), so z = (1, 0.707, 0.707), and the shift is 0.471.
    assert "(0.53, 0.24, 0.24), and V = 47.1405" in explorer.summary
    assert "V(π*) = 66.6667" in explorer.summary
    explorer.set(n=1, first=0, second=0, cap=0.2)
    assert "(0.40, 0.40, 0.20), and V = 60.0000" in explorer.summary


def test_only_the_printed_bound_fails_for_a_large_loss():
    explorer = ml.explore.bound_against_error().set(factor=100)
    error, printed = 100 * (1 / 3 - 1 / 11), (2 + 1) / 2
    assert f"is {error:.2f}; printed bound {printed:.2f}, corrected 150.00" in explorer.summary
    assert "fails at 5 of these 300 steps, and the corrected one at 0" in explorer.summary


def test_the_bound_on_three_classes():
    explorer = ml.explore.bound_against_error(ml.DiscreteProblem(np.ones((3, 1))), [1, 0, 0])
    assert f"is 0.67; printed bound 1.50, corrected {1.5 * 2**0.5:.2f}" in explorer.summary


def test_two_classes_do_not_fit_the_triangle():
    with pytest.raises(ValueError, match="3 classes"):
        ml.explore.play_the_iterates(GAME)
    with pytest.raises(ValueError, match="3 classes"):
        ml.explore.nearest_prior(ml.Box.simplex(2))
