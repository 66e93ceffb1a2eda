"""Explorers of a few fixed rules, as the prior, the loss or the patients change."""

import html
from collections.abc import Mapping
from itertools import product
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError
from minimaxlab.course.kit.controls import Number, menu, range_slider, slider
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.style import (
    GREY,
    INK,
    PALE,
    area,
    class_color,
    dot,
    legend,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import as_set, class_name, require_classes
from minimaxlab.course.l01_risk.predictions import Predictions, read_predictions
from minimaxlab.datasets import load_framingham
from minimaxlab.inputs.labels import read_loss
from minimaxlab.minimax.problem import confusion_risks

Said = Mapping[str, ArrayLike]  # a rule's name -> its predicted labels
LINES: list[dict] = [
    {"color": color, "linestyle": dashes}
    for color, dashes in [(GREY, "--"), (INK, "-"), ("#882255", ":"), ("#999933", "-.")]
]


@styled
def prior_shift(y: ArrayLike | None = None, said: Said | None = None, loss: Any = None) -> Explorer:
    """Change the class proportions, and watch each rule's risk slide along its line.

    For your own two-class data, pass the true labels and {a rule's name: its predicted labels}.
    """
    rows, names = _read_two_classes(y, said)
    class_risks = confusion_risks(rows.confusions(), read_loss(loss, rows.classes))
    rules, top = list(rows.said), 1.05 * class_risks.max() or 1

    figure, (lines, blocks) = new_figure(2, sharey=True)
    for risks, style in zip(class_risks, LINES, strict=False):
        lines.plot([0, 1], risks, **style, clip_on=False)
    _label_risk_axes(lines, names, top)
    blocks.set(xlim=(0, 1), xlabel="all cases, side by side", title="The chosen rule: area = risk")
    lines.set_title("Every rule")
    classes = {name: area(class_color(k), 1) for k, name in enumerate(names)}
    legend(figure, dict(zip(rules, LINES, strict=False)) | classes)

    def draw(share: float, rule: str) -> str:
        prior, chosen = np.array([1 - share, share]), rules.index(rule)
        risks, (first, second) = class_risks @ prior, class_risks[chosen]
        lines.axvline(share, color=GREY, linewidth=1)
        lines.plot(share, risks[chosen], **dot(INK))
        colors = [class_color(0), class_color(1)]
        blocks.bar([0, prior[0]], [first, second], prior, align="edge", color=colors)
        blocks.axhline(risks[chosen], **LINES[chosen])
        return (
            f"Risk of {rule}: {as_set(prior[0])} × {first:.3g} + {as_set(share)} × {second:.3g} = "
            f"{risks[chosen]:.3g}. Its worst case is {max(first, second):.3g}.\n"
            + _ranking(rules, risks)
        )

    controls = {
        "share": slider(f"share of {names[1]}", round(rows.prior[1], 2), 0, 1),
        "rule": menu("rule", rules),
    }
    return Explorer(
        figure,
        draw,
        controls,
        drag={lines: lambda x, _: {"share": round(x, 2)}},
        alt="Each rule's risk as a line against the prior, and one rule's risk as two blocks.",
    )


@styled
def loss_editor(y: ArrayLike | None = None, said: Said | None = None, loss: Any = None) -> Explorer:
    """Edit the loss matrix, and see which rule has the least risk on these rows.

    For your own two-class data, pass the true labels, {a rule's name: its predicted labels} and
    a loss to start from. The controls are called `L11`, `L12`, `L21` and `L22`.
    """
    rows, names = _read_two_classes(y, said)
    start, confusions, rules = read_loss(loss, rows.classes), rows.confusions(), list(rows.said)
    unit = start.max() or 1

    figure, (within, overall) = new_figure(2, height=3.0, sharey=True)
    places = np.arange(len(rules))
    within.set(yticks=places, yticklabels=rules, ylim=(len(rules) - 0.5, -0.5))
    within.set_xlabel("risk within each class")
    overall.set_xlabel(f"risk when {rows.prior[1]:.0%} are {names[1]}")
    classes = {name: area(class_color(k), 1) for k, name in enumerate(names)}
    least = dot(INK, "*", markersize=16)
    legend(figure, classes | {"least risk": least})

    def draw(**entries: float) -> str:
        class_risks = confusion_risks(confusions, np.reshape(list(entries.values()), (2, 2)))
        parts = class_risks * rows.prior
        risks = parts.sum(axis=1)
        for k in (0, 1):
            bars: dict = {"color": class_color(k), "linewidth": 45 / len(rules)}
            within.hlines(places + 0.36 * (k - 0.5), 0, class_risks[:, k], **bars)
            overall.hlines(places, k * parts[:, 0], parts[:, : k + 1].sum(axis=1), **bars)
        overall.plot(risks[_is_least(risks)], places[_is_least(risks)], **least)
        within.set_xlim(0, _axis_end(class_risks.max(), unit))
        overall.set_xlim(0, _axis_end(risks.max(), unit))
        return _ranking(rules, risks)

    controls = {
        f"L{k + 1}{decision + 1}": Number(
            f"loss, {names[k]} called {names[decision]}",
            start[k, decision],
            low=0.0,
            high=10_000.0 * unit,
        )
        for k, decision in product((0, 1), repeat=2)
    }
    return Explorer(
        figure,
        draw,
        controls,
        panel=_as_matrix(list(controls.values()), names),
        alt="Bars of each rule's class-conditional risks, and of its overall risk.",
    )


@styled
def subgroup_shift(
    y: ArrayLike | None = None, said: ArrayLike | None = None, by: ArrayLike | None = None
) -> Explorer:
    """Keep the rows with `by` in a range, and see whether their error stays on the rule's line.

    For your own two-class data, pass the true labels, one rule's predicted labels, and a numeric
    column. The default is Framingham by age, with "sick" said from a blood pressure of 130.
    """
    if y is None and said is None and by is None:
        X, target = load_framingham(return_X_y=True)
        y, said = (np.where(is_sick, "sick", "healthy") for is_sick in (target, X["sysBP"] >= 130))
        by = X["age"]
    if y is None or said is None or by is None:
        raise ValueError("Give all three of y, said and by, or none of them.")
    rows, names = _read_two_classes(y, {"said": said})
    values, column = checks.numbers(by, "by", 1), str(getattr(by, "name", None) or "value")
    if len(values) != len(rows.true) or np.ptp(values) == 0:
        raise ValueError(f"by needs {len(rows.true)} numbers, one per row, and not all the same.")
    zero_one = 1 - np.eye(2)
    whole = confusion_risks(rows.confusions()[0], zero_one)

    figure, (lines, bars) = new_figure(2, width_ratios=[3, 2], sharey=True)
    group_line: dict = {"color": "#882255", "linestyle": "--"}
    ceiling: dict = {"color": INK, "linestyle": ":", "linewidth": 1.5}
    forecast, measured = dot(GREY, markerfacecolor="white"), dot(group_line["color"], "D")
    lines.plot([0, 1], whole, color=GREY)
    lines.axhline(whole.max(), **ceiling)
    _label_risk_axes(lines, names, 1.05)
    bars.bar(np.arange(2) - 0.2, whole, 0.38, color=PALE, edgecolor=GREY)
    bars.set(xlim=(-0.6, 1.6), xticks=[0, 1], xticklabels=names, xlabel="risk within the class")
    entries = {"all rows": {"color": GREY}, "their worst case": ceiling, "forecast": forecast}
    legend(figure, entries | {"the group": group_line, "measured": measured})

    def draw(group: tuple[float, float]) -> str:
        low, high = group
        confusion = rows.confusions((low <= values) & (values <= high))[0]
        sizes, where = confusion.sum(axis=1), f"{column} from {low:g} to {high:g}"
        if not sizes.all():
            raise InfeasibleError(f"No {names[sizes.argmin()]} row has {where}. Widen the range.")
        prior, risks = sizes / sizes.sum(), confusion_risks(confusion, zero_one)
        lines.plot([0, 1], risks, **group_line)
        lines.plot(prior[1], prior @ whole, **forecast, markersize=13)
        lines.plot(prior[1], prior @ risks, **measured)
        bars.bar(np.arange(2) + 0.2, risks, 0.38, color=group_line["color"])
        return (
            f"{sizes.sum():,} rows have {where}, and {prior[1]:.0%} of them are {names[1]}.\n"
            f"Class risks: {risks[0]:.2f} and {risks[1]:.2f}, "
            f"against {whole[0]:.2f} and {whole[1]:.2f} on all rows.\n"
            f"Risk forecast from the prior alone: {prior @ whole:.2f}. "
            f"Measured: {prior @ risks:.2f}."
        )

    alt = "A rule's risk line on all rows and on a group of them, and the class risks as bars."
    return Explorer(figure, draw, {"group": _whole_range(column, values)}, alt=alt)


def _read_two_classes(y: ArrayLike | None, said: Said | None) -> tuple[Predictions, list[str]]:
    """The rows and their class names; by default, the clinic's hundred patients."""
    if y is None and said is None:
        y = np.repeat(["healthy", "sick"], [90, 10])
        said = {
            "always healthy": ["healthy"] * 100,
            "trust the scan": np.repeat(["healthy", "sick"] * 2, [72, 18, 4, 6]),
            "always sick": ["sick"] * 100,
        }
    rows = read_predictions(y, said)
    require_classes(len(rows.classes), 2)
    return rows, [class_name(label) for label in rows.classes]


def _label_risk_axes(axes: Axes, names: list[str], top: float) -> None:
    axes.set(xlim=(0, 1), ylim=(0, top), xlabel=f"share of {names[1]}", ylabel="risk")


def _is_least(risks: Array) -> Array:
    return np.isclose(risks, risks.min(), rtol=1e-9, atol=0)


def _ranking(rules: list[str], risks: Array) -> str:
    listed = "; ".join(f"{rule} {risk:.3g}" for rule, risk in zip(rules, risks, strict=True))
    return f"Risks: {listed}.\nLeast: {' and '.join(np.array(rules)[_is_least(risks)])}."


def _axis_end(longest: float, unit: float) -> float:
    """Room for the longest bar, in steps of 3, so that the axes are seldom drawn again."""
    return 1.1 * unit * 3 ** np.ceil(np.log(max(longest / unit, 1)) / np.log(3))


def _as_matrix(boxes: list[widgets.Widget], names: list[str]) -> widgets.GridBox:
    """Four boxes with a row for each true class and a column for each decision."""
    say, truly = (
        [
            widgets.HTML(html.escape(f"{word} {name}").replace("$", "<span>$</span>"))
            for name in names
        ]
        for word in ("say", "truly")
    )
    cells = [widgets.HTML("<b>loss</b>"), *say, truly[0], *boxes[:2], truly[1], *boxes[2:]]
    layout = widgets.Layout(grid_template_columns="repeat(3, max-content)", grid_gap="0 14px")
    return widgets.GridBox(cells, layout=layout)


def _whole_range(label: str, values: Array) -> Any:
    """A range slider that starts on all of `values`, with round steps."""
    digits = 1 - int(np.floor(np.log10(np.ptp(values))))
    step = 10.0**-digits
    low, high = np.floor(values.min() / step) * step, np.ceil(values.max() / step) * step
    low, high = min(low, values.min()), max(high, values.max())  # whatever the rounding did
    return range_slider(label, (low, high), low, high, step)
