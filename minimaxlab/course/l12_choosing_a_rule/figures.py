"""Four ways to pick a rule, and the report that compares them on the reader's own table."""

import html
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from minimaxlab.course.kit.picture import Picture
from minimaxlab.course.kit.shapes.rule_marks import RULE_MARKS
from minimaxlab.course.kit.style import GREY, INK, PALE, RULE_COLORS, legend, new_figure, styled
from minimaxlab.course.kit.words import class_name
from minimaxlab.course.l12_choosing_a_rule.picks import pick_bayes, pick_capped, pick_minimax
from minimaxlab.datasets.synthetic import clinic_problem
from minimaxlab.evaluation.comparison import RuleComparison, compare_rules
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.problem import risk_set
from minimaxlab.spreadsheets.sheets import split_sheet

CAP_LINE: dict = {"color": INK, "linestyle": ":", "linewidth": 1.6}
BOUND_MARK: dict = {"color": INK, "marker": "_", "markersize": 11, "linestyle": "", "zorder": 6}


@styled
def four_criteria(
    share: float = 0.05, shares: tuple[float, float] = (0.05, 0.3), alpha: float = 0.15
) -> Picture:
    """The clinic's risk set four times, with the points that each criterion would prefer shaded.

    Takes the share of the sick that Bayes trusts, its range in the box, and the cap on misses.
    """
    problem, box = clinic_problem(), Box([0, shares[0]], [1, shares[1]])
    picks = {
        "Bayes": pick_bayes(problem, np.array([1 - share, share])),
        "Box": pick_minimax(problem, box),
        "Minimax": pick_minimax(problem),
        "Neyman-Pearson": pick_capped(problem, alpha, protected=1),
    }
    judged_at = {"Bayes": picks["Bayes"].prior[None], "Box": box.corners(), "Minimax": np.eye(2)}
    grid = np.stack(np.meshgrid(*2 * [np.linspace(0, 1, 300)]), axis=-1)
    figure, panels = new_figure(4, height=2.7, sharey=True)
    for axes, (name, pick) in zip(panels, picks.items(), strict=True):
        priors = judged_at.get(name)
        if priors is None:
            excess = (grid - pick.risks).max(axis=-1)
        else:
            excess = (grid @ priors.T).max(axis=-1) - (priors @ pick.risks).max()
        axes.fill(*risk_set(problem).T, facecolor=PALE, edgecolor=GREY)
        axes.contourf(*grid.T.swapaxes(1, 2), excess, [-9, 0], colors=RULE_COLORS[name], alpha=0.45)
        axes.plot(*pick.risks, **RULE_MARKS[name])
        axes.set(title=name, xlim=(0, 1), ylim=(0, 1), xlabel="R₁, healthy")
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    panels[0].set_ylabel("R₂, sick")
    points = [f"{name} ({p.risks[0]:.3g}, {p.risks[1]:.3g})" for name, p in picks.items()]
    return Picture(
        figure,
        f"{'; '.join(points)}. The protected class is 'sick'.",
        alt="Four copies of one risk set, each touched by a shaded region at a different point.",
    )


class RuleReport(Picture):
    """A picture with its table shown above it. `comparison` holds the numbers behind both."""

    def __init__(self, figure: Figure, comparison: RuleComparison) -> None:
        alt = "Each rule's held-out risk by class, overall and at worst, with error bars."
        super().__init__(figure, repr(comparison), alt)
        self.comparison = comparison

    @property
    def table(self) -> pd.DataFrame:
        """The held-out risks, as numbers."""
        return self.comparison.table

    def _ipython_display_(self) -> None:
        table = self.comparison.formatted().to_html(border=0)
        notes = "<br>".join(html.escape(note) for note in self.comparison.notes)
        page = f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'
        display({"text/html": page, "text/plain": self.summary}, raw=True)
        data, metadata = self._repr_mimebundle_()
        display(data | {"text/plain": self.comparison.notes[0]}, metadata=metadata, raw=True)


@styled
def rule_report(table: Any, label: Any, *, keep: Any = (), **settings: Any) -> RuleReport:
    """Compare the rules on held-out rows, as a table and a figure: `rule_report(X, y)`.

    Parameters
    ----------
    table, label : X and y, as from `load_table`; or a whole DataFrame and the name of its label
        A whole DataFrame is tidied as `load_table` would, and the notes say how.
    keep : in a whole DataFrame, columns that look like IDs but are measurements
    **settings : those of `compare_rules`, such as `loss`, `box`, `alpha` and `protected`
    """
    tidying: list[str] = []
    if isinstance(table, pd.DataFrame) and np.isscalar(label):
        table, label, note = split_sheet(table, label, keep)
        tidying = note.splitlines()[1:]
    comparison = compare_rules(table, label, **settings)
    comparison = replace(comparison, notes=(*comparison.notes, *tidying))
    n_classes = len(comparison.classes)
    names = [_shortened(class_name(label)) for label in comparison.classes]
    figure, (by_class, by_criterion) = new_figure(
        2, 4.0 if _is_crowded(names) else 3.3, sharey=True
    )
    _draw_columns(by_class, comparison, slice(n_classes), names)
    _draw_columns(
        by_criterion, comparison, slice(n_classes, None), list(comparison.table)[n_classes:]
    )
    by_class.set(ylabel="held-out risk", xlabel="within each true class")
    by_criterion.set_xlabel("over all classes (bars: ± 2 standard errors)")
    entries = {name: RULE_MARKS[name] for name in comparison.table.index}
    for label, cap in comparison.caps.items():
        k = comparison.classes.index(label)
        by_class.plot([k - 0.45, k + 0.45], [cap, cap], **CAP_LINE)
        entries["cap"] = CAP_LINE
    by_criterion.plot(_places(comparison, [1, 2]), comparison.bounds, **BOUND_MARK)
    by_class.set_ylim(0, 1.08 * comparison.bounds.max(axis=None) or 1)
    entries["upper bound"] = BOUND_MARK
    legend(figure, entries)
    return RuleReport(figure, comparison)


def _draw_columns(axes: Axes, comparison: RuleComparison, columns: slice, names: list) -> None:
    """Some columns of the table, with the rules side by side in each."""
    places, rules = np.arange(len(names)), comparison.table.index
    for i, (rule, x) in enumerate(zip(rules, _places(comparison, places), strict=True)):
        risks = comparison.table.iloc[i, columns]
        errors = 2 * comparison.standard_errors.iloc[i, columns]
        axes.vlines(x, risks - errors, risks + errors, color=INK, linewidth=1.2, zorder=5)
        mark: dict = RULE_MARKS[rule] | {"markersize": 11}
        axes.plot(x, risks, **mark)
    axes.vlines(places[1:] - 0.5, 0, 1, color=PALE, transform=axes.get_xaxis_transform())
    slant: dict = {"rotation": 30, "ha": "right"} if _is_crowded(names) else {}
    axes.set_xticks(places, names, **slant)
    axes.set_xlim(-0.5, len(names) - 0.5)


def _places(comparison: RuleComparison, columns: Any) -> Any:
    """Rules x columns: where each rule's mark stands."""
    n_rules = len(comparison.table)
    return np.add.outer(0.18 * (np.arange(n_rules) - (n_rules - 1) / 2), columns)


def _is_crowded(names: list[str]) -> bool:
    return len(names) * max(map(len, names)) > 40 or len(names) > 6


def _shortened(name: str) -> str:
    return name if len(name) <= 18 else f"{name[:8]}…{name[-8:]}"
