"""Slips of Python rather than of mathematics, which can happen in any exercise."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from minimaxlab.checks import Array

Shape = tuple[int, ...]

# What would turn a wrong answer into the right one, and what to say if it does.
UNDOINGS: list[tuple[Callable[[Array], Array], str]] = [
    (lambda x: x / 100, "That looks like a percentage. Give a proportion: 0.15 for 15%."),
    (lambda x: -x, "The size is right, but the sign is reversed."),
    (np.flip, "The numbers are right, but in the reverse order."),
    (
        lambda x: 1 - x,
        "That is 1 minus what is asked for. Which class, or which outcome, is meant?",
    ),
    (lambda x: x - 1, "That is too large by 1. Python counts positions from 0."),
]
ADVICE_ON_ERRORS = {
    NameError: "Mind the spelling, and run the cell that defines or imports the name.",
    IndexError: "Positions are whole numbers, from 0 to one less than the length.",
    RecursionError: "The function calls itself without end.",
}


def is_blank(answer: Any) -> bool:
    """Whether this is what a stub holds or returns: `...`, or a list of `...`."""
    if isinstance(answer, list | tuple):
        return len(answer) > 0 and all(entry is ... for entry in answer)
    return answer is ...


def as_numbers(value: Any, wanted: Shape) -> Array | None:
    """`value` as floats, if it is numbers. Where one is wanted, an array of one will do."""
    try:
        numbers = None if value is None else np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return None
    if numbers is not None and wanted == () and numbers.size == 1:
        return numbers.reshape(())
    return numbers


def is_close(given: Any, expected: Any, tolerance: float) -> bool:
    """Equal in shape, and in value to within `tolerance`."""
    if given is None or expected is None or np.shape(given) != np.shape(expected):
        return False
    return bool(np.allclose(given, expected, rtol=1e-9, atol=tolerance, equal_nan=True))


def undone(is_mended_by: Callable[[Callable[[Array], Array]], bool]) -> str | None:
    """The slip whose undoing makes the answer right, if there is one."""
    return next((slip for undo, slip in UNDOINGS if is_mended_by(undo)), None)


def in_typing(answer: Any, wanted: Shape) -> str:
    """Why a typed answer is not numbers of the wanted shape."""
    entries = list(answer) if isinstance(answer, list | tuple) else [answer]
    if any(entry is ... for entry in entries):
        return "One ... is still there. Replace each of them by a number."
    if any(isinstance(entry, str) for entry in entries):
        return "Leave out the quotes, and any % or decimal comma: write 0.15, or 3 / 20."
    if len(entries) > np.prod(wanted) and all(isinstance(entry, int) for entry in entries):
        return f"{_against(answer, wanted)} A comma parts numbers: write 0.15, and 12000."
    return _against(answer, wanted)


def in_error(error: BaseException) -> str:
    """What a student can do about an exception."""
    if "broadcast" in str(error) or "matmul" in str(error):
        return "Two arrays do not line up. Print each one's .shape, and check every axis= and .T."
    if isinstance(error, TypeError) and "positional argument" in str(error):
        return "Keep the def line as it was given, and call each function with all its arguments."
    advice = (text for kind, text in ADVICE_ON_ERRORS.items() if isinstance(error, kind))
    return next(advice, "")


def in_form(result: Any, expected: Any, printed: str) -> str | None:
    """Why a function's result is not even the kind of thing that is wanted, if it is not."""
    wanted = np.shape(expected)
    given = as_numbers(result, wanted)
    if result is None:
        cause = "Printing is not returning." if printed else "Does every path reach a return?"
        return f"Your function returned nothing. {cause} End it with `return` and your result."
    if is_blank(result):
        return "Your function still ends in `return ...`. Put your result in place of the dots."
    if given is None:
        return _against(result, wanted)
    if given.shape != wanted:
        return f"{_against(result, wanted)} {_on_axes(given.shape, wanted)}"
    if np.isnan(given).any():
        return "Your result holds NaN, which comes of 0 / 0, or of the mean of nothing."
    if np.asarray(expected).dtype.kind == "i" and (given != given.round()).any():
        return (
            "Whole numbers are wanted, such as positions or labels, and you return values. "
            "min and sort give values; argmin and argsort give their positions."
        )
    return None


def _against(answer: Any, wanted: Shape) -> str:
    given = as_numbers(answer, wanted)
    kind = _kind(answer) if given is None else _in_words(given.shape)
    return f"You gave {kind}, and {_in_words(wanted)} is wanted."


def _kind(answer: Any) -> str:
    if callable(answer):
        return "a function that has not been called, with brackets"
    if isinstance(answer, Iterator):
        return "a generator, not yet turned into a list"
    if isinstance(answer, list | tuple):
        return "a list whose entries differ in length, or are not numbers"
    kinds = {str: "text", type(None): "nothing (None)"}
    return kinds.get(type(answer), f"a value of type {type(answer).__name__}")


def _in_words(shape: Shape) -> str:
    match shape:
        case ():
            return "one number"
        case (length,):
            return f"a list of {length} number{'s' * (length != 1)}"
        case (rows, columns):
            return f"a {rows} × {columns} table (rows × columns)"
    return f"an array with {len(shape)} axes"


def _on_axes(given: Shape, wanted: Shape) -> str:
    if tuple(length for length in given if length != 1) == wanted:
        return "It has a spare axis: drop keepdims, or a pair of square brackets."
    if given[::-1] == wanted:
        return "Its rows and columns are swapped, which .T undoes."
    if len(given) > len(wanted):
        return "A last sum, mean, min or max may be missing, or you return more than is asked."
    if len(given) < len(wanted):
        return "A sum, min or max may lack its axis=, or a return may stand inside a loop."
    return "Check each loop's range, and each axis: axis=0 works down columns, axis=1 along rows."
