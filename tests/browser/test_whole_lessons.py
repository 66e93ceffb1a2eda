"""Every lesson in real JupyterLab: before it runs, after it runs, and as slides."""

import pytest
from playwright.sync_api import expect

from tests.course.lessons import LESSONS, read

PICTURES = ".jp-RenderedImage img"
OVERFLOW = """cells => Math.max(...cells.map(cell => {
    const parts = ".jp-RenderedMarkdown, .jp-OutputArea-output, .cm-scroller"
    const sideways = [...cell.querySelectorAll(parts)]
    const below = cell.getBoundingClientRect().bottom - cells[0].getBoundingClientRect().top + 10
    return Math.max(below - innerHeight, ...sideways.map(e => e.scrollWidth - e.clientWidth - 2))
}))"""


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_shows_its_pictures_runs_and_presents(lab, name):
    cells = read(name).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    n_pictures = sum("image/png" in output.get("data", {}) for output in outputs)
    n_explorers = sum("minimaxlab" in output.get("metadata", {}) for output in outputs)
    lab.open(name)
    expect(lab.notebook.locator(PICTURES)).to_have_count(n_pictures)

    lab.run_all()
    last_prompt = lab.notebook.locator(".jp-CodeCell .jp-InputPrompt").last
    n_code = sum(cell.cell_type == "code" for cell in cells)
    expect(last_prompt).to_have_text(f"[{n_code}]:", timeout=240_000)
    expect(lab.explorers.locator("img")).to_have_count(n_explorers)
    problems = lab.notebook.locator('[data-mime-type$="jupyter.stderr"]').all_inner_texts()
    assert [text for text in problems if text.strip()] == []
    expect(lab.notebook.locator("mjx-merror")).to_have_count(0)
    assert lab.outside_requests == []

    lab.notebook.locator("details").evaluate_all("all => all.forEach(d => { d.open = true })")
    starts = [i for i, cell in enumerate(cells) if "slideshow" in cell.metadata]
    with lab.presenting():
        overflow = {i: lab.slide(i).evaluate_all(OVERFLOW) for i in starts}
    assert starts[0] == 0
    assert {cell: pixels for cell, pixels in overflow.items() if pixels > 0} == {}
