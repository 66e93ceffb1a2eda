"""Four ways to pick a rule, and the report that compares them on the reader's own table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from minimaxlab.course.kit.picture import Picture
from minimaxlab.course.kit.shapes.rule_marks import RULE_MARKS
from minimaxlab.course.kit.style import GREY, INK, PALE, RULE_COLORS, new_figure, styled
from minimaxlab.course.l12_choosing_a_rule.picks import pick_bayes, pick_capped, pick_minimax
from minimaxlab.datasets.synthetic import clinic_problem
from minimaxlab.evaluation.auditing import Audit
from minimaxlab.evaluation.comparison import RuleComparison, compare_rules
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.problem import risk_set
from minimaxlab.spreadsheets.sheets import split_sheet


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
        page = self.comparison._repr_html_()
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
    figure, axes = new_figure(height=0.9 + 0.65 * len(comparison.table.columns))
    axes.set_prop_cycle(color=[RULE_COLORS[rule] for rule in comparison.table.index])
    comparison.plot(axes)
    return RuleReport(figure, comparison)


@styled
def audit_figure(result: Audit) -> Picture:
    """What `result.plot()` draws, in the style of the course, for a result of `audit`."""
    figure, axes = new_figure(height=min(1.8 + 0.35 * len(result.table), 14))
    axes.set_prop_cycle(color=[INK])
    summary = result.plot(axes).get_title().replace("\n", ": ")
    return Picture(
        figure, f"{summary}.", "Each class's error rate on the test rows, with its limits."
    )
