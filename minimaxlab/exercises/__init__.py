"""The exercises of the course: `exercise(name)` has `.check(answer)`, `.hint()`, `.solution()`."""

from pathlib import Path

from minimaxlab import checks
from minimaxlab.course.lessons import lessons
from minimaxlab.course.mastery import Mastery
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
from minimaxlab.exercises.base import Exercise, Question
from minimaxlab.exercises.feedback import Feedback, Note
from minimaxlab.exercises.tallies import course_table, lesson_tally

__all__ = [
    "EXERCISES",
    "QUESTIONS",
    "Exercise",
    "Feedback",
    "Question",
    "exercise",
    "progress",
    "question",
    "tally",
]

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


def tally(lesson: int) -> Note:
    """Which exercises of this lesson you have passed, just now or in a saved notebook."""
    if lesson not in range(len(lessons())):
        raise ValueError(f"The lessons are numbered 0 to {len(lessons()) - 1}, not {lesson!r}.")
    return lesson_tally(_mastery(), lessons()[lesson])


def progress() -> Note:
    """How far you are in every lesson, and what comes next, from the notebooks in this folder."""
    return course_table(_mastery())


def _mastery() -> Mastery:
    return Mastery(Path.cwd(), {name: item.standing for name, item in EXERCISES.items()})
