"""Stock ipywidgets, sized so that two fit in a row and their labels are not cut."""

from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets as widgets

from minimaxlab.drawing.style import power_of_ten


def slider(label: str, value: float, low: float, high: float, step: float = 0.01) -> Any:
    """A slider; it gives whole numbers if `step` is an int."""
    if isinstance(step, int):
        return widgets.IntSlider(value, low, high, step, **_look(label))
    digits = len(f"{step:f}".rstrip("0").partition(".")[2])
    return widgets.FloatSlider(
        value, min=low, max=high, step=step, readout_format=f".{digits}f", **_look(label)
    )


def range_slider(
    label: str, value: tuple[float, float], low: float = 0, high: float = 1, step: float = 0.01
) -> Any:
    return widgets.FloatRangeSlider(value=value, min=low, max=high, step=step, **_look(label))


def ladder(label: str, value: float, rungs: Sequence[float]) -> Any:
    """A slider over a few chosen numbers, such as sample sizes."""
    options = [(f"{rung:,.12g}" if rung < 1e6 else power_of_ten(rung), rung) for rung in rungs]
    return widgets.SelectionSlider(options=options, value=value, **_look(label))


def menu(label: str, options: Sequence[str] | Mapping[str, Any]) -> Any:
    """A drop-down list that starts on its first option."""
    listed = list(options.items()) if isinstance(options, Mapping) else options
    return widgets.Dropdown(options=listed, **_look(label))


def switch(label: str, value: bool = False) -> Any:
    return widgets.Checkbox(value, **_look(label))


def player(steps: widgets.IntSlider, interval: int = 200) -> Any:
    """Play and pause buttons that move a slider, one step every `interval` milliseconds."""
    play = widgets.Play(value=steps.value, min=steps.min, max=steps.max, interval=interval)
    widgets.jslink((play, "value"), (steps, "value"))
    return play


def _look(label: str) -> dict:
    return {
        "description": label.replace("$", r"\$"),  # or MathJax would typeset a user's label
        "tooltip": label,
        "style": {"description_width": "170px"},
        "layout": widgets.Layout(width="410px"),
    }
