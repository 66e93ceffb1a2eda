"""Lesson 13: its prose against its explorers, and its exercises answered another way."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import minimaxlab as ml
from minimaxlab.exercises import exercise
from tests.course.lessons import cells


def test_the_top_of_the_hill_is_where_em_stays():
    explorer = ml.explore.match_the_mixture()
    assert "the top" not in explorer.summary
    assert "(0.450, 0.230, 0.135, 0.185)" in explorer.set(share=0.3).summary
    assert "the top.\nOne step of EM leads to 0.300" in explorer.summary


def test_the_box_goes_from_minimax_to_bayes_unless_the_table_is_poor():
    explorer = ml.explore.shrinking_box()
    assert "box rule 0.230, minimax 0.230" in explorer.summary
    assert "box rule 0.140, minimax 0.230, Bayes 0.140" in explorer.set(n=300).summary
    assert "from 0.13 to 0.27" in explorer.set(n=100_000).summary
    assert "box rule 0.230" in explorer.set(m=30).summary


def test_over_all_priors_the_two_rules_are_one():
    box, regret = ml.explore.risk_or_regret().set(bounds=(0, 1)).summary.splitlines()
    assert box.replace("box", "regret") == regret


def test_the_explorers_take_another_problem():
    problem = ml.DiscreteProblem([[0.7, 0.2, 0.1], [0, 0.3, 0.7]], [[0, 1], [4, 0]])
    names = ["$ham", "spam$"]
    assert (
        "the top"
        in ml.explore.match_the_mixture(problem, [35, 25, 40], names).set(share=0.5).summary
    )
    for explorer in (ml.explore.shrinking_box, ml.explore.risk_or_regret):
        assert explorer(problem, names).error is None
    with pytest.raises(ValueError, match="each of the 3"):
        ml.explore.match_the_mixture(problem)
    with pytest.raises(ml.InfeasibleError, match="look alike"):
        ml.explore.shrinking_box(ml.DiscreteProblem([[0.5, 0.5]] * 2))


def test_answers_written_another_way():
    def em_step(likelihoods, counts, prior):
        return counts @ ml.DiscreteProblem(likelihoods).posterior(prior) / sum(counts)

    def corrected(chances, old, new):
        return [
            ml.DiscreteProblem(np.c_[c / old / 99, 1 - c / old / 99]).posterior(new)[0]
            for c in chances
        ]

    def regret(risks, corners, likelihoods):
        return max(corners @ risks - ml.DiscreteProblem(likelihoods).bayes_risk(corners))

    assert exercise("em_step").check(em_step).passed
    assert exercise("corrected_chances").check(corrected).passed
    assert exercise("largest_regret").check(regret).passed
    assert_allclose(exercise("adjusted_count").answer, [0.2, -0.1])
    assert_allclose(exercise("box_by_hand").answer, [1 / 3, 2 / 3])


@pytest.mark.parametrize("ddof", [0, 1])
def test_the_leftover_test_written_with_covariances(ddof):
    def by_covariances(healthy, sick, batch):
        (a0, b0), (a1, b1), (a, b) = healthy.mean(0), sick.mean(0), batch.mean(0)
        s, normal = (a - a0) / (a1 - a0), np.array([(b0 - b1) / (a1 - a0), 1])
        parts = [(1 - s, healthy), (s, sick), (1, batch)]
        noise = sum(w**2 * np.cov(rows.T, ddof=ddof) / len(rows) for w, rows in parts)
        return (b - (1 - s) * b0 - s * b1) / np.sqrt(normal @ noise @ normal)

    assert exercise("leftover_test").check(by_covariances).passed


def test_under_prior_shift_z_is_standard_normal():
    rng, test = np.random.default_rng(0), exercise("leftover_test").answer

    def draw(y):  # skewed and correlated, and more spread in the sick
        noise = rng.exponential(size=(len(y), 2)) @ [[1, 0.5], [0, 1]]
        return (1 + y[:, None]) * noise + np.outer(y, [1, -2])

    sizes = np.zeros(600), np.ones(300)
    Z = [test(*map(draw, sizes), draw(rng.random(2000) < 0.7)) for _ in range(2000)]
    assert_allclose([np.mean(Z), np.std(Z)], [0, 1], atol=0.07)


def test_the_faulty_meters_are_refused_and_the_imitation_passes():
    names = {}
    for cell in cells("13_ask_the_new_clinic", "code"):
        if "ml.explore." not in cell.source and "exercise(" not in cell.source:
            exec(cell.source, names)
        if "referred" in names:
            break
    model, classes = names["minimax"], (names["our_healthy"], names["our_sick"])
    for meter, batch in names["batches"].items():
        samples = [rows[names["pair"]].to_numpy() for rows in (*classes, batch)]
        assert (abs(exercise("leftover_test").answer(*samples)) > 3.3) == (meter != "true meter")
        if meter != "true meter":
            with pytest.raises(ml.InfeasibleError, match="sysBP"):
                model.estimate_prior(batch)
    assert names["low"] <= 0.1 <= names["high"]
    assert model.estimate_prior(names["referred"]).box.lower[1] > 0.5
    assert names["referred"].index.is_unique
