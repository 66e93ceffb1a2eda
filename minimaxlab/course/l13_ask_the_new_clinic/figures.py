"""Figures of lesson 13: a batch as a mixture, calibration, the gain from adapting, and a test."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.course.kit.picture import Picture
from minimaxlab.course.kit.shapes.rule_marks import RULE_LINES
from minimaxlab.course.kit.style import (
    GREY,
    INK,
    LEVEL_LINE,
    class_color,
    legend,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import in_brackets
from minimaxlab.course.l13_ask_the_new_clinic.bars import NEW_PATIENTS, PROFILE_NAMES, profile_axis
from minimaxlab.datasets.synthetic import clinic_problem


@styled
def unlabelled_batch() -> Picture:
    """The clinic's two classes, beside a thousand patients whose class is unknown."""
    rows = [*clinic_problem().likelihoods, np.divide(NEW_PATIENTS, 1000)]
    titles = ["our healthy", "our sick", "their 1,000 patients"]
    figure, panels = new_figure(3, height=2.7, sharey=True)
    colors = class_color(0), class_color(1), GREY
    for axes, shares, title, color in zip(panels, rows, titles, colors, strict=True):
        axes.bar(profile_axis(axes, 4, PROFILE_NAMES, 0.6), shares, color=color)
        axes.set_title(title)
    panels[0].set_ylabel("share")
    listed = [f"{title} {in_brackets(row, 3)}" for title, row in zip(titles, rows, strict=True)]
    return Picture(
        figure, "; ".join(listed), alt="Three bar charts; the third mixes the first two."
    )


@styled
def calibration(chances: Mapping[str, ArrayLike], is_sick: ArrayLike) -> Picture:
    """For each named forecast, the share that is sick in ten groups, from least to most at risk."""
    truth, means = checks.proportions(is_sick, "is_sick"), []
    figure, panels = new_figure(len(chances), height=3.1, sharey=True, squeeze=False)
    for axes, (name, forecast) in zip(panels.flat, chances.items(), strict=True):
        forecast = checks.proportions(forecast, name)
        groups = np.array_split(np.argsort(forecast), min(10, len(truth)))
        points = np.array([(forecast[group].mean(), truth[group].mean()) for group in groups])
        axes.plot([0, 1], [0, 1], **LEVEL_LINE)
        axes.plot(*points.T, color=class_color(2), marker="o", markersize=7, clip_on=False)
        axes.set(title=name, xlim=(0, 1), ylim=(0, 1), xlabel="chance given by the model")
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        means.append(f"{name} {forecast.mean():.2f}")
    panels[0, 0].set_ylabel("share that is sick")
    summary = f"Share that is sick: {truth.mean():.2f}. Mean chance: {'; '.join(means)}."
    return Picture(figure, summary, alt="Forecasts against outcomes, beside the diagonal.")


@styled
def risks_by_clinic(risks: pd.DataFrame) -> Picture:
    """A line for each column of `risks`, whose index is each clinic's share of the sick."""
    figure, axes = new_figure(height=3.4)
    plain = {"color": INK, "marker": "o", "markersize": 6}
    lines = {str(name): RULE_LINES.get(name, plain) for name in risks}
    for name, line in zip(risks, lines.values(), strict=True):
        axes.plot(risks.index, risks[name], **line)
    axes.set(xlim=(0, 1), ylim=(0, None), xlabel="the clinic's share of the sick", ylabel="risk")
    legend(figure, lines)
    listed = ", ".join(f"{name} {mean:.2f}" for name, mean in risks.mean().items())
    return Picture(figure, f"Mean risk: {listed}.", alt="Each rule's risk, clinic by clinic.")


@styled
def line_of_mixtures(
    healthy: pd.DataFrame, sick: pd.DataFrame, batches: Mapping[str, pd.DataFrame]
) -> Picture:
    """The means of two columns. Every mixture of the classes lies on the line between theirs."""
    across, up = healthy.columns
    samples = {"our healthy": healthy, "our sick": sick, **batches}
    means = {name: rows[[across, up]].mean().to_numpy() for name, rows in samples.items()}
    figure, axes = new_figure(height=3.4)
    axes.plot(*np.transpose(list(means.values())[:2]), color=GREY)
    for k, (name, mean) in enumerate(means.items()):
        color, marker = (class_color(k), "o") if k < 2 else (INK, "D")
        axes.plot(*mean, color=color, marker=marker, markersize=8)
        offset = (0, -18 if k < 2 else 8)
        axes.annotate(name, mean, offset, textcoords="offset points", ha="center", color=INK)
    axes.margins(0.2)
    axes.set(xlabel=f"mean of {across}", ylabel=f"mean of {up}")
    listed = "; ".join(f"{name} {in_brackets(mean, 1)}" for name, mean in means.items())
    alt = "A line from the healthy to the sick, and a point for each batch, on or off it."
    return Picture(figure, f"Means of {across} and {up}: {listed}.", alt=alt)
