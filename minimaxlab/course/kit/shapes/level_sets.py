"""The part of the triangle of weights on which a function is at most some level."""

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.tri import Triangulation

from minimaxlab.checks import Array


def shade_below(
    axes: Axes, mesh: Triangulation, heights: Array, level: float, color: str, alpha: float
) -> None:
    """Fill the region, which may be empty. `heights` are values at the points of the mesh."""
    if heights.min() <= level:
        axes.tricontourf(mesh, heights, [heights.min() - 1, level], colors=[to_rgba(color, alpha)])


def trace_level(axes: Axes, mesh: Triangulation, heights: Array, level: float, style: dict) -> None:
    """Draw the region's border inside the triangle, with a `color` and a `linestyle`."""
    if heights.min() < level < heights.max():
        colors, dashes = [style["color"]], [style["linestyle"]]
        axes.tricontour(mesh, heights, [level], colors=colors, linestyles=dashes)
