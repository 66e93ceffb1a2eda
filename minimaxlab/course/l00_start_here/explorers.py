"""The game against Nature: you pick a rule, and she picks the prior."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from minimaxlab.course.kit.controls import slider
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.style import (
    INK,
    MINIMAX,
    PALE,
    class_color,
    dot,
    legend,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import class_name, require_classes
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, Risks

MAX_SLIDERS = 6
WITHIN_REACH = 0.005  # of the largest loss: what rounding a rule to two decimals can cost


@styled
def play_nature(
    problem: DiscreteProblem | None = None,
    classes: Sequence[Any] = ("healthy", "sick"),
    profiles: Sequence[Any] | None = None,
) -> Explorer:
    """Set the chance of deciding the second class on each profile; Nature does her worst.

    For a game of your own, pass a `DiscreteProblem` with two classes and at most six profiles,
    and their names. The controls are called `on_1`, `on_2` and so on.
    """
    if problem is None:
        problem = DiscreteProblem([[0.8, 0.2], [0.4, 0.6]])
        profiles = ("clear", "shadow") if profiles is None else profiles
    require_classes(problem.n_classes, 2)
    require_classes(len(classes), 2)
    results, names = _profile_names(problem, profiles), [class_name(c) for c in classes]
    best, scale = solve_minimax(problem).risk, problem.loss.max() or 1
    measure = "error rate" if np.array_equal(problem.loss, 1 - np.eye(2)) else "risk"
    columns = np.arange(len(results))

    figure, (rule, game) = new_figure(2, height=3.1, width_ratios=[len(results), 4])
    rule.bar(columns, 1, 0.5, color=PALE, alpha=0.5)
    rule.set(xlim=(-0.6, len(results) - 0.4), ylim=(0, 1.05), title="Your move (drag)")
    rule.set(xticks=columns, xticklabels=results, ylabel=f"chance of “{names[1]}”")
    target: dict = {"color": MINIMAX, "linestyle": "--"}
    game.axhline(best, **target)
    game.set(xlim=(-0.03, 1.03), ylim=(0, 1.05 * scale), title="Nature's reply")
    game.set(xlabel=f"share of {names[1]}", ylabel=measure)
    pick, score = dot(INK, "*", markersize=19), {"color": MINIMAX, "linewidth": 7, "alpha": 0.5}
    score["solid_capstyle"] = "butt"
    legend(
        figure,
        {"your rule": {"color": INK}, "her pick": pick, "minimax": target, "your gap": score},
    )

    def draw(**sliders: float) -> str:
        chances = np.array(list(sliders.values()))
        risks = problem.conditional_risks(np.c_[1 - chances, chances])
        share, reply = _natures_reply(risks, names)
        gap = scale * round(abs(risks.max() - best) / scale, 4)
        rule.vlines(columns, 0, chances, color=class_color(1), linewidth=22)
        rule.plot(columns, chances, **dot(INK, markersize=12))
        game.plot([share, share], [best, risks.max()], **score)
        game.plot([0, 1], risks, color=INK)
        game.plot(share, risks.max(), **pick)
        is_won = gap <= WITHIN_REACH * scale
        verdict = "You win!" if is_won else f"gap {gap:.3g}"
        game.text(0.5, 0.88 * scale, verdict, ha="center", color=MINIMAX, size=18)
        return (
            f"Your {measure} is {risks[0]:.3g} on {names[0]} and {risks[1]:.3g} on {names[1]}.\n"
            f"{reply}\nYour gap to minimax: {gap:.3g}. "
            + ("You win!" if is_won else f"Get it down to {WITHIN_REACH * scale:.3g}.")
        )

    def drag(x: float, y: float) -> dict[str, float]:
        return {f"on_{np.abs(columns - x).argmin() + 1}": round(y, 2)}

    return Explorer(
        figure,
        draw,
        {f"on_{t + 1}": slider(f"“{names[1]}” on {results[t]}", 0, 0, 1) for t in columns},
        drag={rule: drag},
        alt="Your rule as bars, and its error against the prior as a line, with Nature's pick.",
    )


def _profile_names(problem: DiscreteProblem, profiles: Sequence[Any] | None) -> list[str]:
    if problem.n_profiles > MAX_SLIDERS:
        raise ValueError(
            f"The game has a slider for each profile, so it takes at most {MAX_SLIDERS}, "
            f"not {problem.n_profiles}. Merge some profiles."
        )
    if profiles is None:
        return [f"profile {t + 1}" for t in range(problem.n_profiles)]
    if len(profiles) != problem.n_profiles:
        raise ValueError(f"profiles needs {problem.n_profiles} names, but has {len(profiles)}.")
    return [str(profile) for profile in profiles]


def _natures_reply(risks: Risks, names: list[str]) -> tuple[float, str]:
    """The share of the second class that hurts most, and a sentence that says so."""
    if np.isclose(risks[0], risks[1], atol=0):
        return 0.5, "Nature shrugs: every mix of the classes gives the same."
    return float(risks.argmax()), f"Nature sends you only {names[risks.argmax()]} cases."
