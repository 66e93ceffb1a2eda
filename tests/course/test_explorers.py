"""Every explorer, with every control pushed to its extremes."""

from itertools import product

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pytest

import minimaxlab as ml


def extremes(control):
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if hasattr(control, "options"):
        values = [option[1] if isinstance(option, tuple) else option for option in control.options]
        return [values[0], values[-1]] if isinstance(control, widgets.SelectionSlider) else values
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


def test_drags_inside_and_far_outside_the_figure(explorer):
    for axes in explorer._drag:
        x, y = np.mean(axes.get_position().get_points(), axis=0)
        explorer._on_pointer(None, {"x": x, "y": y, "start": True}, None)
        pictures = set()
        for to_x, to_y in [(x + 0.03, y - 0.1), *product([-1, 2], repeat=2)]:
            explorer._on_pointer(None, {"x": to_x, "y": to_y, "start": False}, None)
            assert_sound(explorer)
            pictures.add(explorer.png)
        assert len(pictures) > 1
    assert explorer._screen.draggable == bool(explorer._drag)
