"""Several caps on a known table, against mixtures of all deterministic rules."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

import minimaxlab as ml
from tests.games import SMALL, all_risk_vectors, random_game, room_for_improvement


def by_mixing(problem, caps):
    scale = problem.loss.max() or 1
    risks, capped = all_risk_vectors(problem) / scale, list(caps)
    free = [k for k in range(problem.n_classes) if k not in caps] or capped
    limits = np.array(list(caps.values())) / scale
    result = linprog(risks[:, free].sum(axis=1), risks.T[capped], limits, [[1] * len(risks)], [1])
    return scale * result.fun if result.success else None


@pytest.mark.parametrize("seed", range(80))
def test_against_mixtures_of_all_rules(seed):
    (problem, _), rng = (
        random_game(seed, max_classes=4, max_profiles=4),
        np.random.default_rng(seed),
    )
    K, scale = problem.n_classes, problem.loss.max()
    capped = rng.permutation(K)[: rng.integers(1, K + 1)].tolist()
    caps = {k: rng.choice([0, 0.1, 0.4, 0.7]) * problem.loss[k].max() for k in capped}
    if (expected := by_mixing(problem, caps)) is None:
        with pytest.raises(ml.InfeasibleError, match="These could be met") as refusal:
            ml.solve_capped(problem, caps)
        for offer in re.findall(r"\((.*?)\)", str(refusal.value))[1:]:
            offered = {k: float(cap) for k, cap in enumerate(offer.split(", ")) if cap != "none"}
            assert by_mixing(problem, offered) is not None
        return
    solution = ml.solve_capped(problem, caps)
    assert solution.risk == pytest.approx(expected, abs=1e-6 * scale)
    assert all(solution.conditional_risks[k] <= cap + 1e-7 * scale for k, cap in caps.items())
    prior = solution.costs / solution.costs.sum()
    assert problem.risk(solution.rule, prior) <= problem.bayes_risk(prior) + 1e-6 * scale
    assert room_for_improvement(problem, solution.rule) < 1e-5


@pytest.mark.parametrize("alpha", [0.05, 0.15, 0.45])
def test_one_cap_on_two_classes_is_the_lemma(alpha):
    problem = ml.datasets.clinic_problem()
    healthy, sick = problem.likelihoods
    cleared = ml.most_powerful_test(sick, healthy, alpha)
    assert ml.solve_capped(problem, [None, alpha]).risk == pytest.approx(1 - cleared @ healthy)


def test_costs_are_the_slopes_of_the_least_risk():
    problem, caps, step = ml.datasets.abalone_problem(), np.array([0.3, np.inf, 0.4]), 1e-5
    solution = ml.solve_capped(problem, caps)
    looser = [ml.solve_capped(problem, caps + step * np.eye(3)[k]).risk for k in (0, 2)]
    assert_allclose((solution.risk - np.array(looser)) / step, solution.costs[[0, 2]], rtol=1e-3)


def test_a_refusal_offers_to_raise_both_caps_or_either():
    offers = r"\(0.334, 0.334\) or \(0.8, 0.1\) or \(0.1, 0.7\)"
    with pytest.raises(ml.InfeasibleError, match=offers):
        ml.solve_capped(ml.DiscreteProblem(SMALL), [0.1, 0.1])


@pytest.mark.parametrize(
    ("caps", "message"),
    [
        ([0.1], "each of 2 classes"),
        ([None, None], "no cap"),
        ({2: 0.1}, "classes are 0 to 1"),
        ([-1, None], "negative"),
        ([np.nan, 0.1], "finite"),
    ],
)
def test_bad_caps(caps, message):
    with pytest.raises(ValueError, match=message):
        ml.solve_capped(ml.DiscreteProblem(SMALL), caps)
