"""How results show themselves. matplotlib is imported only when axes are needed."""

import html
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CAP_LINE: dict = {"color": "0.15", "linestyle": ":", "linewidth": 1.6}


def axes_for(ax: "Axes | None", height: float = 4.5) -> "Axes":
    """The user's axes, or those of a new pyplot figure as wide as a page's text."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=(7.5, height), layout="constrained")[1]


def named_rows(ax: "Axes | None", labels: Sequence, least_height: float) -> "Axes":
    """Axes with row i at height i, from the top down, and labels that fit between the rows."""
    names = [textwrap.fill(short_name(label), 34) for label in labels]
    n_lines = 1 + max(name.count("\n") for name in names)
    ax = axes_for(ax, 1.4 + len(names) * max(least_height, 0.17 * n_lines + 0.04))
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set_ylim(len(names) - 0.5, -0.5)
    room = 72 * ax.bbox.height / ax.figure.dpi / len(names) / n_lines  # points for each line
    size = min(float(ax.get_yticklabels()[0].get_fontsize()), room / 1.3)
    ax.tick_params("y", length=0, pad=8, labelsize=size)
    return ax


def intervals(ax: "Axes", places: Any, values: Any, low: Any, high: Any, **style: Any) -> None:
    """A mark on a bar at each place, in the axes' next colour."""
    (marks,) = ax.plot(values, places, linestyle="", clip_on=False, zorder=3, **style)
    ax.hlines(places, low, high, color=marks.get_color(), linewidth=1.6)


def legend(ax: "Axes", **options: Any) -> None:
    """Of all that has a label. Unlike `ax.legend()`, it shows "_x" and "$x$" as typed."""
    drawn = {str(each.get_label()): each for each in [*ax.lines, *ax.collections]}
    names = [name for name in drawn if not name.startswith(("_child", "_nolegend"))]
    for text in ax.legend([drawn[name] for name in names], names, **options).get_texts():
        text.set_parse_math(False)


def short_name(label: Any) -> str:
    """A label, or a tuple of them, as text. A very long one loses its middle."""
    parts = map(str, label if isinstance(label, tuple) else [label])
    return ", ".join(part if len(part) <= 64 else f"{part[:30]}…{part[-30:]}" for part in parts)


def as_html(table: str, notes: Iterable[str]) -> str:
    """An HTML table with notes under it, in which a notebook reads no markup and no formula."""
    lines = "<br>".join(map(html.escape, notes))
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{lines}</div>'
