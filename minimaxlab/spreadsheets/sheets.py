"""From a whole sheet to features and labels.

Nobody has chosen the features yet, so a row number or a total would be learned from like anything
else. They are left out here, and named in a note.
"""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from minimaxlab.checks import quoted
from minimaxlab.inputs.labels import fit_labels, lookalikes, plain_spelling

ID_NAME = re.compile(r"(?i:(.*[\W_])?id|id[\W_].*|index)|.*[a-z](Id|ID)")


class TableError(ValueError):
    """The fault is in the file, so a notebook shows the message without our code."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def as_names(names: Any) -> list:
    return [_stripped(name) for name in ([names] if np.isscalar(names) else names)]


def check_names(sheet: pd.DataFrame, wanted: Sequence) -> None:
    if missing := [name for name in wanted if name not in sheet.columns]:
        raise TableError(
            f"No column is called {quoted(missing)}. The header has {quoted(sheet.columns, 60)}."
        )
    if twice := sheet.columns[sheet.columns.duplicated()].tolist():
        raise TableError(f"More than one column is called {quoted(twice)}. Rename them.")


def split_sheet(
    sheet: pd.DataFrame,
    label: Any,
    keep: Collection = (),
    notes: Sequence = (),
    faults: Sequence = (),
) -> tuple[pd.DataFrame, pd.Series, str]:
    """The features, the labels and a note. `notes` and `faults` are those that are known so far."""
    sheet, label = sheet.rename(columns=_stripped), _stripped(label)
    keep, notes, faults = as_names(keep), list(notes), list(faults)
    check_names(sheet, [label, *keep])
    if n_unlabelled := sheet[label].isna().sum():
        sheet = sheet[sheet[label].notna()]
        notes.append(f"Left out {n_unlabelled:,} rows with no label.")
    if len(sheet) == 0:
        raise TableError("The table has no row with a label.")
    if _ends_in_a_total(sheet):
        sheet = sheet.iloc[:-1]
        notes.append("Left out the last row: it is the total of the others.")
    sheet = sheet.reset_index(drop=True).infer_objects()

    reasons = {n: _why_useless(n, c) for n, c in sheet.items() if n not in (label, *keep)}
    if useless := {name: reason for name, reason in reasons.items() if reason}:
        sheet = sheet.drop(columns=list(useless))
        listed = ", ".join(f"{name!r} ({reason})" for name, reason in useless.items())
        notes.append(f"Left out {listed}. To keep one, name it in keep=.")
    for name, column in sheet.items():
        if column.dtype.kind == "O" and column.dtype != "category":
            if name in keep:
                sheet[name] = column.astype("category")
            else:
                sheet[name] = _spelt_one_way(column.map(_stripped), notes, faults)

    X, y = sheet.drop(columns=label), sheet[label]
    if y.dtype.kind == "f" and (y % 1 == 0).all():  # a gap made them floats
        y = y.astype(int)
    try:
        fit_labels(y.astype("category"), len(y))
    except ValueError as fault:
        faults.append(f"Is {label!r} the right label? {fault}")
    if X.shape[1] == 0:
        faults.append(" ".join(["No feature is left.", *notes]))
    if faults:
        raise TableError("\n".join(faults))
    if n_gaps := X.isna().to_numpy().sum():
        notes.append(f"{n_gaps:,} empty cells are kept as gaps.")
    sizes = ", ".join(f"{k!r} ({n:,})" for k, n in y.value_counts().sort_index().head(12).items())
    first = f"Read {len(X):,} rows and {X.shape[1]:,} features. The classes of {label!r}: {sizes}."
    return X, y, "\n".join([first, *notes])


def _ends_in_a_total(sheet: pd.DataFrame) -> bool:
    numbers = sheet.select_dtypes("number").astype(float)
    numbers = numbers.loc[:, ((numbers.fillna(0) != 0).sum() > 5) & numbers.iloc[-1].notna()]
    is_sum = np.isclose(numbers.iloc[-1], numbers.iloc[:-1].sum(), rtol=1e-3, atol=0)
    return bool(is_sum.sum() > len(is_sum) / 2)


def _why_useless(name: Any, column: pd.Series) -> str | None:
    values, n_distinct = column.dropna(), column.nunique()
    is_number = column.dtype.kind in "iuf"
    if values.empty:
        return "empty"
    if str(name).startswith("Unnamed: "):
        return "no name, like a saved index"
    if len(values) < 10:
        return None
    is_whole = is_number and (values % 1 == 0).all()
    if ID_NAME.fullmatch(str(name)) and n_distinct > 12 and (is_whole or not is_number):
        return "an ID"
    if is_number and n_distinct > 9:
        in_turn = values.sort_values() if values.is_unique else values
        return "counts the rows" if in_turn.diff().abs().eq(1).mean() > 0.8 else None
    is_text = column.dtype.kind == "O"
    return "differs on every row" if is_text and n_distinct > 0.95 * len(values) else None


def _spelt_one_way(column: pd.Series, notes: list[str], faults: list[str]) -> pd.Series:
    """Yes and yes become the commoner of the two. AA and Aa may be two things."""
    counts = column.value_counts()
    for spellings in lookalikes(counts.index):
        plain, usual = plain_spelling(spellings[0]), max(spellings, key=counts.get)
        is_a_word = all(
            text in (text.lower(), text.upper(), text.title(), text.capitalize())
            for text in spellings
        )
        if (len(plain) <= 2 and plain != "no") or not is_a_word:
            faults.append(
                f"Column {column.name!r} has {quoted(spellings)}. If those are one value, spell it "
                "one way. If they differ, name the column in keep=."
            )
        else:
            column = column.replace(spellings, usual)
            notes.append(f"In {column.name!r}, {quoted(spellings)} are all read as {usual!r}.")
    return column


def _stripped(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value
