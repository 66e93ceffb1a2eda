"""The profiles that a classifier uses when it is given no discretizer."""

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier

from minimaxlab.checks import Indices
from minimaxlab.inputs.hashing import row_keys
from minimaxlab.minimax.discretizers import Discretizer, ExactDiscretizer, ScoreDiscretizer

FOREST_ROWS = 20_000  # per tree, which keeps a fit linear in the number of rows


def candidates(table: pd.DataFrame, y: Indices, seed: int) -> list[Discretizer]:
    """Discretizers worth trying, simplest first: exact, a linear score, a curved score."""
    n_distinct = len(np.unique(row_keys(table)))
    if n_distinct <= min(max(np.bincount(y).min() / 10, 8), len(y) / 2):
        return [ExactDiscretizer()]  # every class has rows enough for every profile
    is_large = len(y) > FOREST_ROWS
    forest = ExtraTreesClassifier(
        n_estimators=40,
        min_samples_leaf=int(np.clip(len(y) // 100, 1, 5)),
        max_features=0.8,
        bootstrap=is_large,
        max_samples=FOREST_ROWS if is_large else None,
    )
    scores = [ScoreDiscretizer(random_state=seed), ScoreDiscretizer(forest, random_state=seed)]
    return [ExactDiscretizer(), *scores] if n_distinct <= len(y) / 5 else [*scores]
