"""Explorers of a chance constraint on known scenarios, by default the clinic's reserve fund."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab.checks import Array, InfeasibleError
from minimaxlab.course.kit.controls import ladder, menu, slider, switch
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.shapes.level_sets import shade_below
from minimaxlab.course.kit.shapes.triangle import draw_triangle, grid, to_plane
from minimaxlab.course.kit.style import (
    CLASS_COLORS,
    GREY,
    INK,
    NP,
    dot,
    legend,
    log_axis,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import MARGINS, corner_names
from minimaxlab.datasets.synthetic import ASSETS, INTEREST_LOST, reserve_fund
from minimaxlab.neyman_pearson import bounds
from minimaxlab.neyman_pearson.chance import Objective, solve_chance_constrained
from minimaxlab.neyman_pearson.scenarios import (
    ROUNDING,
    Scenarios,
    discarding_bound,
    droppable_draws,
    objective_range,
)
from minimaxlab.neyman_pearson.surrogates import SURROGATES

ALPHAS = [percent / 100 for percent in range(1, 21)]
DRAWS = [10**power for power in range(3, 11)]
FEW_DRAWS = [5, 10, 20, 46, 100, 200, 500, 1000, 5000]
CVAR = "CVaR"
SET_COLORS = {"robust": GREY, "chance": CLASS_COLORS[0], "convexified": NP}


@styled
def three_feasible_sets(
    scenarios: Scenarios | None = None,
    costs: ArrayLike | None = None,
    names: Sequence[Any] | None = None,
) -> Explorer:
    """The weights that each kind of constraint allows, with the cheapest of each.

    For your own problem, pass `Scenarios` with three columns, and three costs.
    """
    model, objective = _or_reserve_fund(scenarios, costs)
    names = corner_names(model.size, names or (ASSETS if scenarios is None else None), "g")
    (fine, fine_mesh), (coarse, mesh) = grid(151), grid(40)
    worst = model.shortfalls(coarse)[:, model.probabilities > 0].max(axis=1)
    failures = model.failure_probability(fine)
    exact = cache(lambda alpha: model.solve_exact(objective, alpha))

    figure, panels = new_figure(3)
    for axes, title in zip(panels, SET_COLORS, strict=True):
        draw_triangle(axes, names, margin=0.16)
        axes.set_title(title)
    star = dot(INK, "*", markersize=13, zorder=4)
    legend(figure, {"the cheapest weights in the shaded set": star})

    def mark(kind: str, solve: Callable[[], Array]) -> str:
        try:
            weights = solve()
        except InfeasibleError:
            return f"{kind.capitalize()}: no weights are allowed."
        panels[list(SET_COLORS).index(kind)].plot(*to_plane(weights), **star)
        return (
            f"{kind.capitalize()}: least cost {_rounded(weights @ objective)}, failing with "
            f"probability {model.failure_probability(weights):.2g}."
        )

    shade_below(panels[0], mesh, worst, ROUNDING, SET_COLORS["robust"], 0.5)
    robust = mark("robust", lambda: exact(0))

    def draw(alpha: float, surrogate: str) -> str:
        if surrogate == CVAR:
            excess = model.cvar(coarse, alpha)
            convexified = mark("convexified", lambda: model.solve_cvar(objective, alpha))
        else:
            excess = model.surrogate_risk(coarse, surrogate) - alpha
            convexified = mark(
                "convexified", lambda: model.solve_convexified(objective, alpha, surrogate).weights
            )
        shade_below(panels[1], fine_mesh, failures, alpha + ROUNDING, SET_COLORS["chance"], 0.6)
        shade_below(panels[2], mesh, excess, 0, SET_COLORS["convexified"], 0.6)
        chance = mark("chance", lambda: exact(alpha))
        return f"{robust}\n{chance}\n{convexified}"

    return Explorer(
        figure,
        draw,
        {
            "alpha": slider("level α", 0.1, 0.01, 0.6),
            "surrogate": menu("surrogate", [*SURROGATES, CVAR]),
        },
        alt="Three triangles of portfolios, shaded where each kind of constraint holds.",
    )


@styled
def cost_of_caution(
    scenarios: Scenarios | None = None, objective: Objective | None = None, delta: float = 0.05
) -> Explorer:
    """The sampled program's cost against alpha, and its extra cost against n. Hinge only.

    `objective` is a list of costs or a convex function of the weights. Each n has one sample.
    """
    model, f = _or_reserve_fund(scenarios, objective)
    spread = objective_range(f, model.size)
    safest = float(model.surrogate_risk(np.eye(model.size)).min())  # the hinge is linear
    if safest >= ALPHAS[-1] or spread <= 0:
        raise ValueError(
            f"This picture needs a cost that varies, and weights whose hinge risk is below "
            f"{ALPHAS[-1]}. The least here is {safest:.3g}."
        )
    known_cost = cache(lambda alpha: _convexified_cost(model, f, alpha))
    sampled_cost = cache(partial(_sampled_cost, model, f, delta))
    known = np.array([known_cost(alpha) for alpha in ALPHAS])

    figure, (by_alpha, by_n) = new_figure(2)
    oracle: dict = {"color": INK}
    found: dict = {"color": NP, "marker": "o", "markersize": 5}
    limit: dict = {"color": GREY, "linestyle": "--", "marker": "s", "markersize": 5}
    by_alpha.plot(ALPHAS, known, **oracle)
    low = np.nanmin(known)
    by_alpha.set(xlim=(0, 0.205), ylim=(low - 0.05 * spread, low + 1.05 * spread))
    by_alpha.set(xlabel="level α", ylabel="cost", xticks=[0, 0.05, 0.1, 0.15, 0.2])
    log_axis(by_n, "x")
    log_axis(by_n, "y")
    by_n.set(xlim=(DRAWS[0] / 2, 2 * DRAWS[-1]), ylim=(1e-4 * spread, 2 * spread))
    by_n.set(xlabel="draws n", ylabel="extra cost of sampling")
    legend(figure, {"convexified optimum": oracle, "sampled program": found, "bound": limit})

    def bound(constraint: str, alpha: float, n: int) -> float:
        """NaN where the corollary does not apply."""
        if safest >= alpha:
            return np.nan
        terms: dict = {"alpha": alpha, "epsilon": safest / alpha, "n_base": model.size}
        result = bounds.chance_bound(
            n, spread, delta=delta, constraint=constraint, tighter=True, **terms
        )
        return result.value if result.applies else np.nan

    def draw(alpha: float, n: int, margin: str) -> str:
        cost, allowed = (partial(curve, MARGINS[margin]) for curve in (sampled_cost, bound))
        alphas, draws = sorted({*ALPHAS, alpha}), sorted({*DRAWS, n})
        extra, j = np.array([cost(alpha, m) for m in draws]) - known_cost(alpha), draws.index(n)
        by_alpha.plot(alphas, [cost(a, n) for a in alphas], **found)
        by_alpha.plot(alphas, [known_cost(a) + allowed(a, n) for a in alphas], **limit)
        by_alpha.axvline(alpha, color=GREY, linewidth=1)
        by_n.plot(draws, np.where(extra > 1e-9 * spread, extra, np.nan), **found)
        by_n.plot(draws, [allowed(alpha, m) for m in draws], **limit)
        by_n.axvline(n, color=GREY, linewidth=1)
        if np.isnan(extra[j]):
            return f"At α = {alpha:g}, no weights are allowed by {n:,} draws. Raise α or n."
        promise = allowed(alpha, n)
        return (
            f"Cost {_rounded(cost(alpha, n))} from {n:,} draws; "
            f"{_rounded(known_cost(alpha))} with the probabilities known.\n"
            f"Extra cost {_rounded(extra[j], 2)}. "
            + ("Too few draws for the bound." if np.isnan(promise) else f"Bound {promise:.2g}.")
        )

    return Explorer(
        figure,
        draw,
        {
            "alpha": ladder("level α", 0.1, ALPHAS),
            "n": ladder("draws n", 10**6, DRAWS),
            "margin": menu("margin", list(MARGINS)),
        },
        alt="Cost against alpha, and the extra cost of sampling against n, each under its bound.",
    )


@styled
def scenario_trials(
    scenarios: Scenarios | None = None, costs: ArrayLike | None = None, delta: float = 0.05
) -> Explorer:
    """The scenario approach on 1,000 samples: the cheapest weights that survive all n draws.

    Or all but as many as may be dropped at this `delta`, which is none if the draws are few.
    """
    model, objective = _or_reserve_fund(scenarios, costs)
    n_free, outcome = model.size - 1, _remembered_outcomes(model, objective)

    @cache
    def outcomes(n: int, n_dropped: int) -> Array:
        """2 x 1,000: each solution's true chance of failure, and its cost."""
        samples = np.random.default_rng(0).multinomial(n, model.probabilities, 1000)
        return np.transpose([outcome(counts, n_dropped) for counts in samples])

    figure, (by_n, prices) = new_figure(2, height=3.6)
    kept: dict = {"color": NP, "marker": "o", "markersize": 5}
    dropped: dict = {"color": SET_COLORS["chance"], "marker": "s", "markersize": 5}
    limit: dict = {"color": GREY, "linestyle": "--"}
    robust: dict = {"color": INK, "linestyle": ":"}
    prices.plot(FEW_DRAWS, [outcomes(n, 0)[1].mean() for n in FEW_DRAWS], **kept)
    prices.axhline(robust_cost := model.solve_exact(objective, 0) @ objective, **robust)
    prices.plot(FEW_DRAWS[0], np.min(objective))  # so that the axis has room for any cost
    for axes, label in [(by_n, "share of violations"), (prices, "mean cost")]:
        log_axis(axes, "x")
        axes.set(xlim=(FEW_DRAWS[0], FEW_DRAWS[-1]), xlabel="draws n", ylabel=label)
    by_n.set_ylim(-0.02, 1.02)
    prices.set_ylim(prices.get_ylim())
    legend(figure, {"all kept": kept, "some dropped": dropped, "bound": limit, "robust": robust})

    def draw(n: int, alpha: float, drop: bool) -> str:
        draws, enough = sorted({*FEW_DRAWS, n}), bounds.least_scenarios(alpha, n_free, delta)
        r = {
            m: droppable_draws(m, n_free, alpha, delta) if drop and m >= enough else 0
            for m in draws
        }
        failures, paid = np.swapaxes([outcomes(m, r[m]) for m in draws], 0, 1)
        shares, mean_costs, i = (failures > alpha).mean(axis=1), paid.mean(axis=1), draws.index(n)
        promises = [discarding_bound(m, r[m], n_free, alpha) for m in draws]
        by_n.plot(draws, shares, **(dropped if drop else kept))
        by_n.plot(draws, promises, **limit)
        if drop:
            prices.plot(draws, mean_costs, **dropped)
        for axes in (by_n, prices):
            axes.axvline(n, color=GREY, linewidth=1)
        return (
            f"From {n:,} draws{f', dropping up to {r[n]:,}' * drop}, {shares[i]:.1%} of the "
            f"solutions fail more often than α. The bound is {promises[i]:.1%}.\n"
            f"Their mean cost is {mean_costs[i]:.3g}, against {robust_cost:.4g} for the robust one."
        )

    controls = {
        "n": ladder("draws n", 46, FEW_DRAWS),
        "alpha": slider("level α", 0.1, 0.01, 0.2),
        "drop": switch("drop some draws"),
    }
    alt = "Violations stay under their bound. The cost rises with n, unless draws are dropped."
    return Explorer(figure, draw, controls, alt=alt)


def _remembered_outcomes(model: Scenarios, costs: Array) -> Callable[[Array, int], tuple]:
    """From counts and the draws to drop, to the solution's true chance of failure and its cost.

    The solution depends only on which sets of scenarios could be dropped whole. With few
    scenarios, that lets thousands of samples share a few programs.
    """
    S, known = len(model.values), {}
    sets = np.array([*product([0, 1], repeat=S)]) if S <= 10 else None

    def outcome(counts: Array, n_dropped: int) -> tuple:
        if sets is None:
            key = (*counts.clip(max=n_dropped + 1), n_dropped)
        else:
            key = ((sets @ counts <= n_dropped).tobytes(),)
        if key not in known:
            weights = Scenarios(model.values, counts).solve_exact(costs, n_dropped / counts.sum())
            known[key] = model.failure_probability(weights).round(9).item(), weights @ costs
        return known[key]

    return outcome


def _or_reserve_fund(scenarios: Scenarios | None, objective: Any) -> tuple[Scenarios, Any]:
    if scenarios is None:
        return reserve_fund(), INTEREST_LOST if objective is None else objective
    if objective is None:
        raise ValueError("With scenarios of your own, give their costs too.")
    return scenarios, objective


def _convexified_cost(model: Scenarios, objective: Objective, alpha: float) -> float:
    try:
        return model.solve_convexified(objective, alpha).value
    except InfeasibleError:
        return np.nan


def _sampled_cost(
    model: Scenarios, objective: Objective, delta: float, constraint: str, alpha: float, n: int
) -> float:
    counts = model.sample(n, random_state=0)
    try:
        return solve_chance_constrained(
            objective, model.values, counts=counts, alpha=alpha, delta=delta, constraint=constraint
        ).value
    except InfeasibleError:
        return np.nan


def _rounded(cost: float, digits: int = 4) -> str:
    return f"{round(cost, 10) + 0.0:.{digits}g}"
