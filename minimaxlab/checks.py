"""Checks on numbers, made once at the door so that the formulas behind it can stay bare."""

from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]  # real numbers
Indices = NDArray[np.intp]
Seed = int | np.random.Generator | np.random.RandomState | None

MAX_CELLS = 20_000_000  # the largest K x T table; solving it takes about 1 GB


class InfeasibleError(ValueError):
    """No solution exists. The message says what would make one."""


def quoted(values: Iterable[Any], most: int = 8) -> str:
    """The first few values, for a message."""
    values = list(values)
    return ", ".join(map(repr, values[:most])) + (", ..." if len(values) > most else "")


def numbers(values: ArrayLike, name: str, ndim: int | None = None) -> Array:
    """A copy of `values` as finite floats."""
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers, in rows of equal length ({error}).") from None
    if ndim is not None and (array.ndim != ndim or array.size == 0):
        kind = "list" if ndim == 1 else "table"
        raise ValueError(f"{name} must be a non-empty {kind} of numbers, not shape {array.shape}.")
    refuse(~np.isfinite(array), array, name, "it must be a finite number")
    return array


def refuse(
    is_bad: NDArray[np.bool_], array: Array, name: str, remedy: str, labels: Sequence | None = None
) -> None:
    """Raise an error that names the first bad entry, if there is one."""
    if is_bad.any():
        index = np.argwhere(is_bad)[0].tolist()
        where = index if labels is None else [labels[i] for i in index]
        raise ValueError(f"{name}{where or ''} is {array[tuple(index)]:g}: {remedy}.")


def non_negative(values: ArrayLike, name: str, ndim: int | None = None) -> Array:
    array = numbers(values, name, ndim)
    refuse(array < 0, array, name, "it cannot be negative")
    return array


def proportions(values: ArrayLike, name: str, labels: Sequence | None = None) -> Array:
    """Numbers in [0, 1], give or take floating-point error."""
    array = numbers(values, name)
    refuse(array < -1e-9, array, name, "a proportion cannot be negative", labels)
    refuse(array > 1 + 1e-9, array, name, "give proportions (0.15), not percent (15)", labels)
    return array.clip(0, 1)


def distributions(values: ArrayLike, name: str, size: int | None = None) -> Array:
    """Proportions whose last axis sums to 1. A sum that misses by rounding alone is mended."""
    array = proportions(values, name)
    if array.ndim == 0 or size not in (None, array.shape[-1]):
        raise ValueError(f"{name} needs one entry per class ({size}), but has shape {array.shape}.")
    total = array.sum(axis=-1)
    rounding = min(0.005 * array.shape[-1], 0.02) + 1e-9  # entries typed to two decimals
    refuse(np.abs(total - 1) > rounding, total, f"The sum of {name}", "it must be 1")
    return array / total[..., None]


def loss_matrix(loss: ArrayLike | None, n_classes: int) -> Array:
    """A K x K table of costs; the 0-1 loss if none is given."""
    if loss is None:
        return 1 - np.eye(n_classes)
    matrix = non_negative(loss, "loss")
    if matrix.shape != (n_classes, n_classes):
        raise ValueError(
            f"loss has shape {matrix.shape}, but {n_classes} classes need {n_classes} x "
            f"{n_classes}: a row for each true class and a column for each decision."
        )
    return matrix


def votes(values: ArrayLike, name: str, ndim: int = 2) -> Array:
    """Numbers in [-1, 1], give or take floating-point error."""
    array = numbers(values, name, ndim)
    is_outside = (array < -1 - 1e-9) | (array > 1 + 1e-9)
    refuse(is_outside, array, name, "it must lie in [-1, 1]. Rescale by bounds known in advance")
    return array.clip(-1, 1, out=array)


def row_shares(weights: ArrayLike | None, n_rows: int, name: str) -> Array:
    """Row weights, such as counts, scaled to sum to 1; equal if none are given."""
    array = np.ones(n_rows) if weights is None else non_negative(weights, name, 1)
    if len(array) != n_rows or array.sum() == 0:
        raise ValueError(f"{name} needs one number for each of the {n_rows} rows, not all 0.")
    return array / array.sum()


def shares_of_class(weights: Array, y: Indices) -> Array:
    """Row weights, scaled to sum to 1 within each class."""
    return weights / np.bincount(y, weights)[y]


def table_size(n_classes: int, n_profiles: int) -> None:
    """Refuse a table too large to solve, before any memory is taken for it."""
    if n_classes * max(n_profiles, n_classes) > MAX_CELLS:
        raise ValueError(
            f"{n_classes:,} classes by {n_profiles:,} profiles is past the limit of "
            f"{MAX_CELLS:,} cells. Use fewer profiles, or merge classes."
        )


def fraction(value: Any, name: str, *, closed: bool = False) -> float:
    """A number in (0, 1), or in [0, 1] if `closed`."""
    number = float(value) if isinstance(value, Real) else np.nan
    if not (0 <= number <= 1 if closed else 0 < number < 1):
        between = "from 0 to 1" if closed else "strictly between 0 and 1"
        raise ValueError(f"{name} must be a number {between} (0.05 for 5%), not {value!r}.")
    return number


def count(value: Any, name: str, least: int = 1) -> int:
    """A whole number of at least `least`; 1e6 counts as one."""
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not is_whole or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def choice(value: Any, name: str, options: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {list(options)}, not {value!r}.")
    return value


def generator(random_state: Seed) -> np.random.Generator:
    """A numpy generator from anything that numpy or scikit-learn accepts as a seed."""
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31))
    return np.random.default_rng(random_state)


def seed(random_state: Seed) -> int:
    """One fixed whole number, from which a fit can repeat all of its draws."""
    return int(generator(random_state).integers(2**31))
