"""Files as spreadsheets save them give the clean table, or an error whose remedy gives it."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

import minimaxlab as ml
from minimaxlab.inputs.sheets import split_sheet
from minimaxlab.inputs.tables import read_table

N = 120
RNG = np.random.default_rng(0)
SICK = np.arange(N) >= 70  # sorted by class, so that a row number gives the label away
CLEAN = pd.DataFrame(
    {
        "pressure": (120 + 10 * SICK + RNG.normal(0, 8, N)).round(1),
        "age": RNG.integers(30, 70, N),
        "ward": RNG.choice(["north", "south"], N),
        "outcome": np.where(SICK, "sick", "healthy"),
    }
)
CODED = CLEAN.assign(outcome=SICK.astype(int))
TOTALS = f"{CLEAN.pressure.sum():.1f},{CLEAN.age.sum()}"
FOOTER = {"skipfooter": 1, "engine": "python"}


def csv(table=CLEAN, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def numbered(values):
    return csv(CLEAN.assign(No=values))


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, **options):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return pd.read_csv(tmp_path / "table.csv", **options)

    return write_and_read


def assert_clean(sheet, clean=CLEAN, label="outcome"):
    X, y = split_sheet(sheet, label)
    expected = read_table(clean.drop(columns="outcome"))
    assert_frame_equal(read_table(X).set_axis(expected.columns, axis=1), expected)
    assert repr(y.tolist()) == repr(clean.outcome.tolist())


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        (csv(CLEAN.rename(columns=" {} ".format)), CLEAN),
        (csv().replace("sick\n", "sick \n", 3).replace(",healthy", ", healthy"), CLEAN),
        (csv().replace("\n", "\n,,,\n", 3) + ",,,\n,,,\n", CLEAN),
        (csv(CODED) + ",,,\n", CODED),
        (csv().replace("\n", ",,\n"), CLEAN),
        ("\ufeff\n" + csv(), CLEAN),
    ],
    ids=["headers", "labels", "empty rows", "empty row and 0/1", "empty columns", "blank line"],
)
def test_what_has_one_meaning_is_mended(read, text, clean):
    assert_clean(read(text), clean)


MISREADS = {
    "semicolons": (csv(sep=";"), "sep=';'", {"sep": ";"}),
    "tabs": (csv(sep="\t"), r"sep='\\t'", {"sep": "\t"}),
    "semicolons and commas": (csv(sep=";", decimal=","), "sep=';'", {"sep": ";", "decimal": ","}),
    "decimal commas": (csv(decimal=","), "'pressure'.*decimal=", {"decimal": ","}),
    "title": ("Clinic\n" + csv(), "title.*header=1", {"header": 1}),
    "title with a comma": ("Clinic, May\n\n" + csv(), "title.*header=1", {"header": 1}),
    "padded title": ("Clinic,,,\n,,,\n" + csv(), "title.*header=2", {"header": 2}),
    "saved index": (csv(index=True), "index_col=0", {"index_col": 0}),
    "row number": (numbered(range(N)), "'No'.*index_col='No'", {"index_col": "No"}),
    "number in class": (numbered(np.arange(N) % 70), "'No'.*ID", {"index_col": "No"}),
    "scattered ID": (numbered(RNG.choice(10**6, N)), "'No'.*ID", {"index_col": "No"}),
    "two visits each": (numbered(np.arange(N) // 2), "'No'.*ID", {"index_col": "No"}),
    "ID with a point": (numbered(20 + np.arange(N) / 1000), "'No'.*ID", {"index_col": "No"}),
    "ID, empty row": (numbered(range(N)) + ",,,,\n", "'No'.*ID", {"index_col": "No"}),
    "text ID": (numbered([f"P{i}" for i in range(N)]), "index_col='No'", {"index_col": "No"}),
    "total": (csv() + f"{TOTALS},,\n", "Row 120 is a total", FOOTER),
    "total as a class": (csv() + f"{TOTALS},all,Total\n", "Row 120 is a total", FOOTER),
    "total in a class": (csv() + f"{TOTALS},north,sick\n", "Row 120 is a total", FOOTER),
    "note": (csv() + "Source: the clinic\n", r"1 of 121 rows \(120\).*notes", FOOTER),
    "header again": (csv() + csv(CLEAN[:0]), "Row 120 repeats the header", FOOTER),
    "closing commas": (
        csv(CLEAN[:0]) + csv(header=False).replace("\n", ",\n"),
        "index_col=False",
        {"index_col": False},
    ),
}


@pytest.mark.parametrize(("text", "message", "remedy"), MISREADS.values(), ids=MISREADS)
def test_a_misread_file_names_a_remedy_that_works(read, text, message, remedy):
    with pytest.raises(ValueError, match=message):
        ml.figures.rule_report(read(text), "outcome")
    assert_clean(read(text, **remedy))


@pytest.mark.parametrize(
    ("clean", "label"), [(CLEAN, "outcome"), (CLEAN, "healthy"), (CODED, "0"), (CODED, 3)]
)
def test_a_file_with_no_header_does_not_lose_its_first_row(read, clean, label):
    text = csv(clean, header=False)
    with pytest.raises(ValueError, match="header=None"):
        split_sheet(read(text), label)
    assert_clean(read(text, header=None), clean, label=3)


@pytest.mark.parametrize("column", ["age", "ward", "outcome"])
def test_empty_cells_are_counted(read, column):
    sheet = read(csv(CLEAN.assign(**{column: CLEAN[column].mask(CLEAN.index.isin([4, 9]))})))
    with pytest.raises(ValueError, match=rf"'{column}', on 2 of 120 rows \(4, 9\).*dropna"):
        split_sheet(sheet, "outcome")
    assert_clean(sheet.dropna(), CLEAN.drop(index=[4, 9]))


@pytest.mark.parametrize("stray", ["cafe\u0301", "caf\xe9.", "\uff43af\xe9"])
def test_a_second_spelling_does_not_become_a_category(read, stray):
    text = csv().replace("north", stray, 1).replace("north", "caf\xe9")
    with pytest.raises(ValueError, match="'ward' has values that differ only.*normalize"):
        ml.figures.rule_report(read(text), "outcome")


def test_dotted_thousands_are_not_taken_for_fractions(read):
    text = csv(CLEAN.assign(age=[f"{age}.000" for age in CLEAN.age]), sep=";", decimal=",")
    with pytest.raises(ValueError, match="'age'.*thousands="):
        ml.figures.rule_report(read(text, sep=";", decimal=","), "outcome")


@pytest.mark.parametrize(
    ("sheet", "label", "message"),
    [
        (CLEAN, "Outcome", "'Outcome'. The columns are 'pressure', 'age', 'ward', 'outcome'"),
        (CLEAN, "sick", "No column is called 'sick'"),
        (CLEAN, CLEAN.outcome, "name of one column"),
        (CLEAN, "pressure", "'pressure' looks continuous"),
        (CLEAN[:0], "outcome", "no rows"),
        (CLEAN.assign(**{"outcome.1": SICK}), "outcome", "two columns called 'outcome'"),
        (pd.concat({"clinic": CLEAN}, axis=1), "outcome", "several lines"),
        (CLEAN.set_index(["pressure", "age", "ward"]), "y", "like a title"),
        ("table.csv", "outcome", "pd.read_csv"),
    ],
)
def test_a_wrong_call_says_what_is_wanted(sheet, label, message):
    with pytest.raises(ValueError, match=message):
        split_sheet(sheet, label)


def test_sound_data_is_not_refused():
    income = RNG.choice(10**6, N, replace=False)
    X, _ = split_sheet(CLEAN.assign(income=income, index=income), "outcome", ["income", "index"])
    assert_array_equal(read_table(X).income, income)
    assert_clean(CLEAN.rename(columns={"pressure": "400", "age": "410"}))  # wavelengths, say
    assert_clean(CLEAN.sort_values("age"), CLEAN.sort_values("age"))
    assert_clean(CLEAN.rename(columns={"outcome": "sick"}), label="sick")
    for load in (ml.datasets.load_framingham, ml.datasets.load_abalone, ml.datasets.load_spambase):
        assert split_sheet(load().frame, load().target.name)[0].shape == load().data.shape
    assert ml.compare_rules(np.arange(N)[:, None], SICK).table["overall"].max() < 0.1
