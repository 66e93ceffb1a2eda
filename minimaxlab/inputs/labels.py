"""Class labels."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from minimaxlab import checks
from minimaxlab.checks import Indices, quoted

NO_LABEL = {"", "?", "nan", "n/a", "#n/a"}


def read_labels(y: Any, name: str = "y", trusted: bool = False) -> np.ndarray:
    """`y` as a flat array of class labels, none missing and all of one kind.

    Their spelling is checked too, unless they are `trusted` or have a `category` dtype.
    """
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    trusted = trusted or is_category(y)
    if isinstance(y, list | tuple | pd.Series | pd.Categorical) and np.ndim(y) == 1:
        y = np.array(y, dtype=object)  # so that a NaN or a number among text stays what it is
    column = pd.Series(column_or_1d(y, warn=True)).infer_objects()
    distinct = column.dropna().unique().tolist()
    texts = [label for label in distinct if isinstance(label, str)]
    blanks = [] if trusted else [text for text in texts if plain_spelling(text) in NO_LABEL]
    if n_missing := column.isna().sum() + (column.isin(blanks).sum() if blanks else 0):
        marks = quoted(blanks) or "NaN"
        raise ValueError(f"{name} has {n_missing} missing labels ({marks}). Drop those rows.")
    if 0 < len(texts) < len(distinct):
        raise ValueError(f"{name} mixes text and numbers: {quoted(distinct)}. Use one kind.")
    if not trusted:
        check_spelling(name, texts)
    if column.dtype.kind == "f" and not (np.isfinite(column) & (column == column.round())).all():
        raise _continuous(name)
    return column.to_numpy(None if column.dtype.kind in "biuf" else object)


def fit_labels(y: Any, n_rows: int) -> tuple[np.ndarray, Indices]:
    """The sorted classes of a training set, and each row's class number."""
    labels = read_labels(y)
    if len(labels) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but y has {len(labels)} labels.")
    numbers, classes = pd.factorize(labels, sort=True)
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {quoted(classes.tolist())}: two are needed.")
    if n_rows > 20 and len(classes) > n_rows / 2:
        raise _continuous("y")
    checks.table_size(len(classes), len(classes))
    return classes, numbers


def scorer_labels(classes: np.ndarray) -> np.ndarray:
    """The user's own labels. scikit-learn takes no intervals or dates, so those are numbered."""
    is_plain = isinstance(classes[0], str | Real | np.bool_)
    return classes if is_plain else np.arange(len(classes))


def class_number(label: Any, classes: np.ndarray, name: str) -> int:
    known = classes.tolist()
    if label not in known:
        raise ValueError(f"{name} names {label!r}, but the classes are {quoted(known)}.")
    return known.index(label)


def is_category(y: Any) -> bool:
    """Whether the user has said, in pandas or elsewhere, that these are categories."""
    dtype = str(getattr(y, "dtype", getattr(y, "type", ""))).lower()
    return dtype.startswith(("categor", "enum", "dictionary"))


def plain_spelling(text: str) -> str:
    """`text` without case, spaces, a last full stop, or a letter's second form."""
    return "".join(unicodedata.normalize("NFKC", text).split()).casefold().removesuffix(".")


def lookalikes(values: Iterable[Any]) -> list[list[str]]:
    """The sets of texts among `values` that a reader would take for the same."""
    spellings = defaultdict(list)
    for text in sorted({str(value) for value in values if isinstance(value, str)}):
        spellings[plain_spelling(text)].append(text)
    return [texts for texts in spellings.values() if len(texts) > 1]


def check_spelling(name: str, labels: Iterable[Any]) -> None:
    if clashes := lookalikes(labels):
        raise ValueError(
            f"{name} has labels that differ only by case or spaces: {quoted(clashes)}. Make them "
            'one, as with .str.strip().str.lower(). If they do differ, use .astype("category").'
        )


def _continuous(name: str) -> ValueError:
    return ValueError(
        f"Unknown label type: {name} looks continuous, or like an ID, not like class labels. "
        "Cut a measurement into classes first, for example with pd.cut."
    )
