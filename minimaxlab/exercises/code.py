"""Exercises answered by a function, which is tried on seeded cases."""

import ast
import inspect
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from minimaxlab.exercises.base import NOT_YET, Exercise, Note, as_numbers, is_blank, is_close


@dataclass(kw_only=True, repr=False)
class CodeExercise(Exercise):
    """Write a function. A wrong one is recognised by failing in the way a usual mistake does.

    Parameters
    ----------
    solve : the solution, shown by `.solution()` after the functions that it `uses`
    cases : gives tuples of arguments, the smallest first
    accepts : `accepts(result, *arguments)`, where more than one result is right. It is only
        called with a float array of the right shape.
    """

    solve: Callable
    cases: Callable[[], Sequence[tuple]]
    accepts: Callable[..., Any] | None = None
    uses: Sequence[Callable] = ()
    tolerance: float = 1e-7

    @property
    def answer(self) -> Callable:
        return self.solve

    def solution(self) -> Note:
        sources = [_without_annotations(f) for f in [*self.uses, self.solve]]
        return Note("```python\n" + "\n\n".join(sources) + f"```\n\n{super().solution().text}")

    def _fault(self, answer: Any) -> str | None:
        if not callable(answer):
            return "Pass the function itself, without calling it: check(my_function)."
        cases = self.cases()
        results = [_run(answer, case) for case in cases]
        if all(is_blank(r) or isinstance(r, NotImplementedError) for r in results):
            return NOT_YET
        failed = [i for i, case in enumerate(cases) if not self._is_right(results[i], case)]
        if not failed:
            return None
        diagnosis = self._diagnose(cases, results, failed)
        return f"{diagnosis}\n\n{self._report(cases[failed[0]], results[failed[0]])}"

    def _is_right(self, result: Any, case: tuple) -> bool:
        expected, given = self.solve(*deepcopy(case)), as_numbers(result)
        if self.accepts is None:
            return is_close(given, expected, self.tolerance)
        if given is None or given.shape != np.shape(expected) or np.isnan(given).any():
            return False
        return bool(self.accepts(given, *case))

    def _diagnose(self, cases: Sequence[tuple], results: list, failed: list[int]) -> str:
        """The mistake that explains most failures (not all: ties may be broken another way)."""
        scores = []
        for mistake in self.mistakes:
            theirs = [_run(mistake.answer, case) for case in cases]
            alike = np.array([self._alike(*pair) for pair in zip(results, theirs, strict=True)])
            scores.append((alike[failed].mean(), alike.mean(), mistake.diagnosis))
        explained, _, diagnosis = max(scores)
        if explained >= 0.6:
            return diagnosis
        return f"Your function is wrong on {len(failed)} of {len(cases)} cases."

    def _alike(self, mine: Any, theirs: Any) -> bool:
        if isinstance(mine, Exception):
            return repr(mine) == repr(theirs)
        return is_close(mine, theirs, self.tolerance)

    def _report(self, case: tuple, result: Any) -> str:
        names, expected = inspect.signature(self.solve).parameters, self.solve(*deepcopy(case))
        lines = [f"    {name} = {_show(value)}" for name, value in zip(names, case, strict=False)]
        if isinstance(result, Exception):
            outcome = f"Your function raised {type(result).__name__}: {result}"
        else:
            outcome = f"You returned {_show(result)}\nExpected {_show(expected)}"
            given = as_numbers(result)
            if given is not None and given.shape != np.shape(expected):
                outcome += f"\nThe shape should be {np.shape(expected)}, not {given.shape}."
        return "\n".join(["The smallest case that fails:", *lines, outcome])


def _without_annotations(function: Callable) -> str:
    """A function's source with a bare `def` line, so that it runs when pasted into a lesson."""
    source = inspect.getsource(function)
    definition: Any = ast.parse(source).body[0]
    for parameter in definition.args.args:
        parameter.annotation = None
    body = source.splitlines(keepends=True)[definition.returns.end_lineno :]
    return f"def {function.__name__}({ast.unparse(definition.args)}):\n" + "".join(body)


def _run(function: Callable, case: tuple) -> Any:
    """The function's result on its own copy of the case, or the exception that it raised."""
    try:
        with np.errstate(all="ignore"):
            return function(*deepcopy(case))
    except Exception as error:
        return error


def _show(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        if value.size > 40:
            return f"an array of shape {value.shape}"
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_show, value[:40]))}]"
    return f"{value:.6g}" if isinstance(value, float) else getattr(value, "__name__", repr(value))
