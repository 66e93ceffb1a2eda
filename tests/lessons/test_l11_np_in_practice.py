"""Lesson 11: its exercises, explorers and numbers, each against another way of working."""

from itertools import count
from math import comb

import numpy as np
import pytest
from scipy.stats import beta

import minimaxlab as ml
from minimaxlab.exercises import exercise


def tail(m, k, alpha):
    return sum(comb(m, j) * (1 - alpha) ** j * alpha ** (m - j) for j in range(k, m + 1))


def rank_by_sums(m, alpha, delta):
    return next(k for k in range(m, 0, -1) if tail(m, k - 1, alpha) > delta)


def test_safe_rank_by_sums():
    assert exercise("safe_rank").check(rank_by_sums).passed


def test_threshold_labels_by_counting():
    def by_counting(held_out, k, scores):
        return [1 if sum(held < score for held in held_out) >= k else -1 for score in scores]

    assert exercise("threshold_labels").check(by_counting).passed


@pytest.mark.parametrize(
    ("rule", "diagnosis"),
    [
        (lambda held, k, scores: [1 if s >= sorted(held)[k - 1] else -1 for s in scores], ">="),
        (lambda held, k, scores: [1 if s > sorted(held)[k] else -1 for s in scores], "too high"),
    ],
)
def test_slips_written_with_lists_are_diagnosed(rule, diagnosis):
    assert diagnosis in exercise("threshold_labels").check(rule).message


def test_number_answers():
    assert exercise("fewest_held_out").answer == next(m for m in count(1) if 0.99**m <= 0.05)
    assert f"= {tail(99, 90, 0.1):.2f}" in ml.exercises.question("mean_type1_of_a_rank").explanation


@pytest.mark.parametrize(("m", "mean"), [(77, "0.051"), (379, "0.076"), (1000, "0.085")])
def test_the_planner_on_other_sizes(m, mean):
    summary, k = ml.explore.sample_size_planner(m).summary, rank_by_sums(m, 0.1, 0.05)
    assert f"k = {k} of" in summary
    assert f"violation is {tail(m, k, 0.1):.3f}" in summary
    assert f"error is {mean}" in summary


def test_the_planner_gives_the_rows_from_which_a_stump_can_have_all_the_weight():
    def weight(m):
        X, y = np.repeat([[0], [1]], m, axis=0), np.repeat([0, 1], m)
        bases = [lambda X: -1, *[lambda X: X[:, 0] > 0] * 9]
        return 1 - ml.NPVoteClassifier(bases, alpha=0.1, randomized=True).fit(X, y).weights_[0]

    assert "50 for a drawn vote" in ml.explore.sample_size_planner().summary
    assert weight(49) < weight(50) == 1


def test_the_planner_explains_too_few_rows():
    assert "at least 29" in ml.explore.sample_size_planner(28).summary


def test_bands_of_other_scorers():
    protected = np.arange(100)
    shifts = {"$weak_$": 10.5, "strong": 70.5, "twin": 11.5}
    bands = {name: ml.band_from_scores(protected, protected + s) for name, s in shifts.items()}
    explorer = ml.explore.two_scorers(bands).set(alpha=0.1)
    assert "strong is the more powerful" in explorer.summary
    low, _, high = explorer.summary.split("strong ")[1].split(".\n")[0].split()
    assert float(low) < np.mean(protected + 70.5 > 95) < float(high)
    assert "overlap" in explorer.set(rival="twin").summary
    assert "too few" in explorer.set(alpha=0.02).summary
    with pytest.raises(ValueError, match="two or more"):
        ml.explore.two_scorers({"strong": bands["strong"]})


def test_what_the_lesson_says_of_the_spam_bands():
    explorer = ml.explore.two_scorers()
    assert "overlap" in explorer.set(alpha=0.01).summary
    assert "forest is the more powerful" in explorer.set(rival="forest").summary
    assert "overlap" in explorer.set(alpha=0.2).summary


def test_histograms_show_every_run_on_its_own_side():
    run = ml.monte_carlo(lambda rng: (rng.choice([0.05, 0.1, 0.7]), 0), alpha=0.1, n_runs=50)
    within, over = ml.figures.violation_histograms({"run": run}).figure.axes[0].patches
    assert over.get_data().values.sum() == pytest.approx(np.mean(run.type1 == 0.7))
    assert within.get_data().values.sum() == pytest.approx(np.mean(run.type1 < 0.7))


def test_another_split_moves_a_steep_band_by_more_than_its_width():
    X, y = ml.datasets.load_spambase(return_X_y=True)
    lower, upper = np.transpose(
        [ml.np_roc_band(None, X, y, random_state=seed).at(0.02) for seed in range(5)]
    )
    assert np.ptp(lower) > (upper - lower).max()


def test_the_band_by_the_beta_law_and_beside_the_librarys():
    def by_beta(protected, other, delta):
        m, n = len(protected), len(other)
        levels = [beta.isf(delta, j + 1, m - j) for j in range(m)]
        above = [sum(other > cut) for cut in sorted(protected, reverse=True)]
        lower = [beta.ppf(delta, k, n - k + 1) if k else 0 for k in above]
        return levels, lower, [beta.isf(delta, k + 1, n - k) if k < n else 1 for k in above]

    assert exercise("np_band").check(by_beta).passed
    protected, other = np.random.default_rng(0).normal(size=(2, 100)) + [[0], [1]]
    band = ml.band_from_scores(protected, other)
    assert np.allclose(by_beta(protected, other, 0.05), [band.alphas, band.lower, band.upper])
    assert tail(100, 96, band.alphas[4]) == pytest.approx(0.05)
