"""Real tables that load offline, and synthetic models whose true errors are known."""

from minimaxlab.datasets.synthetic import (
    TEST_NAMES,
    GaussianModel,
    clinic_problem,
    independent_tests,
    reserve_fund,
    three_gaussians,
)
from minimaxlab.datasets.tables import (
    Dataset,
    abalone_problem,
    load_abalone,
    load_framingham,
    load_spambase,
)

__all__ = [
    "TEST_NAMES",
    "Dataset",
    "GaussianModel",
    "abalone_problem",
    "clinic_problem",
    "independent_tests",
    "load_abalone",
    "load_framingham",
    "load_spambase",
    "reserve_fund",
    "three_gaussians",
]
