"""Explorers of convex surrogates, and of the margin that makes a constraint strict."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.stats import norm

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError
from minimaxlab.course.kit.controls import ladder, menu, slider
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.shapes.level_sets import shade_below, trace_level
from minimaxlab.course.kit.shapes.triangle import draw_triangle, grid, to_plane
from minimaxlab.course.kit.style import (
    GREY,
    INK,
    LEVEL_LINE,
    NP,
    PALE,
    area,
    dot,
    legend,
    log_axis,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import MARGINS, corner_names, in_brackets
from minimaxlab.course.l08_strict_constraint.ridges import RIDGE_KEY, draw_ridge, name_rows
from minimaxlab.course.l08_strict_constraint.training_sets import (
    N_RUNS,
    drawn_weights,
    hinge_errors,
    hinge_weights,
    summed_errors,
    threshold_errors,
)
from minimaxlab.datasets import GaussianModel
from minimaxlab.datasets.synthetic import TEST_NAMES, independent_tests
from minimaxlab.neyman_pearson import bounds
from minimaxlab.neyman_pearson.margins import Phi
from minimaxlab.neyman_pearson.scenarios import Scenarios
from minimaxlab.neyman_pearson.surrogates import SURROGATES, Surrogate, get_surrogate
from minimaxlab.neyman_pearson.vote_model import VoteModel

SIZES = [557, 3000, 10_000, 30_000, 100_000, 300_000, 10**6, 10**7, 10**8]
LEAST_ROWS = 20  # that can be typed
MARGIN_SHARES = [0, 0.01, 0.02, 0.03, 0.05, 0.1, 0.25, 0.5, 1]
Phis = Sequence[Phi]


@styled
def surrogate_curves(
    model: VoteModel | None = None,
    names: Sequence[Any] | None = None,
    surrogates: Phis = tuple(SURROGATES),
) -> Explorer:
    """A surrogate above the 0-1 loss, and both type I errors as weight moves between two voters.

    The voters are the first and the last base classifier of `model`.
    """
    if model is None:
        model, names = independent_tests(), names or TEST_NAMES
    first, last = (names[0], names[-1]) if names else ("the first", "the last")
    phis = [get_surrogate(surrogate) for surrogate in surrogates]
    x, shares = np.linspace(-1, 1, 101), np.linspace(0, 1, 200)
    path = np.outer(1 - shares, np.eye(model.n_base)[0]) + np.outer(
        shares, np.eye(model.n_base)[-1]
    )
    protected = Scenarios(model.patterns, model.protected)
    risks = [protected.surrogate_risk(path, phi) for phi in phis]

    figure, (losses, errors) = new_figure(2)
    losses.plot([-1, 0, 0, 1], [0, 0, 1, 1], color=GREY)
    losses.set(xlim=(-1, 1), ylim=(-0.05, 1.05 * max(phi.ceiling for phi in phis)))
    losses.set(xlabel="vote h(x) on a protected row", ylabel="loss", xticks=[-1, -0.5, 0, 0.5, 1])
    errors.plot(shares, [model.errors(weights)[0] for weights in path], color=GREY)
    errors.set(xlim=(0, 1), ylim=(0, 1.05 * max(np.max(risks), 0.8)), ylabel="type I error")
    errors.set_xlabel(f"weight moved from {first} to {last}")
    curve: dict = {"color": NP, "linewidth": 3.5}
    entries = {"0-1": {"color": GREY}, "surrogate": curve, "its floor": dot(NP), "α": LEVEL_LINE}
    legend(figure, entries | {"surrogate error ≤ α": area(NP, 0.2)})

    def draw(surrogate: str, alpha: float) -> str:
        index = [phi.name for phi in phis].index(surrogate)
        phi, allowed = phis[index], shares[risks[index] <= alpha]
        losses.plot(x, phi(x), **curve)
        losses.plot(-1, phi.floor, **dot(NP))
        errors.plot(shares, risks[index], **curve)
        for axes in (losses, errors):
            axes.axhline(alpha, **LEVEL_LINE)
        if len(allowed):
            errors.axvspan(allowed[0], allowed[-1], color=NP, alpha=0.2, linewidth=0)
            verdict = f"Weights from {allowed[0]:.2f} to {allowed[-1]:.2f} meet α = {alpha:g}."
        elif alpha < phi.floor:
            verdict = f"α = {alpha:g} is below the floor: not even a perfect vote meets it."
        else:
            verdict = f"No mixture of these two meets α = {alpha:g}."
        return f"{phi.name}: floor φ(-1) = {phi.floor:.3f}, L = {phi.lipschitz:.3f}.\n{verdict}"

    return Explorer(
        figure,
        draw,
        {"surrogate": _menu_of(phis), "alpha": slider("level α", 0.2, 0.01, 0.8)},
        alt="A convex surrogate above the 0-1 step, and the two type I errors of a two-way vote.",
    )


@styled
def feasible_votes(
    model: VoteModel | None = None,
    names: Sequence[Any] | None = None,
    surrogates: Phis = tuple(SURROGATES),
    delta: float = 0.05,
) -> Explorer:
    """The votes that a sample allows, inside those that the population allows, as the sample grows.

    `model` has three base classifiers. Both classes get n rows.
    """
    if model is None:
        model, names = independent_tests(), names or TEST_NAMES
    names = corner_names(model.n_base, names, "h")
    phis = {phi.name: phi for phi in map(get_surrogate, surrogates)}
    weights, mesh = grid(30)
    sizes = np.geomspace(LEAST_ROWS, SIZES[-1], 60)
    least_level = cache(lambda name: model.least_level(phis[name]))
    oracle = cache(lambda alpha, name: model.solve(alpha, phis[name]).weights)

    figure, (triangle, levels) = new_figure(2)
    draw_triangle(triangle, names)
    log_axis(levels, "x")
    levels.set_ylim(0, 0.82)
    levels.set(xlabel="protected rows", ylabel="level asked of the sample")
    star, safest = dot(INK, "*", markersize=15, zorder=4), {"color": GREY, "linestyle": ":"}
    learned = dot(NP, markeredgecolor=INK, zorder=5)
    sets = {"truly feasible": area(PALE, 1), "strict": area(NP, 0.6), "no margin": LEVEL_LINE}
    legend(figure, sets | {"oracle": star, "NP classifier": learned, "safest vote": safest})

    def draw(n: int, alpha: float, surrogate: str, seed: int) -> str:
        phi, sample = phis[surrogate], model.sample(n, n, seed)
        true, seen = (
            Scenarios(m.patterns, m.protected).surrogate_risk(weights, phi) for m in (model, sample)
        )
        margin = bounds.margin(n, 3, delta, phi)
        levels.plot(sizes, alpha - bounds.tau(3, delta, phi) / np.sqrt(sizes), color=NP)
        levels.set_xlim(SIZES[0] if n >= SIZES[0] else n / 1.5, SIZES[-1])
        levels.axvline(n, color=GREY, linewidth=1)
        levels.axhline(alpha, **LEVEL_LINE)
        levels.axhline(least_level(surrogate), **safest)
        if alpha <= least_level(surrogate):
            return f"The safest vote has surrogate error {least_level(surrogate):.3f}: raise α."
        shade_below(triangle, mesh, true, alpha, PALE, 1)
        shade_below(triangle, mesh, seen, alpha - margin, NP, 0.6)
        trace_level(triangle, mesh, seen, alpha, LEVEL_LINE)
        triangle.plot(*to_plane(oracle(alpha, surrogate)), **star)
        facts = f"Margin {margin:.3f}; no estimate is off by over {abs(true - seen).max():.4f}."
        try:
            found = sample.solve(alpha - margin, phi).weights
        except InfeasibleError:
            return f"{facts}\nNo vote meets the strict constraint: more rows are needed."
        triangle.plot(*to_plane(found), **learned)
        return (
            f"{facts}\nNP classifier {in_brackets(found)}, with true surrogate type I error "
            f"{model.surrogate_errors(found, phi)[0]:.3f}. "
            f"Oracle {in_brackets(oracle(alpha, surrogate))}."
        )

    controls = {
        "n": ladder("protected rows", 30_000, SIZES, limits=(LEAST_ROWS, SIZES[-1])),
        "alpha": slider("level α", 0.2, 0.01, 0.8),
        "surrogate": _menu_of(list(phis.values())),
        "seed": slider("training set", 1, 1, 20, 1),
    }
    return Explorer(
        figure,
        draw,
        controls,
        alt="Nested feasible sets on the triangle of weights, and the strict level against n.",
    )


@styled
def margin_trials(
    model: VoteModel | None = None, alpha: float = 0.2, delta: float = 0.05
) -> Explorer:
    """A thousand training sets, with all, part or none of a margin. Hinge only.

    Each has n rows of each class. Only the whole of a margin carries its guarantee.
    """
    population = GaussianModel([3]).stumps() if model is None else model
    alpha = checks.fraction(alpha, "alpha")
    edges = alpha * np.arange(0, 1.5, 1 / 60)

    @cache
    def true_errors(n: int, taken_off: float) -> Array:
        return hinge_errors(population, hinge_weights(population, n, alpha - taken_off))[0]

    figure, (runs, rates) = new_figure(2, height=3.6)
    rows = ["no margin", "with margin"]
    name_rows(runs, rows)
    runs.set(xlim=edges[[0, -1]], xlabel="true surrogate type I error")
    rates.axhline(delta, color=INK, linestyle=":")
    rates.set(xlim=(-0.3, len(MARGIN_SHARES) - 0.7), ylim=(-0.02, 0.8))
    rates.set(xlabel="part of the margin used, %", ylabel="share of violations")
    rates.set_xticks(range(len(MARGIN_SHARES)), [f"{100 * share:g}" for share in MARGIN_SHARES])
    rates.tick_params(axis="x", labelsize=11)
    marks = {"α": LEVEL_LINE, "δ": {"color": INK, "linestyle": ":"}, "your setting": dot(NP)}
    legend(figure, RIDGE_KEY | marks)

    def draw(n: int, share: float, margin: str) -> str:
        whole = bounds.margin(n, population.n_base, delta, "hinge", MARGINS[margin])
        lines = []
        for row, part in enumerate((0, share)):
            errors = true_errors(n, part * whole)
            draw_ridge(runs, row, errors, errors > alpha, edges)
            lines.append(f"{rows[row].capitalize()}: {_tally(errors, alpha)}")
        runs.axvline(alpha, **LEVEL_LINE)
        *curve, here = (
            np.sum(true_errors(n, part * whole) > alpha) / N_RUNS
            for part in [*MARGIN_SHARES, share]
        )
        rates.plot(curve, color=GREY)
        rates.plot(np.interp(share, MARGIN_SHARES, range(len(curve))), here, **dot(NP))
        return "\n".join([*lines, f"The whole {margin} margin is {whole:.3f}."])

    controls = {
        "n": ladder("protected rows", 10_000, SIZES[:7], limits=(LEAST_ROWS, SIZES[-1])),
        "share": ladder("part of the margin", 1, MARGIN_SHARES),
        "margin": menu("margin", list(MARGINS)),
    }
    return Explorer(
        figure,
        draw,
        controls,
        alt="Histograms of the true error with and without a margin, and the share above alpha.",
    )


@styled
def compare_guarantees(population: GaussianModel | None = None, delta: float = 0.05) -> Explorer:
    """Five ways to aim at a cap, and their true errors on a thousand training sets.

    Four are votes of the population's `stumps()`. The fifth is a threshold at an order statistic
    of the same feature. Each training set has n rows of each class.
    """
    normal = GaussianModel([3]) if population is None else population
    model = normal.stumps()

    def summed(constraint: str, n: int, alpha: float) -> Array:
        level = bounds.constraint_level(alpha, n, model.n_base, delta, "hinge", constraint)
        return summed_errors(model, hinge_weights(model, n, level))

    methods: dict[str, Callable[[int, float], Array]] = {
        "no margin": lambda n, alpha: hinge_errors(model, hinge_weights(model, n, 2 * alpha)) / 2,
        "drawn": lambda n, alpha: hinge_errors(model, drawn_weights(model, n, alpha, delta)) / 2,
        "tight": partial(summed, "tight"),
        "general": partial(summed, "strict"),
        "threshold": partial(threshold_errors, normal, delta=delta),
    }
    figure, (first, second) = new_figure(2, height=4.0, sharey=True)
    for axes in (first, second):
        name_rows(
            axes,
            ["drawn, no margin", "drawn, limits", "summed, tight", "summed, general", "threshold"],
        )
    first.set(xlim=(0, 0.3), xlabel="true type I error")
    second.set(xlim=(0, 1), xlabel="true type II error")
    best_line: dict = {"color": NP, "linewidth": 2, "zorder": 0.5}
    legend(figure, RIDGE_KEY | {"α": LEVEL_LINE, "the best cut within α": best_line})

    def draw(n: int, alpha: float) -> str:
        violations, false_alarms, refused = [], [], []
        edges = np.arange(alpha % 0.004 - 0.004, 0.304, 0.004)  # alpha is one of them
        for row, (name, method) in enumerate(methods.items()):
            try:
                type1, type2 = method(n, alpha)
            except InfeasibleError:
                first.text(alpha + 0.01, row + 0.2, "too few rows", color=GREY)
                refused.append(name)
                continue
            draw_ridge(first, row, type1, type1 > alpha, edges)
            draw_ridge(second, row, type2, type1 > alpha, np.linspace(0, 1, 81))
            violations.append(f"{name} {(type1 > alpha).sum()}")
            false_alarms.append(f"{name} {type2.mean():.2f}")
        best = normal.threshold_errors(norm.isf(alpha))[1]
        first.axvline(alpha, **LEVEL_LINE)
        second.axvline(best, **best_line)
        return (
            f"Violations in 1,000: {', '.join(violations)}.\n"
            f"Mean type II error: {', '.join(false_alarms)}.\n"
            f"The best cut has {best:.2f}. Too few rows for: {', '.join(refused) or 'none'}."
        )

    sizes = [100, 300, 557, 1000, 2000, 10_000, 30_000, 100_000, 10**6]
    return Explorer(
        figure,
        draw,
        {
            "n": ladder("protected rows", 557, sizes, limits=(LEAST_ROWS, SIZES[-1])),
            "alpha": slider("level α", 0.1, 0.01, 0.2),
        },
        alt="A row of histograms for each of five methods: its true type I and type II errors.",
    )


def _menu_of(phis: Sequence[Surrogate]) -> Any:
    names = [phi.name for phi in phis]
    if len(set(names)) < len(names):
        raise ValueError(f"Give each surrogate a name of its own, not {names}.")
    return menu("surrogate", names)


def _tally(errors: Array, alpha: float) -> str:
    if len(errors) == 0:
        return "no training set has a feasible vote."
    n_over = int((errors > alpha).sum())
    return (
        f"{n_over} violation{'s' * (n_over != 1)} in {len(errors):,} classifiers, "
        f"mean error {errors.mean():.3f}."
    )
