"""The kernel's time for one frame of each explorer, against building the same figure anew."""

import pickle
from functools import partial
from io import BytesIO

import ipywidgets as widgets
import numpy as np

import minimaxlab as ml
from benchmarks.measure import report, seconds
from minimaxlab.drawing.style import styled


def first_slider(explorer):
    """(name, key, values): where up to five presses of that key take the first slider.

    No value repeats, so an explorer's cache of earlier frames cannot flatter it.
    """
    name, control = next(
        (name, control)
        for name, control in explorer.controls.items()
        if not isinstance(control, widgets.Dropdown | widgets.Checkbox)
    )
    if isinstance(control, widgets.SelectionSlider):
        values = [value for _, value in control.options]
        down, up = values[: control.index][::-1], values[control.index + 1 :]
    elif isinstance(control, widgets.FloatRangeSlider):
        low, high = control.value
        down, up = [(low, high - i * control.step) for i in range(1, 6)], []
    else:
        down, up = (
            [control.value + sign * i * control.step for i in range(1, 6)] for sign in (-1, 1)
        )
        down, up = [v for v in down if v >= control.min], [v for v in up if v <= control.max]
    return (name, "ArrowDown", down[:5]) if len(down) >= len(up) else (name, "ArrowUp", up[:5])


@styled
def anew(explorer, **changes):
    """The same frame as the PNG of a new figure: a copy, laid out and rendered from nothing.

    Whatever the explorer computed ahead is kept, so only the drawing differs.
    """
    explorer._wipe()
    explorer._draw(**explorer._values() | changes)
    file = BytesIO()
    pickle.loads(pickle.dumps(explorer.figure)).savefig(file, format="png")
    return file.getvalue()


def frame_times(explorer):
    name, _, values = first_slider(explorer)
    return [
        np.median([seconds(partial(frame, **{name: value}), repeats=1) for value in values])
        for frame in (explorer.set, partial(anew, explorer))
    ]


if __name__ == "__main__":
    times = {name: frame_times(getattr(ml.explore, name)()) for name in ml.explore.__all__}
    for name, (ours, new) in times.items():
        report(f"{name}: {1000 * ours:.0f} ms against {1000 * new:.0f} ms", new / ours)
    report("median milliseconds a frame", 1000 * np.median([ours for ours, _ in times.values()]))
    report(
        "median times faster", np.median([new / ours for ours, new in times.values()]), at_least=3
    )
