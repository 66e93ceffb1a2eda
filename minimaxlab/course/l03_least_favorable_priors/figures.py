"""The top of the Bayes risk V, and the picture behind the minimax theorem."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from minimaxlab.course.kit.picture import Picture
from minimaxlab.course.kit.shapes.prior_axis import draw_bayes_curve
from minimaxlab.course.kit.style import (
    BAYES,
    GREY,
    INK,
    MINIMAX,
    PALE,
    area,
    dot,
    legend,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import in_brackets, names_for
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, risk_set


@styled
def peak_of_v(problem: DiscreteProblem, names: Sequence[Any] | None = None) -> Picture:
    """V for two classes, its highest point, and the lines of the threshold rules that form it."""
    corners, second = risk_set(problem), names_for(2, names)[1]
    solution = solve_minimax(problem)
    figure, axes = new_figure(height=3.4)
    line: dict = {"color": BAYES, "linestyle": "--", "linewidth": 1.6}
    peak = dot(MINIMAX, "*", markersize=18)
    axes.plot([0, 1], corners[: problem.n_profiles + 1].T, **line)
    draw_bayes_curve(axes, problem, second, headroom=3.1)
    axes.plot(solution.prior[1], solution.risk, **peak)
    legend(figure, {"deterministic Bayes rules": line, "V": {"color": INK}, "its peak": peak})
    return Picture(
        figure,
        f"V peaks at {solution.risk:.3g}, where the share of {second} is {solution.prior[1]:.3f}.",
        alt="The concave curve V under the risk lines of Bayes rules, with a star at its peak.",
    )


@styled
def separating_line(problem: DiscreteProblem, names: Sequence[Any] | None = None) -> Picture:
    """A line between the risk set and the points that beat minimax; and none without coins."""
    corners, (first, second) = risk_set(problem), names_for(2, names)
    solution, top = solve_minimax(problem), problem.loss.max()
    v, prior, best_corner = solution.risk, solution.prior, corners.max(axis=1).min()
    figure, (coins, no_coins) = new_figure(2, height=4.2)
    line, corner = {"color": BAYES}, dot(INK, markersize=7)
    coins.fill(*corners.T, facecolor=PALE, edgecolor=GREY)
    coins.arrow(v, v, *0.3 * top * prior, width=0.008 * top, color=BAYES, zorder=3)
    coins.text(*v + 0.4 * top * prior, "w", color=BAYES, fontsize=14)
    coins.axline((v, v), v + np.array([prior[1], -prior[0]]), **line)
    no_coins.axline((v, v), v + np.array([prior[1], -prior[0]]), **line)
    for axes, side, title in [(coins, v, "with coins"), (no_coins, best_corner, "without coins")]:
        low = -0.1 * top
        axes.fill_between([low, side], low, side, color=MINIMAX, alpha=0.3, linewidth=0)
        axes.text(0.3 * side, 0.3 * side, "Q", fontsize=15)
        axes.plot(*corners.T, **corner)
        axes.set(xlim=(low, 1.05 * top), ylim=(low, 1.05 * top), aspect="equal", title=title)
        axes.set(xlabel=f"R₁, risk of {first}", ylabel=f"R₂, risk of {second}")
    entries = {"risk set": area(PALE, 1), "deterministic rules": corner}
    legend(
        figure, entries | {"Q: a better worst case": area(MINIMAX, 0.3), f"risk {v:.3g} at w": line}
    )
    return Picture(
        figure,
        f"With coins, Q ends at {v:.3g}, and w = {in_brackets(prior)} separates it from the rules. "
        f"Without, Q ends at {best_corner:.3g}.",
        alt="A line passes between a square and the risk set. Without coins the square crosses it.",
    )
