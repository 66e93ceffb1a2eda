"""The 0-1 errors of every vote of three base classifiers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from minimaxlab.course.kit.picture import Picture
from minimaxlab.course.kit.shapes.landscape import SHADES
from minimaxlab.course.kit.shapes.level_sets import trace_level
from minimaxlab.course.kit.shapes.triangle import draw_triangle, grid, to_plane
from minimaxlab.course.kit.style import GREY, new_figure, styled
from minimaxlab.course.kit.words import corner_names
from minimaxlab.neyman_pearson.scenarios import Scenarios
from minimaxlab.neyman_pearson.vote_model import VoteModel


@styled
def vote_terraces(model: VoteModel, names: Sequence[Any] | None = None) -> Picture:
    """Type I and type II error over the triangle of weights, written out at four points."""
    names = corner_names(model.n_base, names, "h")
    weights, mesh = grid(201)  # an odd number, so that no vote of ±1 is tied
    spots = np.vstack([np.eye(3) / 2 + 1 / 6, np.full(3, 1 / 3)])
    errors = np.array([model.errors(spot) for spot in spots])
    right = Scenarios(-model.patterns, model.protected), Scenarios(model.patterns, model.other)

    figure, panels = new_figure(2, height=2.9)
    for axes, kind, side, values in zip(panels, ("I", "II"), right, errors.T, strict=True):
        heights = 1 - side.failure_probability(weights)  # one minus the chance of the right sign
        axes.tripcolor(mesh, heights, cmap=SHADES, shading="gouraud")
        steps = np.unique(values.round(9))
        for cliff in (steps[:-1] + steps[1:]) / 2:
            trace_level(axes, mesh, heights, cliff, {"color": GREY, "linestyle": "-"})
        for point, value in zip(to_plane(spots).T, values, strict=True):
            axes.text(*point, f"{value:.1%}", ha="center", va="center", fontsize=11.5)
        draw_triangle(axes, names)
        axes.text(-0.25, 0.65, f"type {kind}\nerror", fontsize=14, ha="left")
    return Picture(
        figure,
        f"With equal weights: type I error {errors[-1, 0]:.3f}, type II error {errors[-1, 1]:.3f}.",
        alt="Two triangles of weights, each split into flat regions marked with an error rate.",
    )
