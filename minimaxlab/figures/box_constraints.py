"""Figures of lesson 04: what it costs to distrust the training prior, by a little or a lot."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.drawing.picture import Picture
from minimaxlab.drawing.prior_axis import draw_bayes_curve
from minimaxlab.drawing.style import BAYES, BOX, INK, MINIMAX, dot, legend, new_figure, styled
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem

RULE_LINES: dict[str, dict[str, Any]] = {
    "Bayes": {"color": BAYES, "linestyle": ":"},
    "Box": {"color": BOX, "linestyle": "-."},
    "Minimax": {"color": MINIMAX, "linestyle": "--"},
}


def draw_bayes_risk(axes: Axes, problem: DiscreteProblem, label: str, headroom: float) -> None:
    """V against the share of the second class, on an axis `headroom` times as high as its top."""
    if problem.n_classes != 2:
        raise ValueError(f"V is a curve for 2 classes only, but there are {problem.n_classes}.")
    draw_bayes_curve(axes, problem, label)
    axes.set_ylim(0, headroom * solve_minimax(problem).risk or 1)


def listed(numbers: ArrayLike, digits: int = 2) -> str:
    """A few numbers for a summary, as "(0.10, 0.90)", and never a negative zero."""
    return f"({', '.join(f'{x + 0.0:.{digits}f}' for x in np.asarray(numbers).round(digits))})"


@styled
def trust_or_distrust(
    problem: DiscreteProblem, training_prior: ArrayLike, label: str = "sick"
) -> Picture:
    """The risk lines of the Bayes and minimax rules of a two-class problem, above V."""
    figure, axes = new_figure(height=2.7)
    draw_bayes_risk(axes, problem, label, headroom=2)
    prior = checks.distributions(training_prior, "training_prior", 2)
    bayes = problem.conditional_risks(problem.bayes_rule(prior))
    minimax = solve_minimax(problem).conditional_risks
    axes.plot([0, 1], bayes, **RULE_LINES["Bayes"])
    axes.plot([0, 1], minimax, **RULE_LINES["Minimax"])
    axes.plot(prior[1], prior @ bayes, **dot(BAYES))
    lines = {name: RULE_LINES[name] for name in ("Bayes", "Minimax")}
    legend(figure, {"V": {"color": INK}, "training prior": dot(BAYES)} | lines)
    return Picture(
        figure,
        f"Class-conditional risks: Bayes {listed(bayes)}, minimax {listed(minimax)}.",
        alt="The curve V, touched by a steep line for the Bayes rule and a flat one for minimax.",
    )


@styled
def price_of_robustness(problem: DiscreteProblem, training_prior: ArrayLike) -> Picture:
    """As the box of eq. (19) grows: the worst risk in it, the risk at its centre, and psi."""
    prior = checks.distributions(training_prior, "training_prior", problem.n_classes)
    bayes = problem.conditional_risks(problem.bayes_rule(prior))
    minimax, betas = solve_minimax(problem), np.linspace(0, 1, 51)
    boxes = [Box.from_beta(prior, minimax.prior, beta) for beta in betas]
    risks = {
        "Bayes": np.tile(bayes, (len(betas), 1)),
        "Box": np.array([solve_minimax(problem, box).conditional_risks for box in boxes]),
        "Minimax": np.tile(minimax.conditional_risks, (len(betas), 1)),
    }

    figure, panels = new_figure(3, height=3.4, sharex=True)
    panels[1].sharey(panels[0])
    halfway = []
    for name, rows in risks.items():
        worst = [box.worst_risk(row) for box, row in zip(boxes, rows, strict=True)]
        curves = np.array([worst, rows @ prior, np.ptp(rows, axis=1)])
        for axes, curve in zip(panels, curves, strict=True):
            axes.plot(betas, curve, **RULE_LINES[name])
        halfway.append(f"{name} {listed(curves[:, len(betas) // 2])}")
    titles = ["worst risk in the box", "risk at the training prior", "spread ψ"]
    for axes, title in zip(panels, titles, strict=True):
        axes.set(xlim=(0, 1), xlabel="size of the box, β", ylabel=title)
    legend(figure, RULE_LINES)
    return Picture(
        figure,
        f"The three panels at β = 0.5: {', '.join(halfway)}.",
        alt="Worst risk, risk at the training prior, and spread of three rules, against beta.",
    )
