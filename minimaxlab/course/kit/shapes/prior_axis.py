"""The two-class picture: the share of the second class across, and risk up."""

import numpy as np
from matplotlib.axes import Axes

from minimaxlab.course.kit.style import INK
from minimaxlab.course.kit.words import require_classes
from minimaxlab.minimax.problem import DiscreteProblem

SHARES = np.linspace(0, 1, 401)
PRIORS = np.column_stack([1 - SHARES, SHARES])


def draw_bayes_curve(
    axes: Axes, problem: DiscreteProblem, second_class: str, headroom: float = 2.4
) -> None:
    """V against the share of the second class, on an axis `headroom` times as high."""
    require_classes(problem.n_classes, 2)
    values = problem.bayes_risk(PRIORS)
    axes.plot(SHARES, values, color=INK, linewidth=3)
    axes.set(xlim=(0, 1), ylim=(0, headroom * values.max() or problem.loss.max() or 1))
    axes.set(xlabel=f"share of {second_class}", ylabel="risk")
