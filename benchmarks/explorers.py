"""The kernel's time for one frame of each explorer, against building the same figure anew."""

import copy
from io import BytesIO
from itertools import cycle

import ipywidgets as widgets
import numpy as np

import minimaxlab as ml
from benchmarks.measure import report, seconds
from minimaxlab.drawing.style import styled


def first_slider(explorer):
    """The name of an explorer's first slider or number box, and its value now and one step away."""
    for name, control in explorer.controls.items():
        if isinstance(control, widgets.SelectionSlider):
            neighbour = control.options[control.index - 1 if control.index else 1]
            return name, control.value, neighbour[1]
        if isinstance(control, widgets.FloatSlider | widgets.IntSlider | widgets.BoundedFloatText):
            step = -control.step if control.value > control.min else control.step
            return name, control.value, control.value + step
        if isinstance(control, widgets.FloatRangeSlider):
            low, high = control.value
            return name, (low, high), (low, high - control.step)
    raise ValueError("This explorer has no slider.")


@styled
def anew(explorer, **changes):
    """The same frame as the PNG of a new figure: a copy, laid out and rendered from nothing.

    Whatever the explorer computed ahead is kept, so only the drawing differs.
    """
    explorer._wipe()
    explorer._draw(**explorer._values() | changes)
    file = BytesIO()
    copy.deepcopy(explorer.figure).savefig(file, format="png")
    return file.getvalue()


def frame_times(explorer):
    name, *values = first_slider(explorer)
    values = cycle(values[::-1])
    ours = seconds(lambda: explorer.set(**{name: next(values)}), repeats=6)
    return ours, seconds(lambda: anew(explorer, **{name: next(values)}), repeats=4)


if __name__ == "__main__":
    times = {name: frame_times(getattr(ml.explore, name)()) for name in ml.explore.__all__}
    for name, (ours, new) in times.items():
        report(f"{name}: {1000 * ours:.0f} ms against {1000 * new:.0f} ms", new / ours)
    report("median milliseconds a frame", 1000 * np.median([ours for ours, _ in times.values()]))
    report(
        "median times faster", np.median([new / ours for ours, new in times.values()]), at_least=3
    )
