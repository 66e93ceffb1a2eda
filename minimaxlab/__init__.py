"""Classification when class proportions can't be trusted, or one error must be capped."""

from importlib import import_module
from importlib.metadata import version
from types import ModuleType

from minimaxlab import datasets
from minimaxlab.checks import InfeasibleError
from minimaxlab.comparison import compare_rules
from minimaxlab.metrics import conditional_risks, risk_spread, worst_case_risk
from minimaxlab.minimax import experiments
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.classifiers import BayesClassifier, MinimaxClassifier
from minimaxlab.minimax.discretizers import (
    ExactDiscretizer,
    KMeansDiscretizer,
    ScoreDiscretizer,
    TreeDiscretizer,
)
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem
from minimaxlab.minimax.risk_set import risk_set, threshold_rules
from minimaxlab.minimax.subgradient import projected_subgradient, subgradient_bound
from minimaxlab.neyman_pearson import bounds, order_statistics
from minimaxlab.neyman_pearson.chance import solve_chance_constrained
from minimaxlab.neyman_pearson.program import solve_finite_class, solve_neyman_pearson
from minimaxlab.neyman_pearson.roc import band_from_scores, compare_bands, np_roc_band
from minimaxlab.neyman_pearson.scenarios import Scenarios
from minimaxlab.neyman_pearson.simulation import monte_carlo, simulate_votes
from minimaxlab.neyman_pearson.surrogates import SURROGATES, Surrogate, type1_error, type2_error
from minimaxlab.neyman_pearson.threshold import NPThresholdClassifier
from minimaxlab.neyman_pearson.vote import NPVoteClassifier
from minimaxlab.neyman_pearson.vote_model import VoteModel, class_sizes

__version__ = version("minimaxlab")
__all__ = [
    "BayesClassifier",
    "Box",
    "DiscreteProblem",
    "ExactDiscretizer",
    "InfeasibleError",
    "KMeansDiscretizer",
    "MinimaxClassifier",
    "NPThresholdClassifier",
    "NPVoteClassifier",
    "SURROGATES",
    "Scenarios",
    "ScoreDiscretizer",
    "Surrogate",
    "TreeDiscretizer",
    "VoteModel",
    "band_from_scores",
    "bounds",
    "class_sizes",
    "compare_bands",
    "compare_rules",
    "conditional_risks",
    "datasets",
    "experiments",
    "monte_carlo",
    "np_roc_band",
    "order_statistics",
    "projected_subgradient",
    "risk_set",
    "risk_spread",
    "simulate_votes",
    "solve_chance_constrained",
    "solve_finite_class",
    "solve_minimax",
    "solve_neyman_pearson",
    "subgradient_bound",
    "threshold_rules",
    "type1_error",
    "type2_error",
    "worst_case_risk",
]


def __getattr__(name: str) -> ModuleType:
    """Load the teaching tools, and with them matplotlib and ipywidgets, only when asked for."""
    if name in ("exercises", "explore", "figures"):
        return import_module(f"minimaxlab.{name}")
    raise AttributeError(f"module 'minimaxlab' has no attribute {name!r}")
