"""From columns of text to numbers, dates and categories. What has two readings is a fault."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from minimaxlab.checks import quoted
from minimaxlab.inputs.tables import FEW_VALUES, WRITTEN_NUMBER

NO_TEXT = {"", "?", "n/a", "nan", "null", "#n/a", "#value!", "#div/0!"}
NO_VALUE = NO_TEXT | {"-", "--", "–", "—", ".", "na"}  # among words, these may be values
DIGITS = r"([1-9]\d{0,2}([%s '’]\d{3})+|\d+)"  # perhaps in groups of three
NUMBER = {  # by decimal mark; the other mark may part the groups
    point: rf"[-+]?({DIGITS % other}([{point}]\d*)?|[{point}]\d+)([eE][-+]?\d+)?"
    for point, other in (".,", ",.")
}
UNIT = r"^(?P<sign>[-+]?)(?P<before>[$€£¥]?) ?(?P<number>.*\d\.?) ?(?P<after>\D*)$"
DATE = r"\d{1,4}([-/.])\d\d?\1\d{1,4}([ T]\d.*)?"
WORDED_DATE = r"(\d\d?[ .-]+[A-Za-z]{3,9}|[A-Za-z]{3,9} \d\d?)[ ,.-]+\d\d(\d\d)?"  # 31 Jan 2024


def typed(
    cells: pd.DataFrame, separator: str, label: str, keep: Collection[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The table, and a message for each column that cannot be read with certainty."""
    values = {name: column[~column.str.casefold().isin(NO_VALUE)] for name, column in cells.items()}
    texts = {name: _without_unit(column.drop_duplicates()) for name, column in values.items()}
    fits = {n: [p for p in NUMBER if t.str.fullmatch(NUMBER[p]).all()] for n, t in texts.items()}
    # 1,234 has two readings. Other columns may show which mark this file uses for decimals.
    shown = {points[0] for points in fits.values() if len(points) == 1}
    sheet, faults = cells.where(cells != ""), []
    for name, column in values.items():
        try:
            if name == label:
                sheet[name] = _labels(cells[name])
            elif _is_codes(column.drop_duplicates(), is_kept=name in keep):
                sheet[name] = sheet[name].astype("category")
            elif fits[name]:
                point = _decimal_mark(texts[name], fits[name], shown, separator)
                numbers = _numbers(texts[name], point).set_axis(column[texts[name].index])
                sheet[name] = column.map(numbers).astype(numbers.dtype)
            elif column.str.fullmatch(WORDED_DATE).all():
                sheet[name] = _dates(column, ["mixed"])
            elif column.str.fullmatch(DATE).all():
                sheet[name] = _numbered_dates(column)
            else:
                _check_not_numbers(column)
                sheet[name] = cells[name].mask(cells[name].str.casefold().isin(NO_TEXT))
        except ValueError as fault:
            faults.append(f"Column {name!r} {fault}")
    return sheet, faults


def _is_codes(texts: pd.Series, is_kept: bool) -> bool:
    """Such as 007. A column in `keep` is codes too, unless it is plain, distinct numbers."""
    if is_kept and pd.to_numeric(texts, errors="coerce").nunique() < len(texts):
        return True
    return bool(texts.str.fullmatch(r"0\d+").any() and not texts.str.fullmatch(r"\d*[.,]\d+").any())


def _without_unit(texts: pd.Series) -> pd.Series:
    """Plain minus signs, and no currency or unit if all the values have the same one."""
    texts = texts.str.normalize("NFKC").str.replace("−", "-")
    texts = texts.str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)  # as accountants do
    parts = texts.str.extract(UNIT)
    units = parts[["before", "after"]].drop_duplicates()
    is_same = len(units) == 1 and parts.notna().all(axis=None)
    return parts["sign"] + parts["number"] if is_same else texts


def _decimal_mark(texts: pd.Series, fits: list[str], shown: set[str], separator: str) -> str:
    marked = texts[texts.str.contains("[.,]")]
    if len(fits) == 1 or marked.empty:
        return fits[0]
    mark, other = ",." if marked.str.contains(",").any() else ".,"
    is_usual = separator.startswith("sheet") or (separator != ";" and "," not in shown)
    if shown == {mark} or (mark == "." and is_usual):
        return mark
    if shown == {other} and (separator, other) not in [(",", ","), (";", ".")]:
        return other
    raise ValueError(
        f"has {marked.iloc[0]!r} on line {marked.index[0]}, where the mark may stand for decimals "
        "or thousands. Save it with no thousands mark, or with another number of decimals."
    )


def _numbers(texts: pd.Series, point: str) -> pd.Series:
    return pd.to_numeric(
        texts.str.replace(rf"[^-+\deE{point}]", "", regex=True).str.replace(",", ".")
    )


def _labels(column: pd.Series) -> Any:
    """As typed, but plain whole numbers become numbers."""
    if not column.str.fullmatch(r"-?(0|[1-9]\d*)([.,]0{1,2})?").all():
        return column
    return pd.to_numeric(column.str.replace(r"[.,]0+", "", regex=True))


def _numbered_dates(column: pd.Series) -> pd.Series:
    if column.str.match(r"\d{4}-").all():
        return _dates(column, ["ISO8601"])
    parts = column.str.extract(r"(?P<day>[^ T]*).?(?P<time>.*)")
    clock = pd.to_datetime("2000-01-01 " + parts["time"], format="mixed") - pd.Timestamp("2000")
    orders = ["%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%y/%m/%d", "%d/%m/%y", "%m/%d/%y"]
    return _dates(parts["day"].str.replace(r"[-.]", "/", regex=True), orders) + clock


def _dates(column: pd.Series, formats: list[str]) -> pd.Series:
    readings = [pd.to_datetime(column, format=form, errors="coerce", utc=True) for form in formats]
    whole = [dates for dates in readings if dates.notna().all()]
    if not column.str.contains(r"\d{4}").all():  # 55 is not known to be 2055
        whole = [dates for dates in whole if dates.max() <= pd.Timestamp.now("UTC")]
    if whole and all(dates.equals(whole[0]) for dates in whole):
        return whole[0].dt.tz_localize(None)
    raise ValueError(
        f"has dates, such as {column.iloc[0]!r}, that have no single reading. "
        "Save them as 2024-12-31, or name the column in drop=."
    )


def _check_not_numbers(column: pd.Series) -> None:
    """Refuse a column of numbers with some other things among them."""
    texts = column.drop_duplicates()
    numbers = texts[[bool(WRITTEN_NUMBER.fullmatch(text)) for text in texts]]
    n_plain = numbers.str.fullmatch("|".join(NUMBER.values())).sum()
    if len(numbers) > len(texts) / 2 and (len(numbers) > FEW_VALUES or n_plain > 5):
        dress = column.str.replace(r"[-+\d.]", "", regex=True)  # the unit, or a comma
        odd = column[dress != dress[numbers.index].mode()[0]]
        odd = column if odd.empty else odd
        raise ValueError(
            f"holds numbers, but line {odd.index[0]} has {quoted(odd.iloc[:1])} (such cells: "
            f"{len(odd):,}). Mend or empty them, or name the column in drop=, or in keep= if it "
            "holds categories."
        )
