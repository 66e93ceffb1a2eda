"""Class labels, and the priors, bounds, caps and losses that are given by label."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from minimaxlab import checks
from minimaxlab.checks import Array, Indices, quoted
from minimaxlab.minimax.box import Box, box_for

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


def read_prior(prior: Any, classes: np.ndarray) -> Array:
    """A prior in class order, from a list in that order or from {label: proportion}."""
    if isinstance(prior, Mapping | pd.Series):
        _check_all_named(list(prior.keys()), classes, "prior")
        prior = [dict(prior)[label] for label in classes.tolist()]
    prior = checks.numbers(prior, "prior", 1)
    if len(prior) == len(classes):
        checks.proportions(prior, "prior", classes.tolist())
    return checks.distributions(prior, "prior", len(classes))


def read_box(box: Any, classes: np.ndarray) -> Box:
    """A Box, from one in class order or from {label: (low, high)}; other classes are free."""
    if not isinstance(box, Mapping):
        return box_for(len(classes), box)
    lower, upper = np.zeros(len(classes)), np.ones(len(classes))
    for label, pair in box.items():
        k, bounds = class_number(label, classes, "box"), checks.proportions(pair, f"box[{label!r}]")
        if bounds.shape != (2,) or bounds[0] > bounds[1]:
            raise ValueError(f"box[{label!r}] is {pair!r}: give (low, high), with low <= high.")
        lower[k], upper[k] = bounds
    return Box(lower, upper)


def read_caps(alpha: Any, classes: np.ndarray) -> dict[int, float]:
    """{class number: cap} in class order, from {label: cap}. A number caps the first class."""
    if not isinstance(alpha, Mapping | pd.Series):
        return {0: checks.fraction(alpha, "alpha")}
    if len(alpha) == 0:
        raise ValueError("alpha names no class. Give {label: cap} for at least one.")
    caps = {
        class_number(label, classes, "alpha"): checks.fraction(cap, f"alpha[{label!r}]")
        for label, cap in alpha.items()
    }
    return dict(sorted(caps.items()))


def read_protected(protected: Any, classes: np.ndarray) -> int:
    """0 or 1: the place of the protected label among two sorted classes; the first by default."""
    if len(classes) != 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} classes "
            f"({quoted(classes.tolist())}): merge all but the protected one, as in y == label."
        )
    return 0 if protected is None else class_number(protected, classes, "protected")


def read_loss(loss: Any, classes: np.ndarray) -> Array:
    """A loss in class order, from a table in that order or a DataFrame labelled by class."""
    if isinstance(loss, pd.DataFrame):
        _check_all_named(loss.index.tolist(), classes, "The index of loss")
        _check_all_named(loss.columns.tolist(), classes, "The header of loss")
        known = classes.tolist()
        rows, columns = ([axis.tolist().index(label) for label in known] for axis in loss.axes)
        loss = loss.iloc[rows, columns].apply(pd.to_numeric, errors="coerce").to_numpy(float)
        checks.refuse(~(loss >= 0), loss, "loss", "it must be a number, 0 or more", known)
    return checks.loss_matrix(loss, len(classes))


def _continuous(name: str) -> ValueError:
    return ValueError(
        f"Unknown label type: {name} looks continuous, or like an ID, not like class labels. "
        "Cut a measurement into classes first, for example with pd.cut."
    )


def _check_all_named(labels: list, classes: np.ndarray, name: str) -> None:
    named = [class_number(label, classes, name) for label in labels]
    if wrong := [label for k, label in enumerate(classes.tolist()) if named.count(k) != 1]:
        raise ValueError(f"{name} needs exactly one entry for class {quoted(wrong)}.")
