"""The still pictures of the course. Each returns a `Picture`."""

from minimaxlab.figures.box_constraints import price_of_robustness, trust_or_distrust
from minimaxlab.figures.choosing_a_rule import four_criteria, rule_report
from minimaxlab.figures.data import class_histograms
from minimaxlab.figures.empirical_bayes_risk import profile_counts
from minimaxlab.figures.experiments import beta_sweep, comparison, profile_curve, shifted_priors
from minimaxlab.figures.least_favorable_priors import peak_of_v
from minimaxlab.figures.np_in_practice import violation_histograms
from minimaxlab.figures.projected_subgradient import closing_gap, first_steps_uphill
from minimaxlab.figures.risk import patient_errors
from minimaxlab.figures.strict_constraint import vote_terraces

__all__ = [
    "beta_sweep",
    "class_histograms",
    "closing_gap",
    "comparison",
    "first_steps_uphill",
    "four_criteria",
    "patient_errors",
    "peak_of_v",
    "price_of_robustness",
    "profile_counts",
    "profile_curve",
    "rule_report",
    "shifted_priors",
    "trust_or_distrust",
    "violation_histograms",
    "vote_terraces",
]
