"""Lesson 12's project, on a file of the reader's own."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.course.lessons import read


def save_visits(folder, first_dose):
    rng, patient = np.random.default_rng(0), np.arange(300) // 2
    table = pd.DataFrame(
        {
            "No": range(300),
            "patient_id": patient,
            "dose": [first_dose, *(rng.normal(10 + 3 * (patient[1:] % 2)).round(2))],
            "état": np.where(patient % 2, "<b>ill", "$well$"),
        }
    )
    text = table.astype({"dose": str}).to_csv(sep=";", index=False).replace(".", ",")
    (folder / "visits.csv").write_text(f"Visits in May\n\n{text}", encoding="utf-8-sig")


def edited(text, changes):
    """The source of the lesson's code cell that holds this text, with the reader's changes."""
    cells = read("12_choosing_a_rule").cells
    source = next(cell.source for cell in cells if cell.cell_type == "code" and text in cell.source)
    for old, new in changes.items():
        assert old in source
        source = source.replace(old, new)
    return source


def test_a_readers_file_reaches_the_report_the_explorer_and_the_audit(lab):
    lab.open("12_choosing_a_rule")
    lab.run(lab.cell("import minimaxlab as ml"))
    save_visits(lab.folder, "<5")
    load = lab.cell("ml.load_table")
    source = edited(
        "ml.load_table",
        {
            'files("minimaxlab.datasets") / "spambase.csv.gz"': '"visits.csv"',
            '"type"': '"état"',
            "keep=[]": 'keep=["patient_id"]',
            "groups = None  #": 'groups = X.pop("patient_id")  #',
        },
    )
    message = lab.run(load, source).inner_text()
    assert "line 4 has '<5'" in message
    assert len(message) < 300

    save_visits(lab.folder, 9.5)
    expect(lab.run(load)).to_contain_text("Left out 'No'")
    settings = lab.cell("box = None")
    lab.run(settings, edited("box = None", {"0.05": "0.2"}))
    report = lab.run(lab.cell("rule_report(X, y"))
    expect(report).to_contain_text("risk of <b>ill")
    expect(report).to_contain_text("224 rows of 112 groups")
    expect(lab.run(lab.cell("y.nunique() == 2"))).to_contain_text("class is '$well$'")
    lab.run(lab.cell("model.summary()"))
    audit = lab.run(lab.cell("audit = ml.audit("))
    expect(audit).to_contain_text("From 38 test rows")
    expect(audit.locator("th", has_text="<b>ill")).to_have_count(1)
    expect(audit.locator("th", has_text="$well$")).to_have_count(1)
    expect(lab.run(lab.cell("audit_figure(audit)")).locator("img")).to_be_visible()
    expect(lab.notebook.locator('[data-mime-type$="jupyter.stderr"]')).to_have_count(0)
