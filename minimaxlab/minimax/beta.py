"""The rule for B_beta of eq. (19), which runs from Bayes at beta = 0 to minimax at beta = 1."""

from collections.abc import Callable

from minimaxlab.minimax.box import Box
from minimaxlab.minimax.exact import MinimaxSolution, solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, Prior

Solver = Callable[[DiscreteProblem, Box | None], MinimaxSolution]


def solve_beta(
    problem: DiscreteProblem,
    training_prior: Prior,
    minimax_prior: Prior,
    beta: float,
    solve: Solver = solve_minimax,
) -> tuple[Box, MinimaxSolution]:
    """The box, and the solution for it."""
    box = Box.from_beta(training_prior, minimax_prior, beta)
    # At beta = 1 the minimax prior is on the box's edge, where other rules tie with minimax.
    return box, solve(problem, None if beta == 1 else box)
