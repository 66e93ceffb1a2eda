"""The two-class picture: the share of the second class across, and risk up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from minimaxlab.drawing.style import INK, class_name
from minimaxlab.minimax.problem import DiscreteProblem

SHARES = np.linspace(0, 1, 401)
PRIORS = np.column_stack([1 - SHARES, SHARES])


def names_for(n_classes: int, names: Sequence[Any] | None) -> list[str]:
    """What to call each class: the names given, or "class 1", "class 2" and so on."""
    labels = range(1, n_classes + 1) if names is None else names
    if len(labels) != n_classes:
        raise ValueError(f"names needs one entry per class ({n_classes}), not {len(labels)}.")
    return [class_name(label) for label in labels]


def draw_bayes_curve(axes: Axes, problem: DiscreteProblem, second_class: str) -> None:
    """V against the share of the second class, with room above it for the lines of rules."""
    values = problem.bayes_risk(PRIORS)
    axes.plot(SHARES, values, color=INK, linewidth=3)
    axes.set(xlim=(0, 1), ylim=(0, 2.4 * values.max() or problem.loss.max() or 1))
    axes.set(xlabel=f"share of {second_class}", ylabel="risk")
