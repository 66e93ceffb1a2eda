"""The figures of lesson 14: what a minimax rule promises, and what it gets."""

import numpy as np
from scipy.stats import norm

from minimaxlab.course.kit.picture import Picture
from minimaxlab.course.kit.style import (
    GREY,
    INK,
    MINIMAX,
    class_color,
    legend,
    log_axis,
    new_figure,
    styled,
)
from minimaxlab.course.l14_how_sure_is_the_table.made_up import true_and_counted
from minimaxlab.minimax.cautious import cautious_prior
from minimaxlab.minimax.exact import solve_minimax

SIZES = [2, 5, 10, 20, 50, 120, 300]


@styled
def promise_and_truth(n_sick: int = 100) -> Picture:
    """Worst-class risks against the number of profiles: means of 20 made-up training sets."""

    def risks(n_profiles: int, seed: int) -> tuple[float, float]:
        truth, table = true_and_counted(n_profiles, n_sick, seed)
        solution = solve_minimax(table)
        return solution.risk, truth.conditional_risks(solution.rule).max()

    promised, true = np.mean([[risks(T, seed) for T in SIZES] for seed in range(20)], axis=0).T
    best = [solve_minimax(true_and_counted(T, n_sick, 0)[0]).risk for T in SIZES]
    lines: dict[str, dict] = {
        "true, on new patients": {"color": MINIMAX, "marker": "o", "markersize": 6},
        "promised by the table": {"color": MINIMAX, "linestyle": "--"},
        "best possible": {"color": GREY, "linestyle": ":"},
    }
    figure, axes = new_figure(height=3.2)
    for values, line in zip((true, promised, best), lines.values(), strict=True):
        axes.plot(SIZES, values, **line)
    log_axis(axes, "x")
    axes.set(xticks=SIZES, ylim=(0, None), xlabel="number of profiles T", ylabel="worst-class risk")
    legend(figure, lines)
    listed = [f"T = {SIZES[i]}: promised {promised[i]:.2f}, true {true[i]:.2f}" for i in (0, 3, 5)]
    return Picture(figure, "; ".join(listed), alt="A promise falls as the true risk rises.")


@styled
def counted_and_cautious(cost: float = 100, random_state: int = 2) -> Picture:
    """Where two rules cut a marker, when 950 healthy and 50 sick patients are all that they see."""
    y, cuts = np.repeat([0, 1], [950, 50]), np.linspace(-1, 2, 601)
    marker, loss = np.random.default_rng(random_state).normal(3 * y), np.array([[0, 1], [cost, 0]])
    prior = cautious_prior(norm.pdf(marker[:, None], [0, 3]), y, loss)
    chosen = {
        "counted": marker[y == 1].min(),
        "cautious": 1.5 + np.log(prior[0] / prior[1] / cost) / 3,  # where Bayes's two costs meet
    }
    curves: dict[str, tuple] = {
        "healthy, true": (norm.sf(cuts), {"color": class_color(0)}),
        "sick, true": (cost * norm.cdf(cuts - 3), {"color": class_color(1)}),
        "sick, counted": (
            cost * (marker[y == 1] < cuts[:, None]).mean(axis=1),
            {"color": INK, "linestyle": ":"},
        ),
    }
    figure, axes = new_figure(height=3.4)
    for values, line in curves.values():
        axes.plot(cuts, values, **line)
    words = []
    for (name, cut), color in zip(chosen.items(), (GREY, MINIMAX), strict=True):
        worst = max(norm.sf(cut), cost * norm.cdf(cut - 3))
        axes.axvline(cut, color=color, linestyle="--", linewidth=1.5)
        axes.annotate(
            name, (cut, 1.02), xycoords=("data", "axes fraction"), ha="center", color=color
        )
        words.append(
            f"The {name} rule cuts at {cut:.2f}, where the true worst risk is {worst:.2f}."
        )
    axes.set(xlim=(-1, 2), ylim=(-0.1, 5), xlabel='say "sick" above this marker', ylabel="risk")
    legend(figure, {name: line for name, (_, line) in curves.items()})
    alt = "A true risk rises smoothly, while its count stays at 0 and then jumps."
    return Picture(figure, "\n".join(words), alt=alt)
