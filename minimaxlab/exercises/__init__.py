"""The exercises of the course: `exercise(name)` has `.check(answer)`, `.hint()`, `.solution()`."""

from minimaxlab import checks
from minimaxlab.exercises import (
    box_constraints,
    chance_constraints,
    choosing_a_rule,
    empirical_bayes_risk,
    framingham,
    least_favorable_priors,
    np_in_practice,
    oracle_inequalities,
    projected_subgradient,
    risk,
    start_here,
    strict_constraint,
    two_errors,
)
from minimaxlab.exercises.base import Exercise, Feedback, Question

__all__ = ["EXERCISES", "QUESTIONS", "Exercise", "Feedback", "Question", "exercise", "question"]

_LESSONS = [
    start_here,
    risk,
    empirical_bayes_risk,
    least_favorable_priors,
    box_constraints,
    projected_subgradient,
    framingham,
    two_errors,
    strict_constraint,
    oracle_inequalities,
    chance_constraints,
    np_in_practice,
    choosing_a_rule,
]
_ALL = [item for lesson in _LESSONS for item in lesson.ALL]
EXERCISES = {item.name: item for item in _ALL if isinstance(item, Exercise)}
QUESTIONS = {item.name: item for item in _ALL if not isinstance(item, Exercise)}


def exercise(name: str) -> Exercise:
    """The checked exercise of that name."""
    return EXERCISES[checks.choice(name, "The exercise's name", sorted(EXERCISES))]


def question(name: str) -> Question:
    """The proof or open question of that name."""
    return QUESTIONS[checks.choice(name, "The question's name", sorted(QUESTIONS))]
