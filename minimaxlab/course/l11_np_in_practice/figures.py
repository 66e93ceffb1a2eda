"""Figures of lesson 11."""

from collections.abc import Mapping

import numpy as np

from minimaxlab.course.kit.picture import Picture
from minimaxlab.course.kit.style import GREY, INK, LEVEL_LINE, area, legend, new_figure, styled
from minimaxlab.neyman_pearson.simulation import Simulation


@styled
def violation_histograms(simulations: Mapping[str, Simulation]) -> Picture:
    """The true type I errors of each named `monte_carlo` result, on either side of its alpha."""
    figure, panels = new_figure(len(simulations), height=2.7, squeeze=False, sharey=True)
    top = max(max(run.type1.max(), 2 * run.alpha) for run in simulations.values())
    for axes, (name, run) in zip(panels.flat, simulations.items(), strict=True):
        width = run.alpha / np.ceil(30 * run.alpha / top)  # so that alpha is an edge
        edges = width * np.arange(top // width + 2)
        for is_over, color, opacity in [(False, GREY, 0.5), (True, INK, 0.9)]:
            shares = np.histogram(run.type1[(run.type1 > run.alpha) == is_over], edges)[0]
            axes.stairs(shares / len(run.type1), edges, fill=True, color=color, alpha=opacity)
        axes.axvline(run.alpha, **LEVEL_LINE)
        axes.set(title=name, xlabel="true type I error", xlim=(0, edges[-1]))
    panels[0, 0].set_ylabel("share of samples")
    legend(figure, {"within α": area(GREY, 0.5), "violation": area(INK, 0.9), "α": LEVEL_LINE})
    rates = "; ".join(f"{name} {run.violation_rate:.3f}" for name, run in simulations.items())
    return Picture(
        figure,
        f"Share of violations: {rates}.",
        alt="Histograms of the true type I error over many samples, dark where it exceeds α.",
    )
