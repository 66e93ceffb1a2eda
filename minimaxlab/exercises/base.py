"""Exercises whose check says what went wrong, not only that something did."""

import html
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

NOT_YET = "Not attempted yet. Replace the ... with your answer and run the cell again."


@dataclass(frozen=True)
class Feedback:
    """The verdict on an answer."""

    passed: bool
    message: str

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        color = "#009E73" if self.passed else "#888888" if self.message == NOT_YET else "#E69F00"
        style = f"border-left: 4px solid {color}; padding: 4px 10px; white-space: pre-wrap"
        return f'<div style="{style}">{html.escape(self.message)}</div>'


@dataclass(frozen=True)
class Note:
    """A hint or a solution, in Markdown."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


@dataclass(frozen=True)
class Mistake:
    """A usual wrong answer, in the form that a student would give it, and what to tell them."""

    answer: Any
    diagnosis: str


@dataclass(kw_only=True, repr=False)
class Question:
    """A proof or an open question: it has hints and a worked answer, but no check."""

    name: str
    hints: Sequence[str]
    explanation: str
    _hints_given: int = 0

    def hint(self) -> Note:
        """One more hint at each call."""
        self._hints_given = min(self._hints_given + 1, len(self.hints))
        given = enumerate(self.hints[: self._hints_given], start=1)
        return Note("\n\n".join(f"**Hint {i} of {len(self.hints)}.** {text}" for i, text in given))

    def solution(self) -> Note:
        return Note(inspect.cleandoc(self.explanation))

    def __repr__(self) -> str:
        return f"{self.name}: call .hint() for a hint, or .solution()"


@dataclass(kw_only=True, repr=False)
class Exercise(Question):
    """A question whose answer can be checked."""

    mistakes: Sequence[Mistake]

    @property
    def answer(self) -> Any:
        """A right answer, in the form that `check` takes."""
        raise NotImplementedError

    def check(self, answer: Any) -> Feedback:
        """Say whether `answer` is right and, if it is not, what seems to be the matter."""
        if is_blank(answer):
            return Feedback(False, NOT_YET)
        fault = self._fault(answer)
        if fault is None:
            return Feedback(True, "Correct. Compare your reasoning with .solution().")
        return Feedback(False, fault if fault == NOT_YET else f"Not quite. {fault}")

    def _fault(self, answer: Any) -> str | None:
        raise NotImplementedError


@dataclass(kw_only=True, repr=False)
class NumberExercise(Exercise):
    """A pencil-and-paper number, or a list of them."""

    solve: Callable[[], Any]
    tolerance: float = 0.005  # two correct decimals

    @property
    def answer(self) -> Any:
        return self.solve()

    def solution(self) -> Note:
        value = np.array2string(np.asarray(self.answer), precision=4, separator=", ")
        return Note(f"**Answer:** `{value}`\n\n{super().solution().text}")

    def _fault(self, answer: Any) -> str | None:
        given, expected = as_numbers(answer), np.asarray(self.answer, dtype=float)

        def is_near(target: Any, slack: float = 1) -> bool:
            return is_close(given, target, slack * self.tolerance)

        if is_near(expected):
            return None
        if usual := [mistake for mistake in self.mistakes if is_near(mistake.answer)]:
            return usual[0].diagnosis
        if given is None or given.shape != expected.shape:
            wanted = f"a list of {len(expected)} numbers" if expected.ndim else "one number"
            return f"The answer is {wanted}. Use a decimal point, and no quotes."
        if is_near(100 * expected, slack=100):
            return "That looks like a percentage. Give a proportion: 0.15 for 15%."
        if is_near(expected, slack=3):
            return (
                f"That is close. Keep more digits: the check allows {self.tolerance:g} either way."
            )
        return "That is not the value, nor a slip that the check knows. Try .hint()."


@dataclass(kw_only=True, repr=False)
class ChoiceExercise(Exercise):
    """A concept question with lettered options. Every wrong letter is one of `mistakes`."""

    correct: str

    @property
    def answer(self) -> str:
        return self.correct

    def solution(self) -> Note:
        return Note(f"**Answer: ({self.correct}).** {super().solution().text}")

    def _fault(self, answer: Any) -> str | None:
        faults = {self.correct: None} | {m.answer: m.diagnosis for m in self.mistakes}
        letter = str(answer).strip(" ().").lower()
        return faults.get(letter, f"Answer with one letter in quotes: one of {sorted(faults)}.")


def is_blank(answer: Any) -> bool:
    """Whether this is what a stub holds or returns: nothing, `...`, or a list of `...`."""
    if isinstance(answer, list | tuple):
        return len(answer) > 0 and all(map(is_blank, answer))
    return answer is None or answer is ...


def as_numbers(value: Any) -> np.ndarray | None:
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None


def is_close(given: Any, expected: Any, tolerance: float) -> bool:
    """Equal in shape, and in value to within `tolerance`."""
    given, expected = as_numbers(given), as_numbers(expected)
    if given is None or expected is None or given.shape != expected.shape:
        return False
    return bool(np.allclose(given, expected, rtol=1e-9, atol=tolerance, equal_nan=True))
