"""A first look at a table."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from minimaxlab.drawing.picture import Picture
from minimaxlab.drawing.style import area, class_color, legend, new_figure, styled
from minimaxlab.drawing.words import class_name
from minimaxlab.inputs.labels import fit_labels


@styled
def class_histograms(columns: pd.DataFrame, y: ArrayLike) -> Picture:
    """How each class is spread over each of a few numeric columns."""
    classes, numbers = fit_labels(y, len(columns))
    figure, panels = new_figure(columns.shape[1], height=2.6, squeeze=False)
    for axes, (name, column) in zip(panels.flat, columns.items(), strict=True):
        edges = np.histogram_bin_edges(column, 13)
        for k in range(len(classes)):
            counts = np.histogram(column[numbers == k], edges)[0]
            axes.stairs(counts / counts.sum(), edges, fill=True, color=class_color(k), alpha=0.55)
        axes.set_xlabel(str(name))
    panels[0, 0].set_ylabel("share of the class")
    sizes = [
        f"{class_name(c)}: {n:,} rows" for c, n in zip(classes, np.bincount(numbers), strict=True)
    ]
    legend(figure, {size: area(class_color(k), 0.55) for k, size in enumerate(sizes)})
    return Picture(figure, "; ".join(sizes), alt="A histogram of each column, class by class.")
