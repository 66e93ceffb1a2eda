"""The simplex of three weights, drawn as a triangle: each corner is all of one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.tri import Triangulation
from numpy.typing import ArrayLike

from minimaxlab.checks import Array
from minimaxlab.course.kit.style import INK

CORNERS = np.array([[0, 0], [1, 0], [0.5, 3**0.5 / 2]])


def to_plane(weights: ArrayLike) -> Array:
    """(x, y) of three weights, or (xs, ys) of an n x 3 stack: `axes.plot(*to_plane(path))`."""
    return (np.asarray(weights) @ CORNERS).T


def from_plane(x: float, y: float) -> Array:
    """The three weights at a point. They sum to 1, and one is negative outside the triangle."""
    return np.linalg.solve(np.vstack([CORNERS.T, np.ones(3)]), [x, y, 1])


def grid(n_steps: int = 60) -> tuple[Array, Triangulation]:
    """Evenly spread weights, and the mesh through them for `tricontourf`."""
    steps = [(i, j, n_steps - i - j) for i in range(n_steps + 1) for j in range(n_steps + 1 - i)]
    weights = np.array(steps) / n_steps
    return weights, Triangulation(*to_plane(weights))


def draw_triangle(axes: Axes, names: Sequence[Any], margin: float = 0.12) -> None:
    """The outline, with a name at each corner."""
    axes.fill(*CORNERS.T, fill=False, edgecolor=INK, linewidth=1.2, zorder=3)
    for corner, name, offset in zip(CORNERS, names, (-18, -18, 9), strict=True):
        axes.annotate(str(name), corner, (0, offset), textcoords="offset points", ha="center")
    axes.set(xlim=(-margin, 1 + margin), ylim=(-margin, 3**0.5 / 2 + margin), aspect="equal")
    axes.set_axis_off()


def polygon(corners: ArrayLike) -> Array:
    """(xs, ys) of a convex region's corners in order, closed: for `fill` or `plot`."""
    points = to_plane(corners)
    x, y = points - points.mean(axis=1, keepdims=True)
    order = np.argsort(np.arctan2(y, x))
    return points[:, [*order, order[0]]]
