"""Three small real tables that ship with the package. NOTICE.md gives their origin and terms."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

from minimaxlab import checks
from minimaxlab.classifiers.blend import logistic
from minimaxlab.classifiers.encoding import Encoder
from minimaxlab.classifiers.splits import stratified_splits
from minimaxlab.minimax.problem import DiscreteProblem, count_table

ABALONE_CLASSES = ("young", "adult", "old")


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table of features and its labels, with what they mean and whom to credit."""

    data: pd.DataFrame
    target: pd.Series
    description: str
    credit: str

    @property
    def frame(self) -> pd.DataFrame:
        """Features and labels side by side."""
        return self.data.join(self.target)

    def __repr__(self) -> str:
        sizes = self.target.value_counts().sort_index().to_dict()
        return f"Dataset({len(self.data)} rows, {self.data.shape[1]} features, classes {sizes})"


def load_framingham(return_X_y: bool = False, *, complete: bool = True) -> Any:
    """Heart disease in Framingham: 3,658 people, 15 features, and 557 positive labels (1).

    Gives a `Dataset`, or `(X, y)` if `return_X_y`. With `complete=False`, the 582 rows that
    have missing values are kept too.

    >>> load_framingham()
    Dataset(3658 rows, 15 features, classes {0: 3101, 1: 557})
    """
    frame = _read("framingham")
    frame = frame.dropna(ignore_index=True) if complete else frame
    dataset = Dataset(
        frame.drop(columns="TenYearCHD"),
        frame["TenYearCHD"],
        "Measurements taken at a first examination. The label TenYearCHD is 1 when follow-up for "
        "coronary heart disease (CHD) ended within ten years: by CHD, but also by death or loss "
        "of contact. Of the 557 positive complete rows, 226 have no recorded CHD.",
        "Framingham Heart Study, Boston University and the National Heart, Lung, and Blood "
        "Institute: an anonymised extract, for teaching and not for research findings.",
    )
    return (dataset.data, dataset.target) if return_X_y else dataset


def load_abalone(return_X_y: bool = False) -> Any:
    """The age of 4,177 sea snails, in three ordered classes, from 8 features.

    Gives a `Dataset`, or `(X, y)` if `return_X_y`. The labels sort in order of age, so the loss
    abs(k - l) charges 2 for confusing young with old.

    >>> load_abalone()
    Dataset(4177 rows, 8 features, classes {'1 young': 2096, '2 adult': 1717, '3 old': 364})
    """
    frame = _read("abalone")
    age = pd.cut(frame["rings"], [0, 9, 14, 99], labels=["1 young", "2 adult", "3 old"])
    dataset = Dataset(
        frame.drop(columns="rings"),
        age.astype(str).rename("age"),
        "Sex (M, F, or I for infant), size and weights of abalone. The label groups the rings "
        "counted in the shell: at most 9 (young), 10 to 14 (adult), and 15 or more (old).",
        "Nash, Sellers, Talbot, Cawthorn and Ford. UCI Machine Learning Repository, CC BY 4.0, "
        "doi:10.24432/C55C7W.",
    )
    return (dataset.data, dataset.target) if return_X_y else dataset


@cache
def abalone_problem() -> DiscreteProblem:
    """Young, adult and old abalone, seen through 20 score profiles, with the loss abs(k - l).

    >>> problem = abalone_problem()
    >>> problem.likelihoods.shape
    (3, 20)
    >>> problem.loss[0]
    array([0., 1., 2.])
    """
    X, y = load_abalone(return_X_y=True)
    ages, seed = np.unique(y, return_inverse=True)[1], checks.seed(0)
    scorer, folds = make_pipeline(Encoder(), logistic(0.1)), stratified_splits(ages, 5, seed)
    chances = cross_val_predict(scorer, X, ages, cv=folds, method="predict_proba")
    balanced = chances / np.bincount(ages)  # at equal priors, which spreads out the few old ones
    points = np.c_[chances, balanced / balanced.sum(axis=1, keepdims=True)]
    counts = count_table(ages, KMeans(20, random_state=seed).fit_predict(points), 3, 20)
    return DiscreteProblem.from_counts(counts, abs(np.arange(3) - np.arange(3)[:, None]))


def load_spambase(return_X_y: bool = False) -> Any:
    """4,601 e-mails described by 57 word and character statistics; 1,813 are spam.

    Gives a `Dataset`, or `(X, y)` if `return_X_y`.

    >>> load_spambase()
    Dataset(4601 rows, 57 features, classes {'nonspam': 2788, 'spam': 1813})
    """
    frame = _read("spambase")
    dataset = Dataset(
        frame.drop(columns="type"),
        frame["type"],
        "How often 48 words and 6 characters occur in each e-mail, and three measures of its runs "
        "of capital letters. The real mail is work and personal mail from Hewlett-Packard Labs.",
        "Hopkins, Reeber, Forman and Suermondt. UCI Machine Learning Repository, CC BY 4.0, "
        "doi:10.24432/C53G6X.",
    )
    return (dataset.data, dataset.target) if return_X_y else dataset


def _read(name: str) -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name(f"{name}.csv.gz"))
