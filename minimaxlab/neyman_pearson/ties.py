"""Put tied scores in an order that depends on the row alone, so that a threshold can split them.

The same row can score differently in its last digits in another batch, which would turn a tie
into a win. So scores are compared by their cell on a grid, and then by a hash of their row.
"""

import numpy as np
import pandas as pd

from minimaxlab.checks import Array
from minimaxlab.inputs.hashing import GOLDEN, row_uniforms


def untied(scores: Array, table: pd.DataFrame, step: float, seed: int) -> np.recarray:
    """Records of (cell, tie, score), which sort in that order."""
    scores = scores.astype(float)
    cells = np.floor(scores.clip(-1e100, 1e100) / step + GOLDEN)  # round scores lie on no border
    fields = [("cell", float), ("tie", float), ("score", float)]
    return np.rec.fromarrays([cells, row_uniforms(table, seed), scores], fields)


def excess(scores: np.recarray, cell: float, tie: float, step: float) -> Array:
    """How far untied scores lie above the one with this cell and tie."""
    return step * ((scores.cell - cell) + (scores.tie - tie))  # ties differ by under 1


def grid_step(scores: Array) -> float:
    """Half the digits of a typical score: far above rounding noise, far below any real change."""
    sizes = np.abs(scores[np.isfinite(scores) & (np.abs(scores) > 1e-100)])
    return float(np.finfo(scores.dtype).eps ** 0.5 * (np.median(sizes) if len(sizes) else 1))
