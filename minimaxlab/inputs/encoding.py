"""From a table to plain numbers, for a model that reads nothing else."""

import re
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, OneHotEncoder, StandardScaler

MAX_CATEGORIES = 100  # per column; rarer ones share one indicator


def encoder(features: Any, scale: bool = True, fill: bool = True, named: bool = False) -> Any:
    """An unfitted transformer that one-hot encodes the categories. Sparse input stays sparse.

    It can `scale` the numbers, `fill` their gaps with the mean and mark where those were, and give
    a DataFrame in which the numbers are still `named`.
    """
    is_sparse = sparse.issparse(features)
    steps = []
    if fill:
        strategy = "constant" if is_sparse else "mean"
        steps.append(SimpleImputer(strategy=strategy, add_indicator=True, keep_empty_features=True))
    if scale:
        steps.append(MaxAbsScaler() if is_sparse else StandardScaler())
    numbers = make_pipeline(*steps or ["passthrough"])
    output = "pandas" if named else "default"
    if is_sparse or not (is_category := (features.dtypes == "category").to_numpy()).any():
        return numbers.set_output(transform=output)
    one_hot = OneHotEncoder(
        handle_unknown="ignore",
        max_categories=MAX_CATEGORIES,
        sparse_output=False,
        feature_name_combiner=indicator_name,
    )
    parts = [
        ("numbers", numbers, np.flatnonzero(~is_category)),
        ("categories", one_hot, np.flatnonzero(is_category)),
    ]
    return ColumnTransformer(parts, verbose_feature_names_out=not named).set_output(
        transform=output
    )


def indicator_name(column: str, category: Any) -> str:
    """Boosting libraries refuse names with signs such as < or ], so those are written as codes."""
    return re.sub(r"\W", lambda sign: f"%{ord(sign[0]):X}", f"{column}_is_{category}")
