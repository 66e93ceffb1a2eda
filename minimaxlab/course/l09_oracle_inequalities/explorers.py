"""Explorers of what the strict constraint costs in type II error."""

from functools import cache
from itertools import product

import numpy as np
from matplotlib.colors import to_rgba

from minimaxlab.checks import InfeasibleError
from minimaxlab.course.kit.controls import ladder, slider, switch
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.style import (
    GREY,
    INK,
    NP,
    area,
    class_color,
    dot,
    legend,
    log_axis,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import as_set
from minimaxlab.course.l09_oracle_inequalities.excess import (
    ExcessAtSize,
    error_steps,
    excess_by_size,
)
from minimaxlab.datasets import GaussianModel
from minimaxlab.neyman_pearson import bounds
from minimaxlab.neyman_pearson.bounds import Bound, Phi
from minimaxlab.neyman_pearson.surrogates import DRAWN, get_surrogate
from minimaxlab.neyman_pearson.vote_model import VoteModel

LOOSER: dict = {"color": INK, "linestyle": "--", "linewidth": 1.8}
TIGHTER: dict = {"color": GREY, "linestyle": "-.", "linewidth": 1.8}
GUIDE: dict = {"color": INK, "linestyle": ":", "linewidth": 1.4}
SIZES = [10**power for power in range(4, 11)]
OTHER_SHARES = [0.15, 0.5, 0.85, 0.99]
LEAST_SHOWN = 1e-6  # a logarithmic axis has no zero, so a smaller excess is drawn here


@styled
def gamma_sensitivity(model: VoteModel | None = None, surrogate: Phi = "hinge") -> Explorer:
    """Take ν off the level α, and compare the rise of γ with its bound.

    Pass your own `ml.VoteModel`, and any surrogate, or `ml.DRAWN` for the true errors of a drawn
    vote. A switch adds the looser bound of Rigollet and Tong.
    """
    model = GaussianModel([3]).stumps() if model is None else model
    phi, least = get_surrogate(surrogate), model.least_level(surrogate)
    if least > 0.9:
        raise ValueError(
            f"The safest vote has a surrogate type I error of {least:.3g}, which leaves almost "
            "no level to draw. Add a safer base classifier, such as the constant -1."
        )
    low, high = round(least + 0.02, 2), round(min(least + 0.2 * min(phi.ceiling, 2), 1), 2)
    levels = least + 1e-9 + (high - least) * np.linspace(0, 1, 80) ** 2  # γ is steepest at the left
    kind = "" if phi == DRAWN else "surrogate "

    figure, axes = new_figure(height=3.8)
    axes.plot(levels, [bounds.gamma(model, level, phi) for level in levels], color=NP, linewidth=4)
    axes.set(xlim=(least - 0.005, high + 0.005), ylim=(0, 1.3 * phi.ceiling))
    axes.set(xlabel=f"level: the cap on the {kind}type I error", ylabel=f"{kind}type II error")
    real, allowed = area(INK, 1) | {"linewidth": 5}, to_rgba(class_color(0), 0.3)
    entries = {
        "γ": {"color": NP, "linewidth": 4},
        "its rise": real,
        "the rise allowed": area(class_color(0), 0.3),
    }
    legend(figure, entries)

    def draw(alpha: float, nu: float, looser: bool) -> str:
        nu0, start = alpha - least, bounds.gamma(model, alpha, phi)
        if nu >= nu0 - 1e-9:
            raise InfeasibleError(
                f"The proposition needs ν below the room ν₀ = {nu0:.3g}. No vote meets a level "
                f"under {least:.3g}, so γ is infinite there. Lower ν, or raise α."
            )
        nus = np.r_[np.linspace(0, 0.999 * nu0, 60), nu]
        bound, loose = (
            np.array([bounds.sensitivity_bound(v, nu0, phi, tight) for v in nus])
            for tight in (True, False)
        )
        axes.fill_between(alpha - nus[:-1], start, start + bound[:-1], facecolor=allowed)
        end = max(bounds.gamma(model, alpha - nu, phi), start)
        axes.plot([alpha - nu] * 2, [start, end], **real)
        for level, name, side in [(alpha, " α", "left"), (alpha - nu, "α − ν ", "right")]:
            axes.axvline(level, **GUIDE)
            axes.text(level, 1.2 * phi.ceiling, name, ha=side)
        if looser:
            axes.plot(alpha - nus[:-1], start + loose[:-1], **LOOSER)
        return (
            f"γ({as_set(alpha)}) = {start:.3f}, and the room is ν₀ = {nu0:.3f}. "
            f"Taking off ν = {as_set(nu)} raises γ by {end - start:.3f}.\n"
            f"The bound allows a rise of {bound[-1]:.3f}."
            + f" The looser one, dashed, allows {loose[-1]:.3f}."
            * looser
        )

    start_alpha = round((least + high) / 2, 2)
    controls = {
        "alpha": slider("level, α", start_alpha, low, high),
        "nu": slider("taken off, ν", round((start_alpha - least) / 4, 2), 0, round(high - low, 2)),
        "looser": switch("add the looser bound"),
    }
    return Explorer(
        figure,
        draw,
        controls,
        drag={axes: lambda x, _: {"nu": round(controls["alpha"].value - x, 2)}},
        alt="The falling convex curve gamma, under a shaded wedge that opens leftwards from alpha.",
    )


@styled
def excess_against_n(
    model: VoteModel | None = None,
    alpha: float = 0.2,
    delta: float = 0.05,
    surrogate: Phi = "hinge",
) -> Explorer:
    """The NP classifier's excess on 20 training sets of each size, under the bounds on it.

    Pass your own `ml.VoteModel`. Each bound is drawn only at the sizes where it applies. With
    `ml.DRAWN` for the surrogate, the errors are true ones, and there is one bound.
    """
    model = GaussianModel([3]).stumps() if model is None else model

    @cache
    def at_size(n: int, p: float) -> ExcessAtSize:
        return excess_by_size(model, [n], alpha=alpha, p=p, delta=delta, surrogate=surrogate)[0]

    for n, p in product(SIZES, OTHER_SHARES):  # ahead of time, so that the sliders are quick
        at_size(n, p)
    ceiling = get_surrogate(surrogate).ceiling
    styles = {
        "bound in n": {"color": class_color(1), "marker": "^", "markersize": 7},
        "in N⁻ and N⁺": LOOSER | {"marker": "s", "markersize": 6},
        "tighter": TIGHTER | {"color": class_color(5), "marker": "D", "markersize": 5},
    }
    if surrogate == DRAWN:
        styles = {"the theorem's bound": styles["in N⁻ and N⁺"]}
    runs = dot(NP, markersize=7, alpha=0.6)

    figure, axes = new_figure()
    log_axis(axes, "x")
    log_axis(axes, "y")
    axes.axhspan(ceiling, 10 * ceiling, color=GREY, alpha=0.2, linewidth=0)
    axes.set(xlim=(SIZES[0] / 2, SIZES[-1] * 2), ylim=(LEAST_SHOWN, 10 * ceiling))
    axes.set(xlabel="rows in the training set, n", ylabel="excess over γ(α)")
    legend(
        figure, styles | {"20 training sets": runs, "more than any error can be": area(GREY, 0.2)}
    )

    def draw(n: int, p: float) -> str:
        sizes = sorted({*SIZES, n})
        study = [at_size(size, p) for size in sizes]
        lines = list(zip(*map(_three_bounds, study), strict=True))[-len(styles) :]
        for line, style in zip(lines, styles.values(), strict=True):
            axes.plot(sizes, [b.value if b.applies else np.nan for b in line], **style)
        observed = np.concatenate([row.observed for row in study]).clip(min=LEAST_SHOWN)
        axes.plot(np.repeat(sizes, [len(row.observed) for row in study]), observed, **runs)
        axes.axvline(n, **GUIDE)
        row = at_size(n, p)
        in_n, in_sizes, tighter = (
            f"{b.value:.3g}" if b.applies else "does not apply" for b in _three_bounds(row)
        )
        outcome = "No training set has a vote that meets the strict constraint."
        if len(row.observed):
            outcome = (
                f"Mean excess {row.observed.mean():.2g}, over {len(row.observed)} training sets."
            )
        promised = f"Bound in n: {in_n}. In N⁻ and N⁺: {in_sizes}. Tighter: {tighter}."
        if surrogate == DRAWN:
            promised = f"The theorem's bound: {tighter}."
        return f"n = {n:,}, with about {n * (1 - p):,.0f} protected. {outcome}\n{promised}"

    rows = ladder("rows, n", 10**7, SIZES)
    return Explorer(
        figure,
        draw,
        {
            "n": rows,
            "p": ladder("share of class +1, p", 0.5, OTHER_SHARES, limits=(0.01, 0.99)),
        },
        drag={axes: lambda x, _: {"n": min(SIZES, key=lambda n: abs(np.log(n / x)))}},
        alt="Simulated excess errors against sample size on log axes, far below the bounds.",
    )


def _three_bounds(row: ExcessAtSize) -> tuple[Bound, Bound, Bound]:
    return row.in_n, row.in_class_sizes, row.tighter


@styled
def type2_cliff(model: VoteModel | None = None) -> Explorer:
    """Shift the weight between two base classifiers, and watch the true errors jump.

    By default, the counterexample at each α. Or pass an `ml.VoteModel` with two base classifiers.
    """
    true: dict = {"color": NP, "linewidth": 3, "clip_on": False}
    here = dot(NP, markeredgecolor=INK)
    figure, panels = new_figure(2, height=3.5)
    for axes, label in zip(panels, ["type I error", "type II error"], strict=True):
        axes.set(
            xlim=(0, 1), ylim=(-0.03, 1.03), xlabel="λ, the weight on the constant h₁", ylabel=label
        )
    names = {"summed vote": true, "at your λ": here, "drawn vote": TIGHTER}
    legend(figure, names | {"left: α; right: the best within α": GUIDE})

    def draw(weight: float, alpha: float) -> str:
        pair = bounds.negative_example(alpha) if model is None else model
        ends, steps = error_steps(pair)
        hinge = np.array([pair.surrogate_errors([w, 1 - w]) for w in (0, 1)])  # linear between
        errors = pair.errors([weight, 1 - weight])
        for k, axes in enumerate(panels):
            axes.plot([0, 1], hinge[:, k] / 2, **TIGHTER)
            axes.hlines(steps[:, k], ends[:-1], ends[1:], **true)
            axes.plot(weight, errors[k], zorder=3, **here)
        panels[0].axhline(alpha, **GUIDE)
        summary = f"At λ = {as_set(weight)}, R⁻ = {errors[0]:.2f} and R⁺ = {errors[1]:.2f}.\n"
        best = steps[steps[:, 0] <= round(alpha, 12), 1].min(initial=np.inf)
        if best == np.inf:
            return f"{summary}No vote has R⁻ ≤ {as_set(alpha)}."
        panels[1].axhline(best, **GUIDE)
        below = steps[steps[:, 0] < round(alpha, 12), 1].min(initial=np.inf)
        strictly = f"the least is {below:.2f}" if below < np.inf else "there is no vote"
        return (
            f"{summary}With R⁻ ≤ {as_set(alpha)}, the least R⁺ is {best:.2f}. "
            f"With R⁻ < {as_set(alpha)}, {strictly}."
        )

    return Explorer(
        figure,
        draw,
        {
            "weight": slider("weight on h₁, λ", 0.3, 0, 1),
            "alpha": slider("level, α", 0.2, 0.01, 0.9),
        },
        drag=dict.fromkeys(panels, lambda x, _: {"weight": round(x, 2)}),
        alt="Both true errors jump as the weight passes a threshold; the hinge errors are lines.",
    )
