"""Explorers of the game between a rule and a prior, with two classes and with three."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from minimaxlab.checks import Array
from minimaxlab.course.kit.controls import slider, switch
from minimaxlab.course.kit.default_problems import three_classes, two_classes
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.shapes.landscape import draw_landscape
from minimaxlab.course.kit.shapes.prior_axis import draw_bayes_curve
from minimaxlab.course.kit.shapes.triangle import from_plane, to_plane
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
from minimaxlab.course.kit.words import as_set, in_brackets
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, error_costs, risk_set


@styled
def risk_set_gap(
    problem: DiscreteProblem | None = None, names: Sequence[Any] | None = None
) -> Explorer:
    """Move a rule along the edge of the risk set, and a prior along V, until the gap closes.

    Takes any two-class problem in which each error costs more than the right answer.
    """
    problem, (first, second) = two_classes(problem, names)
    error_costs(problem)  # refuses a loss that rewards errors
    corners, top = risk_set(problem), problem.loss.max()
    flagged_steps = np.arange(100 * problem.n_profiles + 1) / 100
    edge = _along(corners, flagged_steps)

    figure, (plane, lines) = new_figure(2, width_ratios=[2, 3])
    plane.fill(*corners.T, facecolor=PALE, edgecolor=GREY)
    plane.plot(*corners[: problem.n_profiles + 1].T, **dot(GREY, markersize=5))
    plane.plot([0, top], [0, top], color=GREY, linestyle=":", linewidth=1.2)
    plane.set(xlim=(0, problem.loss[0].max()), ylim=(0, problem.loss[1].max()))
    plane.set(xlabel=f"R₁, risk of {first}", ylabel=f"R₂, risk of {second}")
    draw_bayes_curve(lines, problem, second)
    worst_style: dict = {"color": MINIMAX, "linestyle": "--", "linewidth": 1.6}
    entries = {
        "risk set": area(PALE, 1),
        "your rule": {"color": MINIMAX, "marker": "o"},
        "its worst risk": worst_style,
        "V": {"color": INK, "linewidth": 3},
        "V at your prior": {"color": BAYES, "marker": "s"},
    }
    legend(figure, entries)

    def draw(flagged: float, share: float) -> str:
        risks, prior = _along(corners, flagged), np.array([1 - share, share])
        worst, value = risks.max(), problem.bayes_risk(prior)
        touch = corners[(corners @ prior).argmin()]
        plane.plot(*(touch + np.outer([-2 * top, 2 * top], [share, share - 1])).T, color=BAYES)
        plane.plot([0, worst, worst], [worst, worst, 0], **worst_style)
        plane.plot(*risks, **dot(MINIMAX))
        lines.plot([0, 1], risks, color=MINIMAX)
        lines.axhline(worst, **worst_style)
        lines.plot(share, value, **dot(BAYES, "s"))
        return (
            f"Your rule has risks ({risks[0]:.3g}, {risks[1]:.3g}). "
            f"At a share of {as_set(share)}, V = {value:.3g}.\n{_gap_sentence(worst, value, top)}"
        )

    def nearest_rule(x: float, y: float) -> dict:
        distances = np.linalg.norm((edge - [x, y]) / problem.loss.max(axis=1), axis=1)
        return {"flagged": flagged_steps[distances.argmin()]}

    controls = {
        "flagged": slider(f"profiles called {second}", 1, 0, problem.n_profiles, 0.01),
        "share": slider(f"share of {second}", 0.2, 0, 1),
    }
    return Explorer(
        figure,
        draw,
        controls,
        drag={plane: nearest_rule, lines: lambda x, _: {"share": round(x, 2)}},
        alt="A rule as a point of the risk set, with a prior as a line; the same pair against V.",
    )


@styled
def prior_triangle(
    problem: DiscreteProblem | None = None, names: Sequence[Any] | None = None
) -> Explorer:
    """Drag a prior over the triangle, and see the risks of its Bayes rule. Takes three classes."""
    problem, names = three_classes(problem, names)
    solution = solve_minimax(problem)
    top = problem.loss.max() or 1

    figure, (triangle, bars) = new_figure(2, width_ratios=[5, 4])
    bands = draw_landscape(triangle, problem, names)
    figure.colorbar(bands, location="left", shrink=0.8).ax.set_title("V")
    bars.set(xlim=(-0.6, 2.6), ylim=(0, min(top, 3.3 * solution.risk) or top))
    bars.set_ylabel("risk within the class")
    bars.set_xticks(range(3), names)
    star, level = dot(MINIMAX, "*", markersize=17, mec="white"), {"color": INK, "linestyle": "--"}
    yours = dot(BAYES, markersize=11, mec="white")
    legend(figure, {"your prior": yours, "its Bayes rule": area(BAYES, 1), "V there": level})

    def draw(third: float, second: float, reveal: bool) -> str:
        prior = np.array([(1 - third) * (1 - second), (1 - third) * second, third])
        risks = problem.conditional_risks(problem.bayes_rule(prior))
        value = problem.bayes_risk(prior)
        triangle.plot(*to_plane(prior), **yours, zorder=4)
        bars.bar(range(3), risks, 0.6, color=BAYES)
        bars.axhline(value, **level)
        ceiling = bars.get_ylim()[1]
        for k in np.flatnonzero(risks > ceiling):  # a bar that is cut off shows its height
            bars.text(k, 0.9 * ceiling, f"{risks[k]:.3g} ↑", color="white", ha="center")
        if reveal:
            triangle.plot(*to_plane(solution.prior), **star)
            bars.plot(range(3), solution.conditional_risks, **star)
            triangle.text(0.66, 0.76, "★ minimax", color=MINIMAX)
        return (
            f"At the prior {in_brackets(prior)}, "
            f"the Bayes rule has risks ({', '.join(f'{r:.3g}' for r in risks)}).\n"
            f"{_gap_sentence(risks.max(), value, top)}"
        )

    def nearest_prior(x: float, y: float) -> dict:
        prior = Box.simplex(3).project(from_plane(x, y))
        return {"third": round(prior[2], 2), "second": round(prior[1] / (prior[:2].sum() or 1), 2)}

    controls = {
        "third": slider(f"share of {names[2]}", 0.09, 0, 1),
        "second": slider(f"{names[1]}, among the rest", 0.45, 0, 1),
        "reveal": switch("show minimax"),
    }
    return Explorer(
        figure,
        draw,
        controls,
        drag={triangle: nearest_prior},
        alt="A contour map of V over the triangle of priors; bars of the Bayes rule's class risks.",
    )


def _along(corners: Array, flagged: Any) -> Array:
    """The risks of the threshold rule that flags this many profiles, the last of them in part."""
    return np.transpose([np.interp(flagged, range(len(corners)), side) for side in corners.T])


def _gap_sentence(worst: float, value: float, scale: float) -> str:
    if worst - value < 1e-9 * scale:
        return f"The gap is 0: this rule is minimax, with a worst risk of {worst:.3g}."
    return (
        f"The minimax risk lies between {value:.3g} and {worst:.3g}: a gap of {worst - value:.3g}."
    )
