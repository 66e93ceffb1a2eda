"""The one place that knows about files: a CSV file or a workbook, as people really save them."""

import csv
import gzip
from collections.abc import Collection
from itertools import zip_longest
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd

from minimaxlab.checks import quoted
from minimaxlab.spreadsheets.cells import NO_VALUE, typed
from minimaxlab.spreadsheets.sheets import TableError, as_names, check_names, split_sheet

Grid = list[list[str]]
TOP_LINES = 100  # how far down a title may have pushed the header
TOTAL = r"(?i)(grand )?(totals?|sum|mean|average)\W*"


def load_table(
    path: str | Path, label: str, *, keep: Collection[str] = (), drop: Collection[str] = ()
) -> tuple[pd.DataFrame, pd.Series]:
    """`X, y` from a CSV file in UTF-8 or an xlsx workbook. Prints a short note on what it did.

    The header is the first line that names `label`. Empty cells stay as gaps. Rows with no label,
    totals, and columns that only identify a row are left out. What has two readings raises one
    `ValueError` that lists every such fault.

    Parameters
    ----------
    label : the name of the column to predict
    keep : columns to keep as they are, though they look like IDs or are spelt in several ways
    drop : columns to leave out, such as those unknown when the decision is made

    Examples
    --------
    >>> from importlib.resources import files
    >>> X, y = load_table(files("minimaxlab.datasets") / "framingham.csv.gz", "TenYearCHD")
    Read 4,240 rows and 15 features. The classes of 'TenYearCHD': 0 (3,596), 1 (644).
    645 empty cells are kept as gaps.
    """
    label, keep, drop = str(label).strip(), as_names(keep), as_names(drop)
    grids = _grids(Path(path))
    form = max(grids, key=lambda name: _header(grids[name], label))
    _check_quotes(grids[form], form)
    cells, notes = _under_header(grids[form], label)
    if label not in cells:
        label = next((name for name in cells if name.casefold() == label.casefold()), label)
    if form.startswith("sheet") and len(grids) > 1:
        notes.insert(0, f"The table is that of {form}.")
    check_names(cells, [label, *keep, *drop])
    cells, more_notes = _cases(cells.drop(columns=[name for name in drop if name != label]), label)
    sheet, faults = typed(cells, form, label, keep)
    X, y, note = split_sheet(sheet, label, keep, notes + more_notes, faults)
    print(note)
    return X, y


def _grids(path: Path) -> dict[str, Grid]:
    """The cells as text: of each sheet of a workbook, or of a text file under each separator."""
    if not path.is_file():
        raise TableError(f"There is no file {path.name!r} in {str(path.parent.resolve())!r}.")
    try:
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            sheets = pd.read_excel(
                path, None, header=None, dtype=str, na_filter=False, engine="openpyxl"
            )
            return {f"sheet {name!r}": sheet.to_numpy().tolist() for name, sheet in sheets.items()}
        opener: Any = gzip.open if path.suffix == ".gz" else open
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            lines = file.readlines()
        return {s: list(csv.reader(lines, delimiter=s, skipinitialspace=True)) for s in ",;\t|"}
    except (UnicodeDecodeError, csv.Error, BadZipFile) as error:
        raise TableError(
            f"{path.name!r} cannot be read ({error}). Save it as CSV in UTF-8, or as xlsx."
        ) from None


def _header(grid: Grid, label: str) -> tuple[bool, int, int]:
    """For the likeliest header: whether it names the label, its width, and minus its place."""
    headers = [(False, 0, 0)]
    for i, row in enumerate(grid[:TOP_LINES]):
        names = [cell.strip().casefold() for cell in row if cell.strip()]
        if label.casefold() in names and len(names) > 1:
            return True, len(names), -i
        headers.append((False, len(names), -i))
    return max(headers)


def _check_quotes(grid: Grid, separator: str) -> None:
    """A quote that is never closed swallows the lines after it."""
    for line, row in enumerate(grid, 1):
        for cell in row:
            later = [text for text in cell.splitlines()[1:] if text]
            in_a_row = max(len(grid[line - 2]) - 1, 1)
            if later and all(text.count(separator) >= in_a_row for text in later[:-1] or later):
                raise TableError(
                    f"A quote opens on line {line}, and takes in whole rows. Close or remove it."
                )


def _under_header(grid: Grid, label: str) -> tuple[pd.DataFrame, list[str]]:
    """The filled rows and columns below the header, indexed by their line in the file."""
    is_named, width, top = _header(grid, label)
    if width == 0:
        raise TableError("The file is empty.")
    columns = zip_longest(*grid[-top:], fillvalue="")
    cells = pd.DataFrame(dict(enumerate(columns)), range(1 - top, len(grid) + 1), dtype=object)
    cells = cells.map(lambda cell: " ".join(cell.split()))
    cells = cells.loc[(cells != "").any(axis=1), (cells != "").any()]
    header, cells = cells.iloc[0], cells.iloc[1:]
    beyond = (cells.loc[:, cells.columns >= len(grid[-top])] != "").any(axis=1)
    if is_named and beyond.any():
        raise TableError(
            f"Line {quoted(cells.index[beyond].tolist(), 3)} has more cells than the header. Put "
            "quotes round any value with a separator in it, and give every column a name."
        )
    cells = cells[(cells != header).any(axis=1)]  # the header again, as on each printed page
    names = [name or f"Unnamed: {j}" for j, name in header.items()]
    return cells.set_axis(names, axis=1), [f"The header is on line {1 - top}."] * (top < 0)


def _cases(cells: pd.DataFrame, label: str) -> tuple[pd.DataFrame, list[str]]:
    """Without what would spoil a column of numbers: notes, totals, and rows with no label."""
    is_note = ((cells != "").sum(axis=1) == 1) & (cells.iloc[:, 0] != "") & (cells.shape[1] > 2)
    is_extra, notes = is_note.to_numpy(copy=True), []
    labels = cells[label]
    is_odd = (labels[-5:].map(labels.value_counts()) == 1) | (labels[-5:] == "")  # not a class
    for _, column in cells.items():
        says_total = column[-5:].str.fullmatch(TOTAL).to_numpy(bool)
        is_extra[-5:] |= says_total & is_odd.to_numpy()
    marks = NO_VALUE - {"-"} if (labels == "+").any() else NO_VALUE
    is_codes = labels.str.fullmatch("[A-Z]{2}|").all() and not labels.isin(["NO", "OK"]).any()
    is_unlabelled = labels.str.casefold().isin(marks - {"na"} if is_codes else marks)  # EU, NA
    if is_extra.any():
        lines = quoted(cells.index[is_extra].tolist(), 3)
        notes.append(f"Left out line {lines}: a note or a total.")
    if n_unlabelled := (is_unlabelled & ~is_extra).sum():
        notes.append(f"Left out {n_unlabelled:,} rows with no label.")
    return cells[~is_extra & ~is_unlabelled], notes
