"""The training set as the theory sees it: a table of counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.course.kit.picture import Picture
from minimaxlab.course.kit.style import area, class_color, legend, new_figure, styled
from minimaxlab.course.kit.words import names_for


@styled
def profile_counts(
    counts: ArrayLike, names: Sequence[Any] | None = None, profiles: Sequence[str] | None = None
) -> Picture:
    """Bars of `counts[k, t]`, the number of rows of class k with profile t."""
    table = checks.non_negative(counts, "counts", ndim=2)
    (n_classes, n_profiles), names = table.shape, names_for(len(table), names)
    figure, axes = new_figure(height=2.5)
    places, width = np.arange(1, n_profiles + 1), 0.8 / n_classes
    for k, row in enumerate(table):
        offset = (k - (n_classes - 1) / 2) * width
        axes.bar_label(axes.bar(places + offset, row, width, color=class_color(k)))
    axes.set_xticks(places, profiles)
    axes.set(ylabel="rows", ymargin=0.18)
    sizes = [f"{name}: {row.sum():g} rows" for name, row in zip(names, table, strict=True)]
    legend(figure, {size: area(class_color(k), 1) for k, size in enumerate(sizes)})
    return Picture(figure, "; ".join(sizes), alt="Bars that count each class in each profile.")
