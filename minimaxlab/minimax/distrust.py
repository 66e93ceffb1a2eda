"""How far a user distrusts the training prior: a box given by label, or a beta."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from minimaxlab import checks
from minimaxlab.inputs.settings import read_bounds
from minimaxlab.minimax.beta import Solver, solve_beta
from minimaxlab.minimax.box import Box, box_for
from minimaxlab.minimax.exact import MinimaxSolution, solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, Prior


def read_box(box: Any, classes: np.ndarray) -> Box:
    """A Box, from one in class order or from {label: (low, high)}; other classes are free."""
    if isinstance(box, Mapping):
        return Box(*read_bounds(box, classes))
    return box_for(len(classes), box)


@dataclass(frozen=True)
class Distrust:
    """`beta` if there is one, and otherwise `box`."""

    box: Box
    beta: float | None

    def solve(
        self, problem: DiscreteProblem, training_prior: Prior, solve: Solver = solve_minimax
    ) -> tuple[Box, MinimaxSolution]:
        """The priors to withstand, and the solution for them."""
        if self.beta is None:
            return self.box, solve(problem, self.box)
        return solve_beta(problem, training_prior, solve_minimax(problem).prior, self.beta, solve)

    def climb(self, top_of: Callable[[Box], Prior], training_prior: Prior) -> tuple[Box, Prior]:
        """Likewise, for a method that finds only the least favorable prior of a box."""
        box, prior = self.box, top_of(self.box)
        if self.beta is not None:
            box = Box.from_beta(training_prior, prior, self.beta)
            prior = prior if self.beta == 1 else top_of(box)
        return box, prior


def read_distrust(box: Any, beta: Any, classes: np.ndarray) -> Distrust:
    if box is not None and beta is not None:
        raise ValueError("Give box or beta, not both: beta builds a box of its own.")
    beta = None if beta is None else checks.fraction(beta, "beta", closed=True)
    return Distrust(read_box(box, classes), beta)
