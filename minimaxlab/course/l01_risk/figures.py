"""Who bears a rule's errors."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab.course.kit.picture import Picture
from minimaxlab.course.kit.style import INK, class_color, dot, legend, new_figure, styled
from minimaxlab.course.kit.words import class_name
from minimaxlab.course.l01_risk.predictions import read_predictions

MARKERS = "osD^vP"


@styled
def patient_errors(y: ArrayLike, said: Mapping[str, ArrayLike]) -> Picture:
    """A mark for each row, by class, crossed where a rule in {name: predicted labels} is wrong."""
    rows = read_predictions(y, said)
    n_rows = len(rows.true)
    height = int(np.ceil(np.sqrt(n_rows / 4)))
    across, down = np.divmod(np.arange(n_rows), height)
    size = min(16, 560 / len(rows.said) / (across[-1] + 2), 80 / height)
    styles = [dot(class_color(k), MARKERS[k % len(MARKERS)]) for k in range(len(rows.classes))]
    figure, panels = new_figure(len(rows.said), height=2.1, squeeze=False)
    scores = []
    for axes, (name, decided) in zip(panels.flat, rows.said.items(), strict=True):
        order = np.lexsort([decided != rows.true, rows.true])
        true, is_wrong = rows.true[order], (decided != rows.true)[order]
        for k, style in enumerate(styles):
            axes.plot(across[true == k], down[true == k], **style, markersize=size)
        cross = dot(INK, "x", markersize=0.65 * size, markeredgewidth=size / 7)
        axes.plot(across[is_wrong], down[is_wrong], **cross)
        scores.append(f"{name}: {1 - is_wrong.mean():.0%} right")
        axes.set(xlim=(-1.5, across[-1] + 1.5), ylim=(height - 0.5, -0.5), title=scores[-1])
        axes.set_axis_off()
    classes = dict(zip(map(class_name, rows.classes), styles, strict=True))
    legend(figure, classes | {"wrong decision": dot(INK, "x", markeredgewidth=2)})
    alt = "For each rule, a mark for every patient, crossed where the rule is wrong."
    return Picture(figure, "; ".join(scores), alt)
