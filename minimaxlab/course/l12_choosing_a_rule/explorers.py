"""The four rules together, on one risk set."""

from functools import cache
from typing import Any

import numpy as np

from minimaxlab.classifiers.blend import BLEND
from minimaxlab.classifiers.discretizers import ScoreDiscretizer
from minimaxlab.course.kit.controls import range_slider, slider
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.shapes.prior_axis import draw_bayes_curve
from minimaxlab.course.kit.shapes.rule_marks import RULE_MARKS
from minimaxlab.course.kit.style import (
    BOX,
    GREY,
    INK,
    PALE,
    RULE_COLORS,
    area,
    legend,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import class_name, require_classes
from minimaxlab.course.l12_choosing_a_rule.picks import Pick, pick_bayes, pick_capped, pick_minimax
from minimaxlab.datasets.synthetic import CLINIC_CLASSES
from minimaxlab.datasets.tables import load_framingham
from minimaxlab.inputs.labels import read_loss, read_protected
from minimaxlab.inputs.sample import Sample, read_sample
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.problem import DiscreteProblem, count_table, error_costs, risk_set


@styled
def four_rules(
    X: Any = None, y: Any = None, *, groups: Any = None, loss: Any = None, protected: Any = None
) -> Explorer:
    """Move the Bayes, box and Neyman-Pearson rules along the risk set of any two-class table.

    The risks are those of the table of profiles itself; `compare_rules` measures held-out ones.
    `protected` is by default the first label in sorted order, or the sick with no `X` and `y`.
    """
    scorer: Any = BLEND
    if X is None and y is None:
        (X, y), scorer = load_framingham(return_X_y=True), None  # a straight score does as well
        y, protected = np.take(CLINIC_CLASSES, y), "sick" if protected is None else protected
    problem, classes, own_share = _profile_problem(read_sample(X, y, groups), loss, scorer)
    k, (first, second) = read_protected(protected, classes), map(class_name, classes.tolist())
    minimax = pick_minimax(problem)

    figure, (plane, lines) = new_figure(2, height=3.6, width_ratios=[2, 3])
    plane.fill(*risk_set(problem).T, facecolor=PALE, edgecolor=GREY)
    plane.set(xlim=(0, problem.loss[0].max()), ylim=(0, problem.loss[1].max()))
    plane.set(xlabel=f"R₁, risk of {first}", ylabel=f"R₂, risk of {second}")
    draw_bayes_curve(lines, problem, second)
    legend(figure, RULE_MARKS | {"V": {"color": INK, "linewidth": 3}, "the box": area(BOX, 0.15)})

    @cache
    def box_pick(low: float, high: float) -> Pick:
        return pick_minimax(problem, Box([0, low], [1, high]))

    def draw(share: float, box: tuple[float, float], alpha: float) -> str:
        picks = {
            "Bayes": pick_bayes(problem, np.array([1 - share, share])),
            "Box": box_pick(*box),
            "Minimax": minimax,
            "Neyman-Pearson": pick_capped(problem, alpha, k),
        }
        lines.axvspan(*box, color=BOX, alpha=0.15)
        for name, pick in picks.items():
            plane.plot(*pick.risks, **RULE_MARKS[name])
            lines.plot([0, 1], pick.risks, color=RULE_COLORS[name], linewidth=1.6)
            lines.plot(pick.prior[1], pick.prior @ pick.risks, **RULE_MARKS[name])
        return _summary(picks, second, classes.tolist()[k])

    start = round(own_share, 2)
    around = (max(round(start - 0.1, 2), 0), min(round(start + 0.2, 2), 1))
    controls = {
        "share": slider(f"Bayes: share of {second}", start, 0, 1),
        "box": range_slider(f"box: share of {second}", around),
        "alpha": slider(f"α, cap on {(first, second)[k]}", 0.1, 0, 1),
    }
    return Explorer(
        figure,
        draw,
        controls,
        drag={lines: lambda x, _: {"share": round(x, 2)}},
        alt="Four rules as points on the edge of a risk set, and as lines that touch the curve V.",
    )


def _profile_problem(
    sample: Sample, loss: Any, scorer: Any
) -> tuple[DiscreteProblem, np.ndarray, float]:
    """The table seen through score profiles, its two labels, and the share of the second."""
    classes, numbers = sample.classes, sample.y
    require_classes(len(classes), 2)
    discretizer = ScoreDiscretizer(scorer, np.clip(len(sample) // 20, 4, 20), random_state=0)
    profiles = discretizer.fit_transform(sample, numbers).ravel()
    counts = count_table(numbers, profiles, 2, discretizer.n_profiles_)
    problem = DiscreteProblem.from_counts(counts, read_loss(loss, classes))
    error_costs(problem)  # refuses a loss that rewards errors
    return problem, classes, float(numbers.mean())


def _summary(picks: dict[str, Pick], second: str, protected: Any) -> str:
    risks = {name: pick.risks.round(9) + 0.0 for name, pick in picks.items()}
    points = ", ".join(f"{name} ({r[0]:.3g}, {r[1]:.3g})" for name, r in risks.items())
    shares = ", ".join(f"{abs(pick.prior[1]):.2f}" for pick in picks.values())
    return (
        f"{points}.\nThey are Bayes rules where the share of {second} is {shares}.\n"
        f"The protected class is {protected!r}."
    )
