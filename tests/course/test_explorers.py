"""Every explorer, with every control pushed to its extremes."""

from io import BytesIO
from itertools import product

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

import minimaxlab as ml
from minimaxlab.course.kit.controls import Number
from minimaxlab.course.kit.typed_numbers import read_number


def extremes(control):
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if hasattr(control, "options"):
        return [option[1] if isinstance(option, tuple) else option for option in control.options]
    if isinstance(control.value, tuple):
        return [(control.min, control.min), (control.max, control.max), (control.min, control.max)]
    return [control.min, control.max]


def assert_sound(explorer):
    if explorer.error is not None:
        raise explorer.error
    assert np.asarray(explorer.figure.canvas.buffer_rgba())[..., :3].std() > 5  # not blank
    assert 0 < len(explorer.summary.splitlines()) <= 3
    assert "nan" not in explorer.summary.replace(",", " ").replace(".", " ").split()


@pytest.fixture(scope="module", params=ml.explore.__all__)
def built(request):
    explorer = getattr(ml.explore, request.param)()
    return explorer, {name: control.value for name, control in explorer.controls.items()}


@pytest.fixture
def explorer(built):
    explorer, start = built
    return explorer.set(**start)


def test_each_control_changes_the_picture_and_leaves_nothing_behind(explorer):
    start = {name: control.value for name, control in explorer.controls.items()}
    summary, n_artists = explorer.summary, sum(len(a.get_children()) for a in explorer.figure.axes)
    for name, control in explorer.controls.items():
        pictures = {explorer.png}
        for value in extremes(control):
            control.value = value
            assert_sound(explorer)
            pictures.add(explorer.png)
        assert len(pictures) > 1, f"{name} does nothing"
        explorer.set(**start)
    assert explorer.summary == summary
    assert sum(len(axes.get_children()) for axes in explorer.figure.axes) == n_artists
    assert plt.get_fignums() == []


def test_extremes_together(explorer):
    settings = list(product(*map(extremes, explorer.controls.values())))
    for i in np.random.default_rng(0).permutation(len(settings))[:40]:
        assert_sound(explorer.set(**dict(zip(explorer.controls, settings[i], strict=True))))


def test_any_typed_value_within_the_limits_is_drawn(explorer):
    rng = np.random.default_rng(0)
    for control in (c for c in explorer.controls.values() if isinstance(c, Number)):
        rungs = control.rungs if len(control.rungs) else [0, 9]
        between = np.interp(rng.uniform(0, len(rungs) - 1, 2), range(len(rungs)), rungs)
        for box, number in product(control.boxes, between):
            number = round(number) if isinstance(control.min, int) else float(f"{number:.4g}")
            box.value = str(number)
            assert number in np.atleast_1d(control.value)
            assert read_number(box.value) == number
            assert_sound(explorer)


def test_drags_inside_and_far_outside_the_figure(explorer):
    assert len(explorer._screen.pads) == len(explorer._drag)
    for panel, (left, bottom, width, height) in enumerate(explorer._screen.pads):
        x, y, pictures = left + width / 2, bottom + height / 2, set()
        for to_x, to_y in [(x, y), (x + 0.03, y - 0.1), *product([-1, 2], repeat=2)]:
            explorer._on_pointer(None, {"panel": panel, "x": to_x, "y": to_y}, None)
            assert_sound(explorer)
            pictures.add(explorer.png)
        assert len(pictures) > 1


def test_neither_the_readers_style_nor_saving_the_figure_changes_a_frame(explorer):
    start = {name: control.value for name, control in explorer.controls.items()}
    before = explorer.png
    with plt.style.context("dark_background"):
        explorer.figure.savefig(file := BytesIO(), dpi=200)
        explorer.figure.savefig(BytesIO(), format="svg", bbox_inches="tight")
        assert explorer.set(**start).png == before
    assert np.median(Image.open(file).convert("L")) > 200
