# The public names. `X as X` is how a stub tells type checkers that X is exported.

from . import datasets as datasets, exercises as exercises, explore as explore, figures as figures
from .checks import InfeasibleError as InfeasibleError
from .classifiers.discretizers import (
    ExactDiscretizer as ExactDiscretizer,
    KMeansDiscretizer as KMeansDiscretizer,
    ScoreDiscretizer as ScoreDiscretizer,
    TreeDiscretizer as TreeDiscretizer,
)
from .classifiers.minimax import (
    BayesClassifier as BayesClassifier,
    MinimaxClassifier as MinimaxClassifier,
)
from .classifiers.several_caps import NPMulticlassClassifier as NPMulticlassClassifier
from .classifiers.threshold import (
    NPThresholdClassifier as NPThresholdClassifier,
    np_roc_band as np_roc_band,
)
from .classifiers.vote import NPVoteClassifier as NPVoteClassifier
from .evaluation import experiments as experiments
from .evaluation.auditing import Audit as Audit, audit as audit
from .evaluation.comparison import RuleComparison as RuleComparison, compare_rules as compare_rules
from .evaluation.metrics import (
    conditional_risks as conditional_risks,
    risk_spread as risk_spread,
    worst_case_bound as worst_case_bound,
    worst_case_risk as worst_case_risk,
)
from .minimax.box import Box as Box
from .minimax.cautious import cautious_prior as cautious_prior
from .minimax.exact import MinimaxSolution as MinimaxSolution, solve_minimax as solve_minimax
from .minimax.prior_shift import (
    PriorEstimate as PriorEstimate,
    em_prior as em_prior,
    prior_box as prior_box,
)
from .minimax.problem import (
    DiscreteProblem as DiscreteProblem,
    risk_set as risk_set,
    threshold_rules as threshold_rules,
)
from .minimax.regret import (
    RegretSolution as RegretSolution,
    solve_minimax_regret as solve_minimax_regret,
    worst_regret as worst_regret,
)
from .minimax.robust import (
    RobustSolution as RobustSolution,
    solve_robust_minimax as solve_robust_minimax,
    table_radii as table_radii,
)
from .minimax.subgradient import (
    SubgradientSolution as SubgradientSolution,
    projected_subgradient as projected_subgradient,
    subgradient_bound as subgradient_bound,
)
from .neyman_pearson import bounds as bounds, order_statistics as order_statistics
from .neyman_pearson.chance import (
    ChanceSolution as ChanceSolution,
    solve_chance_constrained as solve_chance_constrained,
)
from .neyman_pearson.lemma import (
    CappedSolution as CappedSolution,
    most_powerful_test as most_powerful_test,
    solve_capped as solve_capped,
)
from .neyman_pearson.program import (
    NPSolution as NPSolution,
    solve_finite_class as solve_finite_class,
    solve_neyman_pearson as solve_neyman_pearson,
)
from .neyman_pearson.roc import (
    BandComparison as BandComparison,
    NPBand as NPBand,
    band_from_scores as band_from_scores,
    compare_bands as compare_bands,
)
from .neyman_pearson.scenarios import Scenarios as Scenarios
from .neyman_pearson.simulation import (
    Simulation as Simulation,
    monte_carlo as monte_carlo,
    simulate_votes as simulate_votes,
)
from .neyman_pearson.surrogates import (
    DRAWN as DRAWN,
    SURROGATES as SURROGATES,
    Surrogate as Surrogate,
    type1_error as type1_error,
    type2_error as type2_error,
)
from .neyman_pearson.vote_model import VoteModel as VoteModel, class_sizes as class_sizes
from .spreadsheets.files import load_table as load_table

__version__: str
