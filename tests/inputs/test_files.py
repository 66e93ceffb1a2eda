"""Files as spreadsheets save them give the clean table, or one message that names the causes."""

from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import minimaxlab as ml

N = 120
RNG = np.random.default_rng(0)
SICK = np.arange(N) >= 70  # sorted by class, so that a row number gives the label away
CLEAN = pd.DataFrame(
    {
        "pressure": (120 + 10 * SICK + RNG.normal(0, 8, N)).round(1),
        "income": RNG.choice(np.arange(1000, 2 * 10**6), N, replace=False),
        "ward": RNG.choice(["north", "Zürich, süd"], N),
        "outcome": np.where(SICK, "yes", "no"),
    }
)
TOTALS = f"{CLEAN.pressure.sum():.1f},{CLEAN.income.sum()}"
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(0, 300, N), "D")


def csv(table=CLEAN, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def with_column(**columns):
    return csv(CLEAN.assign(**columns))


def but_first(name, value):
    return with_column(**{name: [value, *CLEAN[name][1:]]})


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, label="outcome", **options):
        (tmp_path / "table.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        X, y = ml.load_table(tmp_path / "table.csv", label, **options)
        return X.join(y)

    return write_and_load


def assert_same(table, expected=CLEAN):
    assert_frame_equal(table, expected.reset_index(drop=True), check_dtype=False, check_like=True)
    assert table.income.dtype.kind == expected.income.dtype.kind


SAME = {
    "plain": (csv(), "120 rows and 3 features. The classes of 'outcome': 'no' (70), 'yes' (50)."),
    "semicolons": (csv(sep=";", decimal=","), ""),
    "quoted decimal commas": (csv(decimal=","), ""),
    "tabs": (csv(sep="\t"), ""),
    "BOM and CRLF": ("\ufeff" + csv(lineterminator="\r\n"), ""),
    "title": ("The outcome; May, 2024\n\n" + csv(sep=";"), "header is on line 3"),
    "padded title": ("outcome,,,\n,,,\n" + csv(), "header is on line 3"),
    "empty rows and columns": (csv().replace("\n", ",,\n,,,\n", 3) + "\n\n", ""),
    "spaces": (csv(CLEAN.rename(columns=" {} ".format)).replace("no\n", "no\xa0\n", 5), ""),
    "thousands": (with_column(income=CLEAN.income.map("{:,}".format)), ""),
    "currency": (with_column(income=CLEAN.income.map("{:_} €".format).str.replace("_", " ")), ""),
    "saved index": (csv(index=True), "'Unnamed: 0' (no name"),
    "row number": (with_column(No=RNG.permutation(N)), "'No' (counts the rows)"),
    "number in class": (with_column(No=np.arange(N) % 70), "'No' (counts the rows)"),
    "ID": (with_column(patient_id=RNG.choice(10**6, N // 2).repeat(2)), "'patient_id' (an ID)"),
    "names": (with_column(name=[f"P{i}" for i in range(N)]), "'name' (differs on every row)"),
    "Yes and yes": (csv().replace("yes\n", "Yes.\n", 3), "'Yes.', 'yes' are all read as 'yes'"),
    "total": (csv() + f"{TOTALS},,\n", "1 rows with no label"),
    "named total": (csv() + f"Total,{CLEAN.income.sum()},,50\n", "line 122: a note or a total"),
    "total in a class": (csv() + f"{TOTALS},north,yes\n", "the total of the others"),
    "note": (csv(CLEAN.iloc[:, ::-1]) + "Source: the clinic\n", "line 122: a note"),
    "header again": (csv() + csv(CLEAN[:0]), ""),
    "no label": (csv() + "1.5,2,north,\n1.5,2,north,NA\n", "2 rows with no label"),
}


@pytest.mark.parametrize(("text", "note"), SAME.values(), ids=SAME)
def test_an_ordinary_file_gives_the_clean_table(load, capsys, text, note):
    assert_same(load(text))
    assert note in capsys.readouterr().out


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    table = CLEAN.assign(seen=DAYS, dose=1.125, code=np.where(SICK, "007", "12"))
    with pd.ExcelWriter(tmp_path / "clinic.xlsx") as book:
        pd.DataFrame({"About this file": ["made up"]}).to_excel(book, sheet_name="cover")
        table.to_excel(book, sheet_name="data", startrow=2, startcol=1)
    X, y = ml.load_table(tmp_path / "clinic.xlsx", "outcome")
    assert_same(X.join(y).astype({"code": object}), table)


@pytest.mark.parametrize("mark", ["", "?", "NA", "#N/A", "-"])
def test_an_empty_cell_stays_a_gap(load, capsys, mark):
    gap = CLEAN.assign(income=CLEAN.income.mask(CLEAN.index == 0))
    assert_same(load(but_first("income", mark)), gap)
    assert "1 empty cells" in capsys.readouterr().out


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%d-%b-%y", "%d/%m/%Y %H:%M"],
)
def test_dates_with_one_reading(load, form):
    times = DAYS + pd.Timedelta(minutes=510 * ("%H" in form))
    assert (load(with_column(seen=times.strftime(form))).seen == times).all()


def test_the_label_is_found_in_any_case(load):
    assert_same(load(csv(), "OUTCOME"))


def test_values_that_look_like_marks_are_values(load):
    table = CLEAN.assign(ward=["good"] * (N - 1) + ["average"], outcome=np.where(SICK, "NA", "EU"))
    assert_same(load(csv(table)), table)


def test_a_kept_column_of_codes_is_not_read_as_numbers(load):
    codes = RNG.choice(["250.1", "250.10"], N)
    assert load(with_column(icd=codes), keep="icd").icd.tolist() == codes.tolist()


def test_a_text_may_have_several_lines(load):
    assert set(load(with_column(ward="Top floor, left\nring twice")).ward) == {
        "Top floor, left ring twice"
    }


def test_a_text_may_have_paragraphs(load):
    assert set(load(with_column(ward="Top floor\n\nring twice")).ward) == {"Top floor ring twice"}


def test_what_was_typed_is_kept(load):
    table = CLEAN.assign(
        code=RNG.choice(["007", "7", "12"], N),
        gene=RNG.choice(["AA", "Aa", "aa"], N),
        rooms=RNG.choice(["1 bed", "2 bed", "studio", "None"], N),
        No=range(N),
        outcome=SICK.astype(int),
    )
    loaded = load(csv(table), keep=["gene", "No"], drop="ward")
    assert_same(loaded.astype({"code": object, "gene": object}), table.drop(columns="ward"))
    assert loaded.outcome.dtype.kind == "i"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (csv().encode("cp1252"), "UTF-8"),
        (csv().encode("utf-16"), "UTF-8"),
        ("", "empty"),
        (csv(CLEAN[:0]), "no row"),
        (csv(header=False), "No column is called 'outcome'"),
        (csv(sep=";").replace("outcome", "result"), "'pressure', 'income', 'ward', 'result'"),
        (csv().replace("ward", "income"), "More than one column is called 'income'"),
        (csv().replace('"', ""), "Line .* more cells than the header"),
        (but_first("pressure", "<90"), "'pressure' holds numbers, but line 2 has '<90'"),
        (but_first("pressure", "120,5"), "'pressure' holds numbers, but line 2 has '120,5'"),
        (csv(CLEAN.assign(pressure=7, income="1,234"), sep=";"), "'income'.*decimals or thousands"),
        (csv(CLEAN.assign(ward="x")).replace(",x,", ',"x,', 1), "quote opens on line 2"),
        (csv(CLEAN.assign(pressure="1.234", asked="1,2")), "'pressure'.*decimals or thousands"),
        (with_column(pressure=[*CLEAN.pressure[:-1].astype(str) + "kg", "9lb"]), "121 has '9lb'"),
        (with_column(pressure=CLEAN.pressure.where(CLEAN.index < 40, "<0.1")), "42 has '<0.1'"),
        (with_column(seen="01/02/2024"), "'seen' has dates"),
        (with_column(seen="24-01-15"), "'seen' has dates"),
        (with_column(born="25/12/66"), "'born' has dates"),
        (with_column(gene=RNG.choice(["AABB", "AaBb"], N)), "'gene' has 'AABB', 'AaBb'"),
        (with_column(gene=RNG.choice(["AA", "Aa"], N)), "'gene' has 'AA', 'Aa'.*keep="),
        (with_column(outcome=CLEAN.pressure), "right label.*continuous"),
        (with_column(outcome="yes"), "only one class"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) and len(value) < 60 else "",
)
def test_an_unclear_file_names_the_cause(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_all_faults_come_in_one_short_message(load):
    table = CLEAN.assign(seen="01/02/2024", income=["n.d.", *CLEAN.income[1:]], outcome="yes")
    with pytest.raises(ValueError, match="(?s)'income'.*'seen'.*one class") as caught:
        load(csv(table))
    assert caught.value._render_traceback_() == [str(caught.value)]
    assert len(str(caught.value).splitlines()) == 3


def test_a_missing_file_says_where_it_was_sought(tmp_path):
    with pytest.raises(ValueError, match=f"no file 'absent.csv' in .*{tmp_path.name}"):
        ml.load_table(tmp_path / "absent.csv", "outcome")


@pytest.mark.parametrize("name", ["framingham", "abalone", "spambase"])
def test_the_bundled_files_read_as_pandas_reads_them(name):
    file = files("minimaxlab.datasets") / f"{name}.csv.gz"
    expected = pd.read_csv(file)
    X, y = ml.load_table(file, expected.columns[-1])
    assert_frame_equal(X.join(y), expected, check_dtype=False)
