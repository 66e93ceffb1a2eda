"""Explorers of lesson 15: two caps on a table, and on samples from three Gaussians."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import ListedColormap

from minimaxlab.checks import InfeasibleError
from minimaxlab.classifiers.several_caps import NPMulticlassClassifier
from minimaxlab.course.kit.controls import ladder, slider
from minimaxlab.course.kit.default_problems import three_classes
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.shapes.landscape import SHADES
from minimaxlab.course.kit.style import (
    GREY,
    INK,
    LEVEL_LINE,
    NP,
    area,
    class_color,
    dot,
    legend,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import in_brackets, names_for
from minimaxlab.course.l15_several_caps.models import CLASSES, PROFILES, TRIAGE, closeness, squares
from minimaxlab.datasets.synthetic import TRIANGLE, three_gaussians
from minimaxlab.minimax.problem import DiscreteProblem
from minimaxlab.neyman_pearson.lemma import solve_capped


@styled
def two_caps(
    problem: DiscreteProblem | None = None, names: Sequence[str] | None = None
) -> Explorer:
    """Cap the first two of three classes, and see the best rule and what the third class pays."""
    labels = PROFILES if problem is None else None
    problem, names = three_classes(*((TRIAGE, names or CLASSES) if labels else (problem, names)))
    top, places = 0.6 * problem.loss[:2].max(), np.arange(1, problem.n_profiles + 1)

    # Each pair of costs gives a floor under the third risk: the theorem of the lesson.
    caps = np.stack(np.meshgrid(*2 * [np.linspace(0, top, 90)]), axis=-1)
    rungs = np.r_[0, 2.0 ** np.arange(-4, 9.5, 0.5)]
    costs = np.stack(np.meshgrid(rungs, rungs, 1), axis=-1).reshape(-1, 3)
    totals = costs.sum(axis=1)
    least = (totals * problem.bayes_risk(costs / totals[:, None]) - caps @ costs[:, :2].T).max(-1)

    figure, (plane, bars) = new_figure(2, height=3.6)
    levels = np.linspace(0, 1.0001, 11) * (problem.loss[2].max() or 1)
    bands = plane.contourf(*caps.T.swapaxes(1, 2), least.clip(min=0), levels, cmap=SHADES)
    plane.contour(bands, colors="#5B4F8F", linewidths=0.6)
    figure.colorbar(bands, ticks=levels[::5].round(2))
    plane.set_title(f"least risk, {names[2]}")
    plane.set(facecolor=GREY, xlabel=f"cap, {names[0]}", ylabel=f"cap, {names[1]}")
    bars.set(xlim=(0.4, len(places) + 0.6), ylim=(0, 1), title="chance of each label")
    bars.set_xticks(places[:: 1 + len(places) // 8], labels, **({"fontsize": 11} if labels else {}))
    entries = {f"say {name}": area(class_color(k), 1) for k, name in enumerate(names)}
    legend(figure, {"no rule": area(GREY, 1)} | entries)

    def draw(first: float, second: float) -> str:
        plane.plot(first, second, **dot(NP, "^", markersize=13, markeredgecolor=INK))
        try:
            solution = solve_capped(problem, [first, second, None])
        except InfeasibleError as refusal:
            return str(refusal).replace(". ", ".\n", 1)
        for k, below in enumerate((solution.rule.cumsum(axis=1) - solution.rule).T):
            bars.bar(places, solution.rule[:, k], bottom=below, color=class_color(k))
        return (
            f"The risks are {in_brackets(solution.conditional_risks, 3)}.\n"
            f"It is a Bayes rule for the costs {in_brackets(solution.costs)}."
        )

    controls = {
        name: slider(f"cap, {label}", top / 2, 0, top, top / 24)
        for name, label in zip(("first", "second"), names, strict=False)
    }
    return Explorer(
        figure,
        draw,
        controls,
        drag={plane: lambda x, y: {"first": round(x, 2), "second": round(y, 2)}},
        alt="A map of the third risk over pairs of caps, and the rule as stacked bars.",
    )


@styled
def two_step_regions(random_state: int = 0) -> Explorer:
    """`NPMulticlassClassifier` on three Gaussians, two of them capped: regions and errors."""
    (points, shares), names = squares(200), names_for(3, None)
    colors = [class_color(k) for k in range(3)]

    figure, (plane, bars) = new_figure(2, height=3.7)
    plane.set(xlim=(-2.5, 5.5), ylim=(-2.3, 5), aspect="equal", xticks=[], yticks=[])
    bars.set(xlim=(-0.6, 2.6), ylim=(0, 0.6), ylabel="true error")
    bars.set_xticks(range(3), names)
    entries = {f"say {name}": area(color, 0.4) for name, color in zip(names, colors, strict=True)}
    legend(figure, entries | {"class mean": dot(INK, "+", markersize=12), "cap": LEVEL_LINE})

    def draw(n: int, first: float, second: float) -> str:
        caps = {1: first, 2: second}
        X, y = three_gaussians(n, random_state)
        model = NPMulticlassClassifier(closeness, alpha=caps, random_state=random_state)
        said = model.fit(X, y + 1).predict(points) - 1
        errors = (shares * (said != np.arange(3)[:, None])).sum(axis=1)
        look = {"cmap": ListedColormap(colors), "vmin": 0, "vmax": 2, "alpha": 0.4}
        plane.imshow(said.reshape(200, 200), extent=(-3, 6, -3, 6), origin="lower", **look)
        plane.scatter(*X[:150].T, s=9, color=np.array(colors)[y[:150]])
        plane.plot(*TRIANGLE.T, **dot(INK, "+", markersize=14, markeredgewidth=2))
        bars.bar(range(3), errors, color=colors)
        for k, cap in enumerate(caps.values()):
            bars.plot([k - 0.48, k + 0.48], [cap, cap], **LEVEL_LINE)
        return f"From {n:,} rows a class, the true errors are {in_brackets(errors)}."

    controls = {
        "n": ladder("rows a class", 1000, [100, 300, 1000, 3000, 10_000]),
        "first": slider("cap, class 1", 0.1, 0.05, 0.3, 0.05),
        "second": slider("cap, class 2", 0.15, 0.05, 0.3, 0.05),
    }
    return Explorer(figure, draw, controls, alt="Three regions of a plane, and errors under caps.")
