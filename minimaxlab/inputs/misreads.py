"""The marks that a misread or untidy file leaves on a table, and the step that mends each."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pandas as pd

# A number as people write it: "1,5", "1 234", "<0.1", "12%", "$3", "3.5 kg".
WRITTEN_NUMBER = re.compile(r"\W*\d[\d.,'\s]*(e[-+]?\d+)?(\W*|\s[^\W\d]{1,5}(/\w+)?)", re.I)
DATE = re.compile(r"\s*(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([ T].*)?")
DOTTED_THOUSANDS = re.compile(r"\s*-?\d{1,3}(\.\d{3})*\s*")
ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|index)|id[\W_].*)|.*[a-z](Id|ID)")
NO_VALUE = {"?", "-", "--", ".", "nan", "n/a", "#n/a", "#value!", "#div/0!", "#ref!"}
SEPARATORS = ";\t|,"


def check_table(frame: pd.DataFrame) -> None:
    """Refuse a table that is not what its file meant."""
    check_layout(frame)
    check_complete(frame)
    for name, column in frame.items():
        is_named_id = isinstance(name, str) and ID_NAME.fullmatch(name.strip())
        if is_named_id and column.dtype.kind in "iu" and column.is_unique:
            raise identifier(name)


def check_layout(frame: pd.DataFrame) -> None:
    """Refuse the wrong separator, the wrong header line, and a saved index."""
    names = [str(name) for name in frame.columns]
    if len(set(names)) < len(names):
        repeated = sorted({name for name in names if names.count(name) > 1})
        raise ValueError(f"More than one column is called {quoted(repeated)}. Rename or drop them.")
    if frame.shape[1] == 1 and holds_text(frame.iloc[:, 0]):
        _check_separator(names[0], frame.iloc[:, 0])
    unnamed = [name for name in names if name.startswith("Unnamed: ")]
    if unnamed:
        raise ValueError(
            f"Column {quoted(unnamed)} had no name in the file. If a title stands above the "
            "header, read with skiprows=; if it is a saved index, with index_col=0; if it is "
            "empty, drop it."
        )


def check_complete(frame: pd.DataFrame) -> None:
    """Refuse missing values, blank text included."""
    missing = {name: n for name, column in frame.items() if (n := is_missing(column).sum())}
    if missing:
        where = ", ".join(f"{name!r} ({n})" for name, n in missing.items())
        raise ValueError(
            f"Missing values (NaN or blank) in columns {where}. Drop those rows with dropna(), "
            "or fill them in a Pipeline: "
            'make_pipeline(SimpleImputer(strategy="most_frequent"), classifier). '
            'Blank text becomes NaN with read_csv(..., na_values=[" "]).'
        )


def check_text(name: Any, column: pd.Series) -> None:
    """Refuse a text column that is not a set of categories."""
    if column.dtype == "category":
        return  # the user has said what it is
    counts = column.value_counts()
    texts = counts.index.astype(str).to_series()
    if texts.str.fullmatch(DATE).mean() > 0.5:
        raise not_real_numbers(name, column)
    is_number = texts.str.fullmatch(WRITTEN_NUMBER).to_numpy()
    if is_number.mean() >= 0.5 or counts[is_number].sum() > len(column) / 2:
        raise text_among_numbers(name, column)
    if marks := no_value_marks(texts.tolist()):
        raise ValueError(
            f"Column {name!r} has missing values, marked {quoted(marks)}. Read the file with "
            f'na_values={marks}, or keep the mark as a category with .astype("category").'
        )
    if len(column) >= 10 and len(counts) > 0.9 * len(column):
        _check_separator(name, column)
        raise identifier(name)


def check_spelling(subject: str, values: Iterable[Any]) -> None:
    """Refuse text values that a reader would take for the same."""
    spellings = defaultdict(list)
    for value in sorted(str(value) for value in values if isinstance(value, str)):
        letters = "".join(unicodedata.normalize("NFKC", value).split())
        spellings[letters.casefold().removesuffix(".")].append(value)
    if clashes := [group for group in spellings.values() if len(group) > 1]:
        raise ValueError(
            f"{subject} that differ only by case or spaces, a full stop, or the encoding of a "
            f"letter: {quoted(clashes)}. Make them one, for example with .str.strip().str.lower(), "
            '.str.rstrip(".") or .str.normalize("NFKC"), or rename them if they do differ.'
        )


def no_value_marks(texts: list[str]) -> list[str]:
    """Those of `texts` that files use for "no value". A dash beside a plus is a value."""
    marks = NO_VALUE - {"-", "--"} if "+" in texts else NO_VALUE
    return [text for text in texts if text.strip().casefold() in marks]


def holds_text(column: pd.Series) -> bool:
    return column.dtype.kind in "OU" and any(isinstance(value, str) for value in column)


def is_missing(column: pd.Series) -> pd.Series:
    texts = column.unique() if holds_text(column) else []
    blanks = [text for text in texts if isinstance(text, str) and not text.strip()]
    return column.isna() | column.isin(blanks) if blanks else column.isna()


def text_among_numbers(name: Any, column: pd.Series) -> ValueError:
    texts = column.astype(str)
    odd = texts[pd.to_numeric(texts, errors="coerce").isna()].unique().tolist()
    if not odd and texts.str.fullmatch(DOTTED_THOUSANDS).all() and texts.str.contains(r"\.").any():
        remedy = 'If 1.234 means 1234, read the file with thousands="."; if not, use pd.to_numeric'
    elif not odd:
        remedy = "Convert it with pd.to_numeric"
    elif str(name) in odd:
        remedy = "The header is repeated among the rows: drop those, then use pd.to_numeric"
    elif all(re.fullmatch(r"\s*[-+]?[\d.]*,[\d,.]+\s*", text) for text in odd):
        remedy = 'Read the file with decimal="," (or thousands=",", if commas group digits)'
    else:
        remedy = (
            'Read marks for "no value" with na_values=[...], decimal commas with decimal=",", '
            "and remove units, notes and total rows"
        )
    return ValueError(
        f"Column {name!r} holds numbers as text, such as {quoted(odd[:3] or [texts.iloc[0]])}. "
        f'{remedy}. If these are categories, say so before fitting with .astype("category").'
    )


def not_real_numbers(name: Any, column: pd.Series) -> ValueError:
    return ValueError(
        f"Column {name!r} holds dates, durations or complex numbers, such as {column.iloc[0]}. "
        "Turn it into plain numbers (an age in days, say), or drop it."
    )


def identifier(name: Any) -> ValueError:
    return ValueError(
        f"Column {name!r} is different on (nearly) every row, like an ID, so it says nothing "
        f"about a new row. Drop it, or read the file with index_col={name!r}."
    )


def not_split(subject: str, separator: str) -> ValueError:
    return ValueError(
        f"{subject} has {separator!r} on every row, so the file was not split into columns. "
        f'Read it with sep={separator!r} (and decimal="," if its numbers look like 1,5).'
    )


def quoted(values: Iterable[Any], most: int = 8) -> str:
    values = list(values)
    return ", ".join(map(repr, values[:most])) + (", ..." if len(values) > most else "")


def _check_separator(name: Any, column: pd.Series) -> None:
    for separator in SEPARATORS:
        if column.astype(str).str.contains(separator, regex=False).mean() > 0.9:
            raise not_split(f"Column {name!r}", separator)
