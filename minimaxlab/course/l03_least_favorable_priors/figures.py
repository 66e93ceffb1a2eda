"""The top of the Bayes risk V."""

from collections.abc import Sequence
from typing import Any

from minimaxlab.course.kit.picture import Picture
from minimaxlab.course.kit.shapes.prior_axis import draw_bayes_curve
from minimaxlab.course.kit.style import BAYES, INK, MINIMAX, dot, legend, new_figure, styled
from minimaxlab.course.kit.words import names_for
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem
from minimaxlab.minimax.risk_set import risk_set


@styled
def peak_of_v(problem: DiscreteProblem, names: Sequence[Any] | None = None) -> Picture:
    """V for two classes, its highest point, and the lines of the threshold rules that form it."""
    corners, second = risk_set(problem), names_for(2, names)[1]
    solution = solve_minimax(problem)
    figure, axes = new_figure(height=2.7)
    line: dict = {"color": BAYES, "linestyle": "--", "linewidth": 1.4}
    peak = dot(MINIMAX, "*", markersize=18)
    axes.plot([0, 1], corners[: problem.n_profiles + 1].T, **line)
    draw_bayes_curve(axes, problem, second)
    axes.plot(solution.prior[1], solution.risk, **peak)
    legend(figure, {"deterministic Bayes rules": line, "V": {"color": INK}, "its peak": peak})
    return Picture(
        figure,
        f"V peaks at {solution.risk:.3g}, where the share of {second} is {solution.prior[1]:.3f}.",
        alt="The concave curve V under the risk lines of Bayes rules, with a star at its peak.",
    )
