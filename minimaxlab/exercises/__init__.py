"""The exercises of the course: `exercise(name)` has `.check(answer)`, `.hint()`, `.solution()`."""

from importlib import import_module
from pkgutil import iter_modules

from minimaxlab import checks
from minimaxlab.exercises.base import Exercise, Feedback, Question

__all__ = ["EXERCISES", "QUESTIONS", "Exercise", "Feedback", "Question", "exercise", "question"]

_ALL = [
    item
    for found in iter_modules(__path__)
    for item in getattr(import_module(f"{__name__}.{found.name}"), "ALL", [])
]
EXERCISES = {item.name: item for item in _ALL if isinstance(item, Exercise)}
QUESTIONS = {item.name: item for item in _ALL if not isinstance(item, Exercise)}


def exercise(name: str) -> Exercise:
    """The checked exercise of that name."""
    return EXERCISES[checks.choice(name, "The exercise's name", sorted(EXERCISES))]


def question(name: str) -> Question:
    """The proof or open question of that name."""
    return QUESTIONS[checks.choice(name, "The question's name", sorted(QUESTIONS))]
