"""A student restarts, saves, leaves, and comes back, at home or from Binder."""

import base64
from io import BytesIO

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.lab import SUMMARY

REVIVAL = "run the cells down to this one"


@pytest.mark.parametrize("ending", ["restart", "shut down", "crash"])
def test_without_its_kernel_an_explorer_says_how_to_revive_it(lab, ending):
    lab.open("00_start_here")
    cell = lab.cell("play_nature")
    lab.run(cell)
    expect(cell.locator(".noUi-handle").first).to_be_visible()
    expect(cell.get_by_text(REVIVAL)).to_be_hidden()
    if ending == "restart":
        lab.restart()
    elif ending == "shut down":
        lab.choose("Kernel", "Shut Down Kernel")
    else:
        lab.click(lab.cell("question("))
        lab.press("Control+a")
        lab.page.keyboard.type("import os; os._exit(1)")
        lab.press("Control+Enter")
        lab.page.locator(".jp-Dialog .jp-mod-accept").click()
        cell.scroll_into_view_if_needed()
    expect(cell.get_by_text(REVIVAL)).to_be_visible()
    expect(cell.locator(".noUi-handle").first).to_be_hidden()
    expect(cell.locator("img")).to_be_visible()
    if ending != "shut down":
        lab.type_value(lab.boxes(lab.run(cell)).nth(1), "1")
        expect(cell.locator(SUMMARY)).to_contain_text("0.2 on healthy and 0.4 on sick")
        expect(cell.get_by_text(REVIVAL)).to_be_hidden()


def test_a_saved_picture_says_so(lab):
    lab.open("00_start_here")
    live = lab.run(lab.cell("play_nature")).locator("img")
    expect(live).to_have_js_property("naturalHeight", 310)
    lab.save()
    lab.open("00_start_here")
    saved = lab.cell("play_nature").locator("img")
    image = Image.open(BytesIO(base64.b64decode(saved.get_attribute("src").split(",")[1])))
    strip = image.crop((0, 0, image.width, image.height - 310)).convert("L")
    assert strip.height > 20
    assert strip.getextrema()[0] < 100  # there is ink on it


def test_long_work_shows_a_bar_and_leaves_nothing_behind(lab):
    lab.open("06_framingham")
    lab.run(lab.cell("import minimaxlab"))
    cell = lab.cell("profile_curve")
    lab.click(cell)
    lab.press("Control+a")
    lab.page.keyboard.insert_text(
        "import time\nprint('before')\n"
        "slow = lambda n: time.sleep(0.1) or 1 / n\n"
        "runs = ml.monte_carlo(lambda rng: (slow(20), 0), alpha=0.1, n_runs=60)"
    )
    lab.press("Shift+Enter")
    output = cell.locator(".jp-OutputArea")
    expect(output).to_contain_text("Training sets")
    lab.wait_for_kernel()
    expect(output).to_have_text("before", use_inner_text=True)
    expect(cell.locator('[data-mime-type$="jupyter.stderr"]')).to_have_count(0)
    lab.save()
    cells = nbformat.read(lab.folder / "06_framingham.ipynb", as_version=4).cells
    assert [len(cell.outputs) for cell in cells if "slow" in cell.source[:40]] == [1]


def test_running_an_explorers_cell_again_frees_the_last_one(lab):
    lab.open("00_start_here")
    cell, census = lab.cell("play_nature"), lab.cell("question(")
    count = "sum(isinstance(thing, kind) for thing in gc.get_objects())"
    source = "import gc, ipywidgets, matplotlib.figure\ngc.collect()\n"
    source += (
        f"print([{count} for kind in (matplotlib.figure.Figure, ipywidgets.Widget)], 'question(')"
    )
    counts = []
    for n_runs in (4, 6):  # IPython keeps the last three results
        for _ in range(n_runs):
            lab.run(cell)
        counts.append(lab.run(census, source).inner_text())
    assert counts[0] == counts[1]
    lab.type_value(lab.boxes(cell).nth(1), "1")
    expect(cell.locator(SUMMARY)).to_contain_text("0.4 on sick")


def test_the_sheets_open_rendered_by_a_link_and_by_a_double_click(lab):
    lab.open("03_least_favorable_priors")
    lab.notebook.get_by_role("link", name="notation sheet").click(timeout=10_000)
    sheet = lab.page.locator(".jp-MarkdownViewer:visible")
    expect(sheet.locator("table mjx-container").first).to_be_visible()
    lab.page.locator(".jp-DirListing-item", has_text="sources.md").dblclick()
    expect(sheet.locator("h1")).to_contain_text("From the sources")


def test_the_sheets_open_rendered_in_notebook_7(lab):
    page = lab.page.context.new_page()
    page.goto(f"{lab.url}tree")
    with page.expect_popup() as opened:
        page.locator(".jp-DirListing-item", has_text="notation.md").dblclick()
    expect(opened.value.locator(".jp-MarkdownViewer table mjx-container").first).to_be_visible()
    opened.value.close()
    page.close()
