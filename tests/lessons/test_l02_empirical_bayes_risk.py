"""Lesson 02: answers written another way, its claims about V, and explorers on other data."""

import numpy as np
import pandas as pd
import pytest

import minimaxlab as ml
from minimaxlab.course.l02_empirical_bayes_risk.enumeration import deterministic_risks
from minimaxlab.datasets import abalone_problem, clinic_problem
from minimaxlab.exercises import exercise


def test_likelihoods_with_lists():
    def with_lists(counts):
        return [[n / sum(row) for n in row] for row in counts]

    assert exercise("likelihoods").check(with_lists).passed


@pytest.mark.parametrize("share_ties", [False, True])
def test_bayes_rule_with_loops_and_other_tie_breaks(share_ties):
    def with_loops(likelihoods, loss, prior):
        rule = []
        for column in likelihoods.T:
            costs = np.array([sum(prices * prior * column) for prices in loss.T])
            tied = np.isclose(costs, costs.min())
            last = np.arange(len(prior)) == np.flatnonzero(tied)[-1]
            rule.append(tied / tied.sum() if share_ties else last)
        return rule

    assert exercise("bayes_rule").check(with_loops).passed


def test_bayes_risk_is_the_least_over_every_rule():
    small = [case for case in exercise("bayes_risk").cases() if len(case[2]) < 4]
    for likelihoods, loss, prior in small:
        lowest = (deterministic_risks(ml.DiscreteProblem(likelihoods, loss)) @ prior).min()
        assert exercise("bayes_risk").answer(likelihoods, loss, prior) == pytest.approx(lowest)

    def by_the_package(likelihoods, loss, prior):
        return ml.DiscreteProblem(likelihoods, loss).bayes_risk(prior)

    assert exercise("bayes_risk").check(by_the_package).passed


def test_too_many_rules_are_refused():
    with pytest.raises(ValueError, match="too many"):
        deterministic_risks(abalone_problem())


def test_the_first_profile_switches_at_the_flagging_share():
    problem = ml.DiscreteProblem(clinic_problem().likelihoods, [[0, 1], [4, 0]])
    shares = exercise("flagging_share").answer + np.array([-1e-6, 1e-6])
    assert [problem.bayes_rule([1 - s, s])[0, 1] for s in shares] == [0, 1]


def test_five_of_the_clinics_sixteen_lines_touch_the_envelope():
    shares = np.linspace(0, 1, 1001)
    heights = deterministic_risks(clinic_problem()) @ [1 - shares, shares]
    assert np.isclose(heights, heights.min(axis=0)).any(axis=1).sum() == 5


@pytest.mark.parametrize("n_profiles", [1, 3, 40])
def test_the_envelope_ends_at_v_on_any_problem(n_profiles):
    healthy, sick = np.random.default_rng(0).dirichlet(np.ones(n_profiles), 2)
    problem = ml.DiscreteProblem([healthy, sick], [[0, 300], [700, 0]])
    explorer = ml.explore.envelope_lines(problem, ["$a$", "_b $^$"])
    explorer.set(n_rules=explorer.controls["n_rules"].max, share=0.25)
    value = np.minimum(0.75 * 300 * healthy, 0.25 * 700 * sick).sum()
    assert f"so far is at {value:.3g}." in explorer.summary
    assert f"V = {value:.3g}." in explorer.summary


def test_the_plane_memorises_noise_and_gains_nothing_on_held_out_rows():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(512, 2)), columns=["$u", "v_$"])
    explorer = ml.explore.profile_plane(X, np.tile(["$a$", "_b $^$"], 256)).set(n_profiles=256)
    assert "0.00 on the training rows" in explorer.summary  # each has a profile to itself
    assert float(explorer.summary.split()[-3]) == pytest.approx(0.5, abs=0.1)


def test_the_lessons_numbers_for_the_plane():
    explorer = ml.explore.profile_plane()
    assert "0.26 on the training rows, and 0.40 held" in explorer.set(n_profiles=256).summary
    assert "0.34 held out" in explorer.set(n_profiles=4).summary


def test_what_cannot_be_drawn_is_refused():
    X, y = ml.datasets.load_framingham(return_X_y=True)
    with pytest.raises(ValueError, match="2 columns"):
        ml.explore.profile_plane(X, y)
    with pytest.raises(ValueError, match="2 classes"):
        ml.explore.envelope_lines(abalone_problem())
    with pytest.raises(ValueError, match="one entry per class"):
        ml.explore.envelope_lines(clinic_problem(), ["healthy"])


def test_score_profiles_by_digitize():
    def by_digitize(training_scores, scores, n_profiles):
        cuts = np.percentile(training_scores, np.linspace(0, 100, n_profiles + 1)[1:-1])
        return np.digitize(scores, cuts, right=True)

    assert exercise("score_profiles").check(by_digitize).passed
