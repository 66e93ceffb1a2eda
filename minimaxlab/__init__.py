"""Classification when class proportions can't be trusted, or one error must be capped."""

from importlib import import_module
from importlib.metadata import version
from types import ModuleType

from minimaxlab import datasets
from minimaxlab.checks import InfeasibleError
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

__version__ = version("minimaxlab")
__all__ = [
    "BayesClassifier",
    "Box",
    "DiscreteProblem",
    "ExactDiscretizer",
    "InfeasibleError",
    "KMeansDiscretizer",
    "MinimaxClassifier",
    "ScoreDiscretizer",
    "TreeDiscretizer",
    "conditional_risks",
    "datasets",
    "experiments",
    "projected_subgradient",
    "risk_set",
    "risk_spread",
    "solve_minimax",
    "subgradient_bound",
    "threshold_rules",
    "worst_case_risk",
]


def __getattr__(name: str) -> ModuleType:
    """Load the teaching tools, and with them matplotlib and ipywidgets, only when asked for."""
    if name in ("exercises", "explore", "figures"):
        return import_module(f"minimaxlab.{name}")
    raise AttributeError(f"module 'minimaxlab' has no attribute {name!r}")
