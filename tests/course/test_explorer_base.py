import gc
import weakref
from io import BytesIO

import matplotlib.style
import numpy as np
import pytest
from PIL import Image

import minimaxlab as ml
from minimaxlab.course.kit.controls import slider
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.style import legend, new_figure, styled


@styled
def toy(height=1, label="line"):
    figure, axes = new_figure()
    axes.set(xlim=(0, 1), ylim=(0, 5))
    legend(figure, {label: {}})

    def draw(height):
        if height == 3:
            raise ml.InfeasibleError("No such height.")
        axes.set_ylim(0, 9 if height > 4 else 5)
        axes.plot([0.1, 0.9], [1 / height, height], color="red")
        axes.text(0.5, 1, label)
        return f"height {height}"

    return Explorer(figure, draw, {"height": slider(label, height, 0, 8, 1)}, alt="A line.")


def pixels(explorer):
    return np.asarray(Image.open(BytesIO(explorer.png)), dtype=int)


@pytest.mark.parametrize("height", [2, 6], ids=["same axes", "new axes"])
def test_a_later_frame_equals_a_first_frame(height):
    assert (
        np.abs(pixels(toy().set(height=4).set(height=height)) - pixels(toy(height))).mean() < 0.05
    )


def test_a_failure_is_shown_and_then_cleared():
    explorer = toy()
    first = explorer.png
    explorer.controls["height"].value = 0
    assert isinstance(explorer.error, ZeroDivisionError)
    assert "ZeroDivisionError" in explorer.summary
    assert (explorer.set(height=1).error, explorer.png) == (None, first)


def test_a_setting_with_no_solution_is_explained_and_is_no_error():
    explorer = toy().set(height=3)
    assert (explorer.error, explorer.summary) == (None, "No such height.")
    assert explorer.figure.texts[0].get_text() == "No such height."


def test_a_failure_of_the_first_frame_is_raised():
    with pytest.raises(ZeroDivisionError):
        toy(height=0)


def test_a_sliders_rounding_noise_does_not_reach_the_drawing():
    controls = {"alpha": slider("alpha", 0.2, 0, 1)}
    explorer = Explorer(new_figure()[0], lambda alpha: repr(alpha), controls, alt="Nothing.")
    assert explorer.set(alpha=0.3 - 0.2).summary == "0.1"


def test_labels_are_drawn_as_typed():
    label = r"_<b> $\nosuchcommand$"  # mathtext would raise on it, and a legend would drop it
    assert toy(label=label).figure.legends[0].get_texts()[0].get_text() == label


@pytest.mark.parametrize("draw", [toy, lambda: ml.figures.four_criteria(0.05, (0.05, 0.3), 0.15)])
def test_the_readers_style_does_not_reach_a_picture(draw):
    with matplotlib.style.context(["dark_background", {"font.family": "serif"}]):
        in_the_dark = draw().png
        assert matplotlib.rcParams["text.color"] == "white"  # and theirs is left as it was
    assert in_the_dark == draw().png


def test_an_explorer_that_nobody_holds_is_freed_with_its_widgets():
    explorer = toy()
    figure, box = weakref.ref(explorer.figure), explorer.controls["height"].boxes[0]
    del explorer
    gc.collect()
    assert (figure(), box.comm) == (None, None)
