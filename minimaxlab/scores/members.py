"""The three models of the default blend. Each weighs all classes equally."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.utils import gen_batches

from minimaxlab.checks import Array, Indices, shares_of_class
from minimaxlab.inputs.splits import ENOUGH_ROWS, enough_rows


def logistic(penalty: float, **settings: Any) -> LogisticRegression:
    """The usual penalty is 1. It is set by `C` until scikit-learn 1.9, then by `alpha`."""
    has_alpha = "alpha" in LogisticRegression().get_params()
    strength = {"alpha": penalty} if has_alpha else {"C": 1 / penalty}
    return LogisticRegression(max_iter=2000, **strength, **settings)


class Member:
    """Logistic regression, and what the other two share with it."""

    name = "logistic regression"
    floor = 1e-9  # smaller probabilities than this are not believed

    def fit(self, points: Any, y: Indices, shares: Array, final: bool = False) -> Self:
        self.model = logistic(1).fit(points, y, sample_weight=_balanced(y, shares))
        return self

    def evidence(self, points: Any) -> Array:
        """n x K log-probabilities."""
        batches = gen_batches(points.shape[0], ENOUGH_ROWS)
        return np.log(np.vstack([self._chances(points[b]) for b in batches]) + self.floor)

    def _chances(self, points: Any) -> Array:
        return self.model.predict_proba(points)


class Kernel(Member):
    """Logistic regression on the nearness to some of the rows (Nystroem's method)."""

    name = "a kernel model"

    def __init__(self, points: Any, seed: int) -> None:
        squares = points.multiply(points) if sparse.issparse(points) else points**2
        variance = squares.mean(axis=0).sum() - np.square(points.mean(axis=0)).sum()
        size = min(200, points.shape[0] // 2)
        self.map = Nystroem(gamma=0.5 / max(variance, 1e-9), n_components=size, random_state=seed)
        self.map.fit(points)
        self.seed = seed

    def fit(self, points: Any, y: Indices, shares: Array, final: bool = False) -> Self:
        rows = enough_rows(y, self.seed)
        nearness, weights = self.map.transform(points[rows]), _balanced(y[rows], shares[rows])
        self.model = logistic(1 / 30, tol=1e-3).fit(nearness, y[rows], sample_weight=weights)
        return self

    def _chances(self, points: Any) -> Array:
        return self.model.predict_proba(self.map.transform(points))


class Forest(Member):
    name = "extra trees"
    floor = 0.02

    def __init__(self, points: Any, seed: int) -> None:
        self.seed = seed
        if sparse.issparse(points):  # a tree would wade through columns that are nearly all 0
            self.columns = np.argsort(-np.ravel((points != 0).sum(axis=0)), kind="stable")[:500]

    def fit(self, points: Any, y: Indices, shares: Array, final: bool = False) -> Self:
        points = self._narrowed(points)
        n_columns, is_large = points.shape[1], len(y) > ENOUGH_ROWS
        self.model = ExtraTreesClassifier(
            n_estimators=60 if final else 30,
            min_samples_leaf=2,
            max_features=int(min(np.ceil(n_columns / 3), max(20, np.sqrt(n_columns)))),
            bootstrap=is_large,
            max_samples=ENOUGH_ROWS if is_large else None,
            random_state=self.seed,
        ).fit(points, y, sample_weight=_balanced(y, shares))
        return self

    def _chances(self, points: Any) -> Array:
        return self.model.predict_proba(self._narrowed(points))

    def _narrowed(self, points: Any) -> Any:
        if not sparse.issparse(points):
            return points
        kept = points.tocsr()[:, self.columns]  # and rebuilt, since trees need 32-bit indices
        return sparse.csr_matrix((kept.data, kept.indices, kept.indptr), kept.shape)


def members_for(points: Any, seed: int) -> list[Member]:
    """The simplest first. A forest needs rows enough to cut."""
    smooth = [Member(), Kernel(points, seed)]
    return [*smooth, Forest(points, seed)] if points.shape[0] > 150 else smooth


def _balanced(y: Indices, shares: Array) -> Array:
    """Weights of mean 1, with the same total in every class."""
    weights = shares_of_class(shares, y)
    return weights / weights.mean()
