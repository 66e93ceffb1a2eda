"""Explorers of the Bayes risk V: how rules make it, and how profiles flatter it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.ticker import MaxNLocator

from minimaxlab import checks
from minimaxlab.checks import Array, Indices
from minimaxlab.course.kit.controls import ladder, slider, switch
from minimaxlab.course.kit.default_problems import two_classes
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.shapes.prior_axis import PRIORS, SHARES
from minimaxlab.course.kit.style import (
    BAYES,
    GREY,
    INK,
    area,
    class_color,
    dot,
    legend,
    log_axis,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import as_set, names_for, require_classes
from minimaxlab.course.l02_empirical_bayes_risk.enumeration import deterministic_risks
from minimaxlab.datasets import load_framingham
from minimaxlab.datasets.synthetic import CLINIC_CLASSES
from minimaxlab.evaluation.study import Study
from minimaxlab.minimax.problem import DiscreteProblem, risk_set

MAP_SHAPE = (140, 220)  # rows and columns of the image of the plane


@styled
def envelope_lines(
    problem: DiscreteProblem | None = None, names: Sequence[Any] | None = None
) -> Explorer:
    """Add the risk lines of the deterministic rules one by one, until their floor is V.

    Takes any two-class problem. Beyond six profiles, it draws only the rules that put a threshold
    on the likelihood ratio: the others never lower the floor.
    """
    problem, (first, second) = two_classes(problem, names)
    risks = deterministic_risks(problem) if problem.n_profiles <= 6 else risk_set(problem)
    floors = np.minimum.accumulate(risks @ PRIORS.T)
    places, top = np.arange(1, problem.n_profiles + 1), problem.loss.max() or 1
    largest_cost = (problem.likelihoods.max(axis=1) * problem.loss.max(axis=1)).max() or 1

    figure, (lines, costs) = new_figure(2, height=3.6, width_ratios=[3, 2])
    lines.set(xlim=(0, 1), xlabel=f"share of {second}", ylabel="risk")
    costs.set(xlim=(0.5, places[-1] + 0.5), ylim=(0, 1.05 * largest_cost))
    costs.set(xlabel="profile t", ylabel="cost λ of the decision")
    costs.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    newest: dict = {"color": BAYES, "linestyle": "--"}
    marks = [dot(class_color(0), "o", markersize=12), dot(class_color(1), "^", markersize=10)]
    entries = {"newest rule": newest, "lowest so far": {"color": INK, "linewidth": 3}}
    legend(figure, entries | {f"say {first}": marks[0], f"say {second}": marks[1]})

    def draw(n_rules: int, share: float, zoom: bool) -> str:
        prior, drawn = np.array([1 - share, share]), risks[:n_rules]
        lines.set_ylim(0, (1.5 * floors[-1].max() or top / 2) if zoom else top)
        ends = np.dstack([np.tile([0, 1], (n_rules, 1)), drawn])
        lines.add_collection(LineCollection(list(ends), colors=GREY, linewidths=0.8))
        lines.plot(SHARES, floors[n_rules - 1], color=INK, linewidth=3)
        lines.plot([0, 1], drawn[-1], **newest)
        lowest = (drawn @ prior).min()
        lines.plot(share, lowest, **dot(INK, clip_on=True))
        for column, mark in zip(problem.decision_costs(prior).T, marks, strict=True):
            costs.plot(places, column, **mark)
        return (
            f"Rule {n_rules} of {len(risks)} has risks ({drawn[-1, 0]:.3g}, {drawn[-1, 1]:.3g}). "
            f"At a share of {as_set(share)}, the lowest line so far is at {lowest:.3g}.\n"
            f"The lower costs on the right add up to V = {problem.bayes_risk(prior):.3g}."
        )

    controls = {
        "n_rules": slider("rules drawn", min(3, len(risks)), 1, len(risks), 1),
        "share": slider(f"share of {second}", 0.5, 0, 1),
        "zoom": switch("zoom in on the floor"),
    }
    return Explorer(
        figure,
        draw,
        controls,
        drag={lines: lambda x, _: {"share": round(x, 2)}},
        alt="Risk lines of rules with their lower envelope; each decision's cost on each profile.",
    )


@styled
def profile_plane(X: Any = None, y: Any = None) -> Explorer:
    """Cut a plane into ever more k-means profiles, and compare training with held-out risk.

    `X` has two numeric columns and `y` two classes. Half of the rows are held out; the loss is 0-1.
    """
    if X is None:
        X, y = load_framingham(return_X_y=True)
        X, y = X[["age", "sysBP"]], y.map(dict(enumerate(CLINIC_CLASSES)))
    study = Study(X, y, None, n_folds=2, random_state=0)
    require_classes(len(study.classes), 2)
    table = study.sample.rows.features()
    if table.shape[1] != 2:
        raise ValueError(f"A plane needs 2 columns, but X has {table.shape[1]}. Pick two.")
    points, names = checks.numbers(table, "X"), names_for(2, study.classes.tolist())
    training = study.splits[0][0]
    sizes = [2**i for i in range(9) if 2**i <= len(training)]

    figure, (plane, curves) = new_figure(2)
    _scatter(plane, points[training], study.y[training])
    plane.set(xlabel=str(table.columns[0]), ylabel=str(table.columns[1]))
    extent = (*plane.get_xlim(), *plane.get_ylim())
    cut_into = cache(lambda size: _Cut(study, size, extent))
    curves.set(xlim=(0.8, 1.25 * sizes[-1]), ylim=(0, 0.6))
    curves.set(xlabel="number of profiles T", ylabel="risk of the Bayes rule")
    log_axis(curves, "x")
    styles: dict[str, dict] = {
        "training": {"color": BAYES, "linestyle": "--"},
        "held out": {"color": BAYES, "marker": "o", "markersize": 6},
    }
    rows = {name: _row_mark(k) for k, name in enumerate(names)}
    legend(figure, rows | {f"says {names[1]}": area(class_color(1), 0.3)} | styles)

    def draw(n_profiles: int, share: float) -> str:
        prior, shown = np.array([1 - share, share]), sorted({*sizes, n_profiles})
        risks, i = (
            np.array([cut_into(size).risks(prior) for size in shown]),
            shown.index(n_profiles),
        )
        cells = cut_into(n_profiles).image(prior)
        plane.imshow(cells, extent=extent, origin="lower", aspect="auto", interpolation="none")
        for column, style in zip(risks.T, styles.values(), strict=True):
            curves.plot(shown, column, **style)
        curves.axvline(n_profiles, color=INK, linewidth=1.2)
        return (
            f"T = {n_profiles}, and a share of {as_set(share)}: "
            f"the risk is {risks[i, 0]:.2f} on the training rows, and {risks[i, 1]:.2f} held out."
        )

    controls = {
        "n_profiles": ladder("number of profiles T", sizes[len(sizes) // 2], sizes),
        "share": slider(f"share of {names[1]}", 0.5, 0, 1),
    }
    alt = "Rows in a plane cut into shaded cells; training and held-out risk against their number."
    return Explorer(figure, draw, controls, alt=alt)


class _Cut:
    """One set of k-means profiles: the table of each half of the rows, and a map of the cells."""

    def __init__(self, study: Study, size: int, extent: tuple) -> None:
        fold = next(study.kmeans_folds(size, seed=0))
        self.training, self.held_out = fold.problem, DiscreteProblem.from_counts(fold.test_counts)
        left, right, bottom, top = extent
        across, up = np.linspace(left, right, MAP_SHAPE[1]), np.linspace(bottom, top, MAP_SHAPE[0])
        pixels = np.reshape(np.meshgrid(across, up), (2, -1)).T
        table = pd.DataFrame(pixels, columns=study.sample.rows.features().columns)
        self.cells = fold.discretizer.transform(table).reshape(MAP_SHAPE)
        self.is_border = np.zeros(MAP_SHAPE, bool)
        self.is_border[1:] |= np.diff(self.cells, axis=0) != 0
        self.is_border[:, 1:] |= np.diff(self.cells, axis=1) != 0

    def risks(self, prior: Array) -> tuple[float, float]:
        """The training and held-out risks of the training table's Bayes rule."""
        rule = self.training.bayes_rule(prior)
        return self.training.risk(rule, prior), self.held_out.risk(rule, prior)

    def image(self, prior: Array) -> np.ndarray:
        """The cells' borders, with a tint on those where the Bayes rule says the second class."""
        colors = 255 * np.array([(1, 1, 1, 0), to_rgba(class_color(1), 0.3), to_rgba(GREY, 0.45)])
        decisions = self.training.bayes_rule(prior).argmax(axis=1)[self.cells]
        return colors.astype(np.uint8)[np.where(self.is_border, 2, decisions)]


def _scatter(axes: Axes, points: Array, y: Indices) -> None:
    """Up to 150 rows of each class, and no far outliers, so that the cells stay visible."""
    low, high = np.percentile(points, [0.5, 99.5], axis=0, method="nearest")
    is_near = ((low <= points) & (points <= high)).all(axis=1)
    for k in range(2):
        rows = np.random.default_rng(0).permutation(points[is_near & (y == k)])[:150]
        axes.plot(*rows.T, **_row_mark(k))


def _row_mark(k: int) -> dict:
    return dot(class_color(k), "o^"[k], markersize=4.5)
