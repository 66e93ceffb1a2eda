"""Lesson 10: its exercises answered in other ways, and its explorers on other scenarios."""

import re

import numpy as np
import pytest

import minimaxlab as ml
from minimaxlab.course.l10_chance_constraints.explorers import _remembered_outcomes
from minimaxlab.datasets.synthetic import INTEREST_LOST, reserve_fund
from minimaxlab.exercises import exercise
from minimaxlab.neyman_pearson.scenarios import Scenarios, discarding_bound, droppable_draws

STORM = Scenarios([[-1, -1, -1], [-1, 1, 1]], [0.8, 0.2])


def test_a_loop_over_scenarios_passes():
    def answer(values, probabilities, weights):
        pairs = zip(values, probabilities, strict=True)
        return 1 - sum(chance for row, chance in pairs if sum(row * weights) <= 0)

    assert exercise("chance_of_failure").check(answer).passed


def test_a_slack_from_the_package_passes():
    def answer(samples, weights, alpha, delta):
        level = alpha - ml.bounds.margin(*samples.shape, delta)
        return level - ml.type1_error(samples @ weights, "hinge")

    assert exercise("sampled_slack").check(answer).passed


def test_the_solvers_find_the_least_cash():
    fund, costs = Scenarios([[-1, -1], [-1, 0.8]], [0.92, 0.08]), [1, 0]
    cash = [fund.solve_exact(costs, alpha)[0] for alpha in (0, 0.1)]
    cash.append(fund.solve_convexified(costs, 0.1).value)
    assert exercise("least_cash").answer == pytest.approx(cash)


def test_the_solvers_break_the_printed_corollary():
    certain, (bound, gap) = Scenarios([[-1, 1]], [1]), exercise("printed_corollary_gap").answer

    def sampled(c):
        terms = {"counts": [10**8], "alpha": 0.1, "delta": 0.05}
        return ml.solve_chance_constrained([c, 0], certain.values, **terms).value

    assert bound == pytest.approx(0.096, abs=0.0005)
    assert gap == pytest.approx(sampled(1) - certain.solve_exact([1, 0], 0.1)[0])
    c = exercise("printed_corollary_units").answer
    assert sampled(c) - certain.solve_convexified([c, 0], 0.1).value == pytest.approx(bound)


def test_with_no_margin_the_fund_still_meets_the_chance_constraint():
    fund, terms = reserve_fund(), {"alpha": 0.1, "delta": 0.05, "constraint": "empirical"}
    for seed in range(500):
        counts = fund.sample(10**6, seed)
        found = ml.solve_chance_constrained(INTEREST_LOST, fund.values, counts=counts, **terms)
        assert fund.failure_probability(found.weights) < 0.1


@pytest.mark.parametrize(("alpha", "costs"), [(0.1, [500, 500, 750]), (0.2, [500, 0, 500])])
def test_three_sets_of_other_scenarios(alpha, costs):
    explorer = ml.explore.three_feasible_sets(STORM, [1000, 0, 10], ["$a", "<b", "c_"])
    found = re.findall(r"least cost ([\d.]+)", explorer.set(alpha=alpha).summary)
    assert list(map(float, found)) == costs


def test_the_numbers_that_the_lesson_quotes():
    assert (
        "Convexified: least cost 2.179" in ml.explore.three_feasible_sets().set(alpha=0.05).summary
    )
    assert "no weights" in ml.explore.cost_of_caution().set(margin="tight", n=1000).summary
    assert reserve_fund().cvar([0.5, 0, 0.5], 0.05) == pytest.approx(0.04)
    assert exercise("cvar_by_hand").answer == pytest.approx((0.07 - 0.03 * 0.2) / 0.1)
    assert exercise("draws_for_two_assets").answer == np.ceil(np.log(0.01) / np.log(0.95))


def test_the_scenario_approach_violates_when_it_has_seen_no_storm():
    summary = ml.explore.scenario_trials(STORM, [1000, 0, 10]).set(n=10).summary
    seen, bound = map(float, re.findall(r"([\d.]+)%", summary))
    assert seen == pytest.approx(100 * 0.8**10, abs=3)
    assert bound == pytest.approx(100 * (0.9**10 + 10 * 0.1 * 0.9**9), abs=0.05)


def test_the_extra_cost_is_the_margin_at_its_price():
    summary = ml.explore.cost_of_caution(STORM, [1000, 0, 10]).set(n=10**8).summary
    extra, bound = map(float, re.search(r"Extra cost (\S+)\. Bound (\S+)\.", summary).groups())
    margin = np.sqrt(32 * np.log(120) / 1e8)
    assert extra == pytest.approx(1000 * margin / 0.4, rel=0.05)
    assert bound == pytest.approx(2000 * margin / 0.1, rel=0.02)


def test_problems_that_cannot_be_drawn_are_refused():
    with pytest.raises(ValueError, match="costs too"):
        ml.explore.cost_of_caution(STORM)
    with pytest.raises(ValueError, match="least here is 1"):
        ml.explore.cost_of_caution(Scenarios([[0, 1]], [1]), [1, 0])
    with pytest.raises(ValueError, match="3 weights"):
        ml.explore.three_feasible_sets(Scenarios([[0, 1]], [1]), [1, 0])


def test_the_worked_example_of_dropping():
    chances = [discarding_bound(100, r, 1, 0.1) for r in (4, 5, 10)]
    assert chances == pytest.approx([0.024, 0.058, 0.583], abs=0.0005)
    assert exercise("draws_to_drop").check(lambda *case: droppable_draws(*case)).passed


def test_dropping_makes_more_draws_cheaper_and_keeping_makes_them_dearer():
    explorer = ml.explore.scenario_trials()

    def costs(drop):
        summaries = (explorer.set(n=n, drop=drop).summary for n in (46, 200, 1000, 5000))
        return [float(re.search(r"cost is (\S+),", summary)[1]) for summary in summaries]

    assert costs(False) == pytest.approx([1.51, 1.8, 1.875, 1.875], abs=0.02)
    assert costs(True) == pytest.approx([1.51, 1.27, 0.77, 0], abs=0.02)


@pytest.mark.parametrize("copies", [1, 3])
def test_the_explorers_shared_programs_are_each_samples_own(copies):
    fund = reserve_fund()
    fund = Scenarios(fund.values.repeat(copies, axis=0), fund.probabilities.repeat(copies))
    outcome = _remembered_outcomes(fund, np.array(INTEREST_LOST))
    for seed, n in enumerate([100, 1000] * 15):
        counts = fund.sample(n, seed)
        cost = fund.solve_discarding(INTEREST_LOST, counts, 0.1, 0.05) @ INTEREST_LOST
        assert outcome(counts, droppable_draws(n, 2, 0.1, 0.05))[1] == pytest.approx(cost)
