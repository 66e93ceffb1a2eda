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
def test_a_lessons_links_lead_to_a_file_and_heading_of_the_course(name):
    prose = "\n".join(cell.source for cell in read(name).cells if cell.cell_type == "markdown")
    for file, anchor in re.findall(r"\]\(([\w.]*)(?:#([^)]+))?\)", prose):
        assert (ROOT / "notebooks" / file).exists()
        if anchor:
            sources = "\n".join(c.source for c in read(file.removesuffix(".ipynb") or name).cells)
            assert anchor.replace("-", " ") in re.findall(r"^#+ (.*)", sources, re.MULTILINE)


def test_the_bibliography_has_reading_for_every_lesson_and_a_work_for_every_author():
    advice, works = text_of("notebooks/bibliography.md").split("## The works")
    rows = [line.split(" | ") for line in advice.splitlines() if line.startswith("| [")]
    assert [name for name in LESSONS if name not in advice and "quiz" not in name] == []
    authors = {word for row in rows for word in re.findall(r"[A-Z][\w-]+", row[1])}
    assert [author for author in authors if f"{author}, " not in works] == []


def test_the_source_table_has_code_and_a_lesson_for_every_equation():
    text = text_of("notebooks/sources.md")
    rows = [line.split(" | ") for line in text.splitlines() if line.startswith("| ")]
    rows = [row for row in rows if "`ml." in row[1]]
    assert all(".ipynb)" in row[2] for row in rows)
    numbered = {int(n) for row in rows for n in re.findall(r"\((\d+)\)", row[0])}
    assert numbered == set(range(1, 21))


@pytest.mark.parametrize("page", ["README.md", "docs/classifiers.md"])
def test_examples_run_and_print_what_they_say(page, capsys):
    examples = re.findall(r"```python\n(.*?)```", text_of(page), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
        printed = capsys.readouterr().out.splitlines()
        said = re.findall(r"print\(.*\)  # (.*)", example) + re.findall(r"^# (.*)", example, re.M)
        assert said
        assert printed == said


def test_the_teaching_guides_settings_can_be_reached():
    settings = re.findall(
        r"`ml\.explore\.(\w+)\((.*?)\)(?:\.set\((.*?)\))?`", text_of("docs/teaching.md")
    )
    assert {name for name, *_ in settings} == set(ml.explore.__all__)
    build = cache(lambda name, given: eval(f"ml.explore.{name}({given})"))
    for name, given, arguments in settings:
        values = eval(f"dict({arguments})")
        explorer = build(name, given).set(**values)
        assert explorer.error is None
        assert {key: explorer.controls[key].value for key in values} == values
