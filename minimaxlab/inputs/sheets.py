"""A whole table, labels included, as pandas read it from a spreadsheet's file.

These checks are stricter than the estimators': nobody has yet chosen the features, so a row
number or a total row would be learned from like anything else.
"""

import re
from collections.abc import Collection, Hashable
from typing import Any

import numpy as np
import pandas as pd

from minimaxlab.inputs import misreads
from minimaxlab.inputs.labels import read_labels
from minimaxlab.inputs.misreads import quoted

TOP_ROWS = 20  # how far down a title may have pushed the header


def split_sheet(sheet: Any, label: Any, keep: Any = ()) -> tuple[pd.DataFrame, np.ndarray]:
    """The features and labels of `sheet`, or an error that names the step which mends it.

    Only what has one meaning is mended here: empty rows, empty columns with no name, and spaces
    around a header or a label. `keep` names columns that look like IDs but are measurements.
    """
    if not isinstance(sheet, pd.DataFrame):
        raise ValueError(
            f"The table must be a DataFrame, not a {type(sheet).__name__}. Read a file with "
            "pd.read_csv first; for arrays X and y, use compare_rules(X, y)."
        )
    if not isinstance(label, Hashable):
        raise ValueError("label must be the name of one column, not its values or a list.")
    sheet, label = sheet.rename(columns=_stripped), _stripped(label)
    _check_header(sheet, label)
    sheet = _without_blanks(sheet)
    misreads.check_layout(sheet)
    keep = [_stripped(name) for name in ([keep] if np.isscalar(keep) else keep)]
    for name in [label, *keep]:
        if name not in sheet.columns:
            columns = quoted(sheet.columns, most=200)
            raise ValueError(f"No column is called {name!r}. The columns are {columns}.")
    if (copy := f"{label}.1") in sheet.columns:  # as pandas renames a repeated name
        raise ValueError(f"The file has two columns called {label!r}. Drop {copy!r}, or rename it.")
    _check_rows(sheet)
    _check_cells(sheet)
    labels = _labels(sheet[label])
    return _without_ids(sheet.drop(columns=label), labels, keep), labels


def _check_header(sheet: pd.DataFrame, label: Any) -> None:
    """Refuse a header that was not split, that lies further down, or that is a row of data."""
    if sheet.columns.nlevels > 1:
        raise ValueError("The header has several lines. Choose one of them, as in header=1.")
    # pandas moves leading fields to the index when the first line is shorter than the rest.
    top = sheet.head(TOP_ROWS).reset_index(allow_duplicates=True).map(_stripped)
    if label not in sheet.columns:
        for position, row in enumerate(top.to_numpy().tolist()):
            if isinstance(label, str) and label in row and _is_all_text(sheet):
                raise ValueError(
                    f"The name {label!r} is among the rows, so a title stands above the header. "
                    f"Read the file with header={position + 1}, or skip lines with skiprows=."
                )
        _check_separator(sheet, top)
        if sheet.shape[1] == 1 and sheet.index.nlevels > 1:
            raise ValueError("The first line looks like a title, not a header. Use skiprows=1.")
    if _header_is_data(sheet, label):
        raise ValueError(
            f"The column names ({quoted(sheet.columns)}) look like a row of data. If the file has "
            "no header line, read it with header=None: the columns are then called 0, 1, 2, ..."
        )


def _is_all_text(sheet: pd.DataFrame) -> bool:
    """A header among the rows turns every column that is not empty into text."""
    return bool(_numbers(sheet).isna().all(axis=None))


def _check_separator(sheet: pd.DataFrame, top: pd.DataFrame) -> None:
    lines = ["".join(map(str, row)) for row in top.to_numpy().tolist()]
    for separator in misreads.SEPARATORS:
        if sum(separator in line for line in lines) > len(lines) / 2 and (
            sheet.shape[1] == 1 or any(separator in str(name) for name in sheet.columns)
        ):
            raise misreads.not_split("The table", separator)


def _header_is_data(sheet: pd.DataFrame, label: Any) -> bool:
    """Whether most names, the label's among them, could be values of their own columns."""

    def is_value(name: Any, column: pd.Series) -> bool:
        if not isinstance(name, str):
            return False
        text = re.sub(r"\.\d+$", "", name)  # pandas numbers a repeated name: "0", "0.1"
        if misreads.holds_text(column):
            share = column.map(_stripped).isin([name, text]).mean()
            return share > _repeats_header(sheet).mean()
        return bool(re.fullmatch(r"[-+]?[\d.,]+|true|false", text, re.IGNORECASE))

    verdicts = {name: is_value(name, column) for name, column in sheet.items()}
    return verdicts.get(label, True) and sum(verdicts.values()) > len(verdicts) / 2


def _without_blanks(sheet: pd.DataFrame) -> pd.DataFrame:
    is_blank = np.zeros(sheet.shape, bool)
    for j, (_, column) in enumerate(sheet.items()):
        is_blank[:, j] = misreads.is_missing(column)
    if is_blank.all():
        raise ValueError("The table has no rows. If dropna() took them, drop empty columns first.")
    is_unnamed = np.array([str(name).startswith("Unnamed: ") for name in sheet.columns])
    return sheet.loc[~is_blank.all(axis=1), ~(is_unnamed & is_blank.all(axis=0))].infer_objects()


def _check_rows(sheet: pd.DataFrame) -> None:
    """Refuse rows that are not cases."""
    numbers = _numbers(sheet)
    numbers = numbers.loc[:, (numbers.fillna(0) != 0).sum() > 3]
    cells, sums = numbers.to_numpy(float), numbers.sum().to_numpy(float)
    is_sum = np.isclose(2 * cells, sums, rtol=1e-3, atol=0) & (cells != 0)
    kinds = {
        "repeats the header": _repeats_header(sheet),
        "is a total of the other rows": is_sum.sum(axis=1) > np.isfinite(cells).sum(axis=1) / 2,
    }
    for kind, is_that in kinds.items():
        if rows := sheet.index[is_that].tolist():
            raise ValueError(
                f"Row {quoted(rows)} {kind}. Delete it from the file, or skip it with skiprows= "
                '(or skipfooter=1, engine="python", if it is the last line).'
            )


def _repeats_header(sheet: pd.DataFrame) -> np.ndarray:
    """Which rows hold the name of every column, as text."""
    matches = np.ones(len(sheet), bool)
    for name, column in sheet.items():
        if not misreads.holds_text(column):
            return np.zeros(len(sheet), bool)
        matches &= column.map(_stripped).isin([name]).to_numpy()
    return matches


def _check_cells(sheet: pd.DataFrame) -> None:
    is_blank = sheet.apply(misreads.is_missing)
    if empty := sheet.columns[is_blank.all()].tolist():
        raise ValueError(
            f"Column {quoted(empty)} is empty. If each row of the file ends with a separator, "
            "read it with index_col=False; otherwise drop the column."
        )
    if rows := sheet.index[is_blank.any(axis=1)].tolist():
        raise ValueError(
            f"Empty cells in column {quoted(sheet.columns[is_blank.any()])}, on {len(rows):,} of "
            f"{len(sheet):,} rows ({quoted(rows, 3)}). Remove total rows and notes; then drop "
            "incomplete rows with table.dropna(), or fill them with table.fillna(...). Cells of "
            'spaces need skipinitialspace=True; "NA" or "None" as values, keep_default_na=False.'
        )


def _looks_like_id(column: pd.Series, labels: np.ndarray) -> bool:
    """Whole numbers that count rows or hardly repeat; or any that rise through a sorted file."""
    n_distinct = column.nunique()
    counts_rows = n_distinct > 10 and column.diff().abs().eq(1).mean() > 0.8
    if (column % 1 == 0).all() and (counts_rows or n_distinct > 0.9 * len(column)):
        return True
    is_in_order = column.is_monotonic_increasing or column.is_monotonic_decreasing
    is_sorted_by_class = (labels[1:] != labels[:-1]).sum() < len(pd.unique(labels))
    return bool(n_distinct > 10 and is_in_order and is_sorted_by_class)


def _without_ids(features: pd.DataFrame, labels: np.ndarray, keep: Collection) -> pd.DataFrame:
    """Refuse numeric IDs. What is in `keep` becomes floats, which no later check takes for one."""
    numbers = _numbers(features)
    for name, column in numbers.items():
        if name not in keep and _looks_like_id(column, labels):
            raise ValueError(
                f"Column {name!r} looks like an ID or a row number, which gives the label away if "
                f"the file is sorted by class. Read the file with index_col={name!r}, or drop "
                f"the column. If it is a measurement, pass keep={[*keep, name]}."
            )
    return features.astype({name: float for name in keep if name in numbers})


def _labels(column: pd.Series) -> np.ndarray:
    labels = read_labels(column.astype(object).map(_stripped), f"Column {column.name!r}")
    return labels.astype(int) if labels.dtype.kind == "f" else labels  # an empty row made 1 a 1.0


def _numbers(sheet: pd.DataFrame) -> pd.DataFrame:
    is_real = [dtype.kind in "iuf" for dtype in sheet.dtypes]
    return sheet.loc[:, is_real].astype(float)


def _stripped(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value
