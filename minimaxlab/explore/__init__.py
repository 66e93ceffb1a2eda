"""The explorers of the course. Each runs with no argument, and also takes your own problem."""

from minimaxlab.explore.box_constraints import box_on_the_line, box_on_the_triangle
from minimaxlab.explore.chance_constraints import cost_of_caution, three_feasible_sets
from minimaxlab.explore.choosing_a_rule import four_rules
from minimaxlab.explore.empirical_bayes_risk import envelope_lines, profile_plane
from minimaxlab.explore.framingham import beta_dial, new_clinic
from minimaxlab.explore.least_favorable_priors import prior_triangle, risk_set_gap
from minimaxlab.explore.np_in_practice import sample_size_planner, two_scorers
from minimaxlab.explore.oracle_inequalities import excess_against_n, gamma_sensitivity, type2_cliff
from minimaxlab.explore.projected_subgradient import (
    bound_against_error,
    nearest_prior,
    play_the_iterates,
)
from minimaxlab.explore.risk import loss_editor, prior_shift, subgroup_shift
from minimaxlab.explore.start_here import play_nature
from minimaxlab.explore.strict_constraint import feasible_votes, margin_trials, surrogate_curves
from minimaxlab.explore.two_errors import drag_a_threshold, thousand_training_sets

__all__ = [
    "beta_dial",
    "bound_against_error",
    "box_on_the_line",
    "box_on_the_triangle",
    "cost_of_caution",
    "drag_a_threshold",
    "envelope_lines",
    "excess_against_n",
    "feasible_votes",
    "four_rules",
    "gamma_sensitivity",
    "loss_editor",
    "margin_trials",
    "nearest_prior",
    "new_clinic",
    "play_nature",
    "play_the_iterates",
    "prior_shift",
    "prior_triangle",
    "profile_plane",
    "risk_set_gap",
    "sample_size_planner",
    "subgroup_shift",
    "surrogate_curves",
    "thousand_training_sets",
    "three_feasible_sets",
    "two_scorers",
    "type2_cliff",
]
