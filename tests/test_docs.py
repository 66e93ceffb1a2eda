"""The manual's examples run, and what it names exists."""

import re
from functools import cache, reduce

import pytest

import minimaxlab as ml
from tests.course.lessons import LESSONS, ROOT, read

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("notebooks/*.md"))]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_name_and_link_exists(page):
    for name in re.findall(r"\bml((?:\.\w+)+)", text_of(page)):
        reduce(getattr, name.split(".")[1:], ml)
    links = re.findall(r"\]\(([^):#]+)[#)]", text_of(page))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("name", LESSONS)
def test_a_lessons_links_stay_within_the_course_folder(name):
    prose = "\n".join(cell.source for cell in read(name).cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\(([^)]+\.(?:ipynb|md))\)", prose)
    assert set(links) <= {file.name for file in (ROOT / "notebooks").iterdir()}


def test_the_source_table_has_code_and_a_lesson_for_every_equation():
    text = text_of("notebooks/sources.md")
    rows = [line.split(" | ") for line in text.splitlines() if line.startswith("| ")]
    rows = [row for row in rows if row[1] != "Code"]
    assert all("`ml." in row[1] and ".ipynb)" in row[2] for row in rows)
    numbered = {int(n) for row in rows for n in re.findall(r"\((\d+)\)", row[0])}
    assert numbered == set(range(1, 21))


@pytest.mark.parametrize("page", ["README.md", "docs/classifiers.md"])
def test_examples_run_and_print_what_they_say(page, capsys):
    examples = re.findall(r"```python\n(.*?)```", text_of(page), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
        printed = capsys.readouterr().out.splitlines()
        assert set(re.findall(r"print\(.*\)  # (.*)", example)) <= set(printed)
        assert printed


def test_the_teaching_guides_settings_can_be_reached():
    settings = re.findall(
        r"`ml\.explore\.(\w+)\(\)(?:\.set\((.*?)\))?`", text_of("docs/teaching.md")
    )
    assert {name for name, _ in settings} == set(ml.explore.__all__)
    build = cache(lambda name: getattr(ml.explore, name)())
    for name, arguments in settings:
        values = eval(f"dict({arguments})")
        explorer = build(name).set(**values)
        assert explorer.error is None
        assert {key: explorer.controls[key].value for key in values} == values
