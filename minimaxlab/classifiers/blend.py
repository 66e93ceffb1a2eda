"""The default scorer of one fold: a straight, a smooth and a jagged model.

Each weighs all classes equally, and keeps only the few arrays that it needs to score a row. No
training row is among them.
"""

from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils import gen_batches
from sklearn.utils.extmath import randomized_svd

from minimaxlab.checks import Array, Indices, shares_of_class
from minimaxlab.classifiers.encoding import Encoder
from minimaxlab.classifiers.splits import enough_rows
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.neyman_pearson.convex import one_thread

BLEND = "blend"  # in place of a user's scorer
N_TREES = 20  # in each fold
SPARSE_COLUMNS = 500  # the commonest, for the kernel and the trees


def logistic(penalty: float, **settings: Any) -> LogisticRegression:
    """The usual penalty is 1. It is set by `C` until scikit-learn 1.9, then by `alpha`."""
    has_alpha = "alpha" in LogisticRegression().get_params()
    strength = {"alpha": penalty} if has_alpha else {"C": 1 / penalty}
    return LogisticRegression(max_iter=2000, **strength, **settings)


class Blend:
    """An encoder, and the three models on its points."""

    @one_thread
    def __init__(self, sample: Sample, seed: int) -> None:
        self.encoder, y, shares = Encoder(tame=True), sample.y, sample.share_of_class
        points, few = self.encoder.fit_transform(sample), enough_rows(y, seed)
        self.members: list[Any] = [Straight(points, y, shares)]
        if sparse.issparse(points):
            self.columns = np.argsort(-points.getnnz(axis=0), kind="stable")[:SPARSE_COLUMNS]
        dense, rest = self._dense(points[few]), (y[few], shares[few], seed)
        for_trees = sparse.csc_matrix(dense) if sparse.issparse(points) else dense  # quicker so
        self.members += [Smooth(dense, *rest), Jagged(for_trees, *rest)]

    def keep(self, members: Indices) -> None:
        self.members = [self.members[m] for m in members]

    def scores(self, rows: Rows) -> Array:
        """n x K x M: each member's log-probabilities."""
        points, (straight, *others) = self.encoder.transform(rows), self.members
        chances = [straight.chances(points)]
        for member in others:
            batches = gen_batches(points.shape[0], 2000)  # they fit in the processor's cache
            chances.append(np.vstack([member.chances(self._dense(points[b])) for b in batches]))
        if not np.isfinite(chances[0]).all():
            raise ValueError("X holds inf: make it a number or a gap.")
        return np.log(np.stack(chances, axis=-1) + [member.floor for member in self.members])

    def _dense(self, points: Any) -> Array:
        points = points[:, self.columns].toarray() if sparse.issparse(points) else points
        return points.clip(-1e9, 1e9).astype(np.float32)


class Straight:
    name = "logistic regression"
    floor = 1e-9  # smaller probabilities than this are not believed

    def __init__(self, points: Any, y: Indices, shares: Array, **settings: Any) -> None:
        model = logistic(**{"penalty": 1} | settings).fit(points, y, _balanced(y, shares))
        self.slopes, self.offsets = model.coef_.T, model.intercept_

    def chances(self, points: Any) -> Array:
        logs = points @ self.slopes + self.offsets
        return softmax(logs if logs.shape[1] > 1 else logs * [0, 1], axis=1)


class Smooth(Straight):
    """Logistic regression on the nearness to some landmarks (Nystroem's method).

    The landmarks are usually training rows. Here they are drawn from a normal distribution with
    the rows' mean and main directions.
    """

    name = "a kernel model"

    def __init__(self, points: Array, y: Indices, shares: Array, seed: int) -> None:
        center, size = points.mean(axis=0, dtype=float), min(200, len(y))
        _, lengths, directions = randomized_svd(points - center, 50, n_iter=1, random_state=seed)
        draws = np.random.default_rng(seed).normal(size=(size, len(lengths)))
        self.landmarks = (center + draws * lengths @ directions / len(y) ** 0.5).astype(np.float32)
        self.gamma = 0.5 / max(float(points.var(axis=0, dtype=float).sum()), 1e-9)
        sizes, axes = linalg.eigh(self._nearness(self.landmarks))
        whitening = axes[:, sizes > 1e-6] / sizes[sizes > 1e-6] ** 0.5
        super().__init__(self._nearness(points) @ whitening, y, shares, penalty=1 / 30, tol=1e-3)
        self.slopes = whitening @ self.slopes

    def chances(self, points: Array) -> Array:
        return super().chances(self._nearness(points))

    def _nearness(self, points: Array) -> Array:
        points, landmarks = points.astype(float), self.landmarks.astype(float)
        logs = points @ (2 * self.gamma * landmarks.T)
        logs -= self.gamma * (points**2).sum(axis=1, keepdims=True)
        logs -= self.gamma * (landmarks**2).sum(axis=1)
        return np.exp(logs, out=logs)


class Jagged:
    """Extra trees, as flat arrays. scikit-learn's own take 64 + 8 K bytes for every node."""

    name = "extra trees"
    floor = 1 / N_TREES

    def __init__(self, points: Any, y: Indices, shares: Array, seed: int) -> None:
        width = points.shape[1]
        forest = ExtraTreesClassifier(
            n_estimators=N_TREES,
            max_leaf_nodes=1500,
            max_features=int(min(np.ceil(width / 3), max(20, np.sqrt(width)))),
            random_state=seed,
        ).fit(points, y, _balanced(y, shares))
        trees = [model.tree_ for model in forest.estimators_]
        starts = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        pairs = zip(trees, starts, strict=True)
        children = np.vstack([np.c_[t.children_left, t.children_right] + s for t, s in pairs])
        forks = np.concatenate([tree.children_left >= 0 for tree in trees])
        number = np.where(forks, forks.cumsum() - 1, -(~forks).cumsum())  # leaves are -1, -2, ...
        self.roots, self.children = number[starts], number[children[forks]].ravel().astype(np.int32)
        self.columns = np.concatenate([tree.feature for tree in trees])[forks].astype(np.int32)
        self.cuts = np.concatenate([tree.threshold for tree in trees])[forks].astype(np.float32)
        leaves = np.vstack([tree.value[tree.children_left < 0, 0] for tree in trees])
        self.leaves = sparse.csr_array(leaves.astype(np.float32))

    def chances(self, points: Array) -> Array:
        """Every row goes down every tree, a level at a time."""
        (n, width), n_trees = points.shape, len(self.roots)
        nodes, starts = self.roots.repeat(n), np.tile(width * np.arange(n), n_trees)
        going, values = np.flatnonzero(nodes >= 0), points.ravel()
        while len(going):
            at = nodes.take(going)
            is_right = values.take(starts.take(going) + self.columns.take(at)) > self.cuts.take(at)
            nodes[going] = at = self.children.take(2 * at + is_right)
            going = going[at >= 0]
        reached = (~nodes).reshape(n_trees, n).T.ravel()
        mean = np.full(len(reached), 1 / n_trees), reached, n_trees * np.arange(n + 1)
        return (sparse.csr_array(mean, (n, self.leaves.shape[0])) @ self.leaves).toarray()


def _balanced(y: Indices, shares: Array) -> Array:
    """Weights of mean 1, with the same total in every class."""
    weights = shares_of_class(shares, y)
    return weights / weights.mean()
