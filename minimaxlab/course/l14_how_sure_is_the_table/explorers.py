"""Explorers of lesson 14: a table beside the truth, moving likelihoods, and held-out bounds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from minimaxlab import checks
from minimaxlab.course.kit.controls import ladder, slider
from minimaxlab.course.kit.default_problems import two_classes
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.style import (
    GREY,
    INK,
    LEVEL_LINE,
    MINIMAX,
    area,
    class_color,
    dot,
    legend,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import as_set, in_brackets
from minimaxlab.course.l14_how_sure_is_the_table.made_up import N_HEALTHY, true_and_counted
from minimaxlab.minimax.confidence import binomial_limits
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem
from minimaxlab.minimax.robust import solve_robust_minimax, table_radii, worst_likelihoods


@styled
def table_and_truth(random_state: int = 0) -> Explorer:
    """The counted likelihoods of the sick beside the true ones, and what the error costs."""
    figure, (shares, risks) = new_figure(2, height=3.4, width_ratios=[3, 2])
    shares.set(xlim=(0, 1), ylim=(0, 5), xticks=[], xlabel="profiles, from low to high readings")
    shares.set_ylabel("T × share of the sick")
    risks.set(xlim=(-0.6, 2.6), ylim=(0, 1), ylabel="worst-class risk")
    risks.set_xticks(range(3), ["promised", "true", "bound"])
    entries = {"counted": area(class_color(1), 0.8), "true": {"color": INK}}
    legend(figure, entries | {"largest radius": area(GREY, 0.5)})

    def draw(n_profiles: int, n_sick: int) -> str:
        truth, table = true_and_counted(n_profiles, n_sick, random_state)
        edges, solution = np.linspace(0, 1, n_profiles + 1), solve_minimax(table)
        counted, true = table.likelihoods[1], truth.likelihoods[1]
        shares.stairs(n_profiles * counted, edges, fill=True, color=class_color(1), alpha=0.8)
        shares.stairs(n_profiles * true, edges, baseline=None, color=INK, linewidth=2.2)
        radii = table_radii([N_HEALTHY, n_sick], n_profiles)
        promised, met = solution.risk, truth.conditional_risks(solution.rule).max()
        risks.bar(range(3), [promised, met, promised], color=MINIMAX)
        risks.bar(2, radii.max(), bottom=promised, color=GREY, alpha=0.5)
        return (
            f"The sick are off by {np.abs(counted - true).sum() / 2:.2f} in total variation. "
            f"Their radius is {radii[1]:.2f}.\n"
            f"Promised {promised:.2f}, true {met:.2f}, bound {promised + radii.max():.2f}."
        )

    controls = {
        "n_profiles": ladder("profiles, T", 20, [2, 5, 10, 20, 40, 80, 120, 320]),
        "n_sick": ladder("sick rows", 100, [25, 50, 100, 200, 400, 557, 1600, 3000]),
    }
    return Explorer(figure, draw, controls, alt="Ragged bars round a smooth line, and three risks.")


@styled
def moving_likelihoods(
    problem: DiscreteProblem | None = None, names: Sequence[Any] | None = None
) -> Explorer:
    """The robust rule, and Nature's least favorable likelihoods: together, a saddle point."""
    if problem is None:
        problem, names = DiscreteProblem([[0.8, 0.2], [0.4, 0.6]]), two_classes(None, names)[1]
        labels: Any = ["clear", "shadow"]
    else:
        labels = None
    problem, names = two_classes(problem, names)
    places, plain = np.arange(1, problem.n_profiles + 1), solve_minimax(problem).rule

    figure, (*tables, chances) = new_figure(3, height=3.0, sharey=True)
    for axes, title in zip(figure.axes, [*names, "the robust rule"], strict=True):
        axes.set(title=title, xlim=(0.4, len(places) + 0.6), ylim=(0, 1.03))
        axes.set_xticks(places[:: 1 + len(places) // 8], labels)
    tables[0].set_ylabel("share of the class")
    chances.set_ylabel(f"chance of saying {names[1]}")
    before = dot(INK, "_", markersize=min(140 / len(places), 60), markeredgewidth=3)
    entries = {"as counted, and the plain minimax rule": before | {"markersize": 14}}
    legend(figure, entries)

    def draw(first: float, second: float) -> str:
        solution = solve_robust_minimax(problem, [first, second])
        for k, axes in enumerate(tables):
            axes.bar(places, solution.likelihoods[k], color=class_color(k))
            axes.plot(places, problem.likelihoods[k], **before)
        chances.bar(places, solution.rule[:, 1], color=MINIMAX)
        chances.plot(places, plain[:, 1], **before)
        against = DiscreteProblem(worst_likelihoods(problem, plain, [first, second]), problem.loss)
        return (
            f"The robust rule says {names[1]} with the chances "
            f"{in_brackets(solution.rule[:8, 1])}. Its worst risk is {solution.risk:.3f}.\n"
            f"That of the plain minimax rule is {against.conditional_risks(plain).max():.3f}."
        )

    controls = {
        "first": slider(f"radius, {names[0]}", 0.0, 0, 0.3, 0.025),
        "second": slider(f"radius, {names[1]}", 0.1, 0, 0.3, 0.025),
    }
    return Explorer(
        figure, draw, controls, alt="Two classes' shares, moved; and the rule's chances."
    )


@styled
def thousand_reports(risks: Sequence[float] = (0.25, 0.3)) -> Explorer:
    """One rule with these true error rates, measured on a thousand test sets."""
    rates = checks.proportions(checks.numbers(risks, "risks", 1), "risks")
    figure, axes = new_figure(height=3.2)
    axes.set(xlim=(0, min(2.2 * rates.max() + 0.05, 1)), ylim=(0, 1.1), yticks=[])
    axes.set(xlabel="the figure in the report", ylabel="test sets")
    axes.axvline(rates.max(), **LEVEL_LINE, zorder=3)
    colors = {"measured worst class": GREY, "upper bound": MINIMAX}
    entries = {name: area(color, 0.6) for name, color in colors.items()}
    legend(figure, entries | {"the truth": LEVEL_LINE})

    def draw(n: int, delta: float) -> str:
        errors = np.random.default_rng(0).binomial(n, rates, (1000, len(rates))).max(axis=1)
        edges = np.arange(errors.min(), errors.max() + 2 + n // 200, 1 + n // 200) - 0.5
        heights = np.histogram(errors, edges)[0]
        reports = errors / n, binomial_limits(errors, n, delta)[1]
        places = edges / n, binomial_limits(edges, n, delta)[1]
        for where, color in zip(places, colors.values(), strict=True):
            axes.stairs(heights / heights.max(), where, fill=True, color=color, alpha=0.6)
        measured, bound = ((report < rates.max() - 1e-12).sum() for report in reports)
        return (
            f"Below the truth: {measured} of 1,000 measured figures, and {bound} bounds "
            f"(δ = {as_set(delta)}).\n"
            f"The mean bound is {reports[1].mean():.3f}, against a truth of {rates.max():.3f}."
        )

    controls = {
        "n": ladder("held-out rows a class", 100, [20, 50, 100, 200, 400, 1000, 10_000]),
        "delta": ladder("allowed failures, δ", 0.05, [0.001, 0.01, 0.05, 0.1, 0.2]),
    }
    return Explorer(
        figure, draw, controls, alt="Two histograms; the bounds lie right of the truth."
    )
