"""The problems that explorers show when they are given none."""

from collections.abc import Sequence
from typing import Any

from minimaxlab.course.kit.words import names_for, require_classes
from minimaxlab.datasets.synthetic import CLINIC_CLASSES, clinic_problem
from minimaxlab.datasets.tables import ABALONE_CLASSES, abalone_problem
from minimaxlab.minimax.problem import DiscreteProblem


def two_classes(
    problem: DiscreteProblem | None, names: Sequence[Any] | None
) -> tuple[DiscreteProblem, Sequence[str]]:
    """A two-class problem, by default the clinic's, and the names of its classes."""
    if problem is None:
        return clinic_problem(), names_for(2, CLINIC_CLASSES if names is None else names)
    require_classes(problem.n_classes, 2)
    return problem, names_for(2, names)


def three_classes(
    problem: DiscreteProblem | None, names: Sequence[str] | None
) -> tuple[DiscreteProblem, Sequence[str]]:
    """A problem that fits the triangle, by default Abalone, and the names of its corners."""
    if problem is None:
        return abalone_problem(), names_for(3, ABALONE_CLASSES if names is None else names)
    require_classes(problem.n_classes, 3)
    return problem, names_for(3, names)
