"""Read held-out scores as likelihoods of the classes."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit, ndtri, softmax
from scipy.stats import bartlett, jarque_bera

from minimaxlab.checks import Array, Indices, shares_of_class
from minimaxlab.classifiers.scorer import Scorer, is_fixed
from minimaxlab.inputs.rows import Rows
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.cautious import MODEL_ROWS
from minimaxlab.records import Record

HUGE = 1e99  # its square must not overflow


class Calibration(Record):
    """A weighted sum of log-probabilities, an offset for each class, and some doubt."""

    weights: Array  #: one for each model, and one for the log of `shares`
    offsets: Array
    doubt: float  #: the share of rows whose scores mean nothing, such as outliers
    shares: Array  #: of the classes in training, which a model's scores may reflect

    def log_likelihoods(self, scores: Array) -> Array:
        """n x K, up to a constant for each row: the log-probabilities under equal priors."""
        logs = scores @ self.weights[:-1] + self.weights[-1] * np.log(self.shares) + self.offsets
        return np.log((1 - self.doubt) * softmax(logs, axis=1) + self.doubt / len(self.shares))


def calibrate(scores: Array, sample: Sample, rows: Indices) -> Calibration:
    """The calibration with the least log loss on these rows. A class with none takes no part.

    `scores` is n x K x M: the log-probabilities of M models. A class weighs as the root of its
    size: a rare one must be heard, but only a common one can show how heavy the tails are.
    """
    present, y = np.unique(sample.y[rows], return_inverse=True)
    shares, sizes = np.where(sample.shares > 0, sample.shares, 1), sample.sizes[present]
    scores, prior = scores[rows][:, present], sizes**0.5 / (sizes**0.5).sum()
    (n, K, M), own = scores.shape, (np.arange(len(y)), y)
    readings = np.dstack([scores, np.tile(np.log(shares[present]), (n, 1))])
    row_weights = shares_of_class(sample.share_of_class[rows], y) * prior[y]
    center, n_rows = np.r_[np.full(M, 1 / M), np.zeros(K + 2)], 1 / (prior**2 / sizes).sum()
    normal = _normal_slope(scores[:, :, 0], y) if M == 1 else 0

    def loss_and_gradient(theta: Array) -> tuple[float, Array]:
        weights, offsets, doubt = theta[: M + 1], theta[M + 1 : -1], theta[-1] / 10
        sure = softmax(readings @ weights + offsets, axis=1)
        chances = (1 - doubt) * sure + doubt / K
        by_chance = np.outer(row_weights / (chances @ prior), prior)
        by_chance[own] -= row_weights / chances[own]
        by_log = (1 - doubt) * sure * (by_chance - (by_chance * sure).sum(axis=1, keepdims=True))
        by_doubt = (by_chance * (1 / K - sure)).sum() / 10
        gradient = np.r_[np.tensordot(by_log, readings, 2), by_log.sum(axis=0), by_doubt]
        penalty, pull = _penalty(theta, center, normal)
        loss = row_weights @ np.log(chances @ prior / chances[own])
        return loss + penalty / n_rows, gradient + pull / n_rows

    # The first weight keeps the order of the scores. No sample rules out a tenth of a stray row.
    bounds = [(0.001, None), *[(0, None)] * M, *[(None, None)] * K, (1 / sizes.sum(), 9)]
    start = np.r_[center[:-1], max(0.05, 1 / sizes.sum())]
    theta = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    offsets = np.bincount(present, theta[M + 1 : -1], len(shares))
    return Calibration(theta[: M + 1], offsets, theta[-1] / 10, shares)


def members_that_help(scores: Array, sample: Sample, rows: Array) -> Array:
    """The first alone, unless all together beat its log loss by a standard error."""
    y, choices = sample.y[rows], [scores[:, :, :1], scores]
    fits = [calibrate(choice, sample, rows) for choice in choices]
    alone, together = (
        fit.log_likelihoods(choice[rows])[np.arange(len(y)), y]
        for fit, choice in zip(fits, choices, strict=True)
    )
    gains = [(together - alone)[y == k] for k in range(len(sample.classes))]
    error = np.sqrt(np.sum([gain.var() for gain in gains] / sample.sizes))
    flattery = 2 * np.mean(1 / sample.sizes)  # two more weights were fitted to the same rows
    is_better = sum(gain.mean() for gain in gains) - flattery > error
    return np.flatnonzero(fits[1].weights[: scores.shape[2] if is_better else 1])


def looks_normal(logs: Array, y: Indices) -> Array:
    """For each class, whether its score is normal, and equally wide in all classes, as far as tests
    at 5% can tell. Only then does the middle of the scores say what their tails are like."""
    sizes, verdicts = np.bincount(y, minlength=logs.shape[1]), []
    for k, score in enumerate((logs - logs.mean(axis=1, keepdims=True)).T):
        rest = score - (np.bincount(y, score, len(sizes)) / sizes.clip(min=1))[y]
        sides = rest[y == k], rest[y != k]
        can_tell = all(len(side) >= MODEL_ROWS and side.std() > 1e-6 for side in sides)
        verdicts.append(can_tell and min(jarque_bera(rest)[1], bartlett(*sides)[1]) > 0.05)
    return np.array(verdicts)


def _penalty(theta: Array, center: Array, normal: float) -> tuple[float, Array]:
    """Minus the log of a prior, and its gradient. Few rows should move a calibration little.

    Each parameter is standard normal round its `center`. And a single model's weight is within
    about a tenth of the `normal` slope, unless the rows clearly disagree (Student's t). That slope
    comes from all the rows, where log loss heeds only the few that overlap.
    """
    penalty, pull = (theta - center) @ (theta - center) / 2, theta - center
    if normal > 0:
        z = (theta[0] / normal - 1) / 0.1
        penalty += 3 * np.log1p(z**2 / 5)
        pull[0] += 6 * z / (5 + z**2) / (0.1 * normal)
    return penalty, pull


def _normal_slope(scores: Array, y: Indices) -> float:
    """What would turn n x K scores into log-likelihoods, were they normal within each class."""
    scores = scores - scores.mean(axis=1, keepdims=True)
    means = np.array([np.bincount(y, column) for column in scores.T]) / np.bincount(y)
    lead = (means.diagonal() - means.mean(axis=1)).mean()
    return lead / (((scores - means.T[y]) ** 2).mean() + 0.01)


def normal_logs(margins: Array, sample: Sample) -> tuple[Array, Array]:
    """Slopes and offsets that give log-likelihoods, were each class's margins normal.

    Margins with a column for each class keep to those columns. Any others may point either way.
    """
    K, own = len(sample.classes), sample.share_of_class
    means = np.array([np.bincount(sample.y, own * column, K) for column in margins.T])
    if margins.shape[1] == K:
        slope = _normal_slope(margins, sample.y) if sample.shares.all() else 1
        slope = np.copysign(max(abs(slope), 0.01), slope)
        return slope * np.eye(K), -slope * means.mean(axis=1)
    variance = ((margins - means.T[sample.y]) ** 2).mean() + 0.01
    return means / variance, -(means**2).sum(axis=0) / variance / 2


class OnOneScale:
    """One fold's scorer. Margins are in units of their own, so all folds standardise theirs on
    the same rows. Probabilities are moved to equal priors."""

    def __init__(self, scorer: Scorer, common: Rows, shares: Array) -> None:
        self.scorer, scores = scorer, scorer.scores(common).astype(float)
        self.is_chance = scores.shape[1] == 1 and 0 <= scores.min() <= scores.max() <= 1
        finite = scores[abs(scores) < HUGE] if (abs(scores) < HUGE).any() else np.zeros(1)
        self.ends = finite.min() - (reach := finite.std() or 1), finite.max() + reach
        scores = self._finite(scores)
        self.prior = shares if scores.shape[1] == len(shares) and _are_logs(scores) else None
        self.knee = _knee(scores) if is_fixed(scorer.model) and not self.is_chance else None
        margins = self._margins(scores)
        margins = margins.clip(*np.quantile(margins, [0.01, 0.99], axis=0))  # outliers set no unit
        self.center, self.unit = margins.mean(axis=0), np.sqrt(margins.var(axis=0).mean()) or 1

    def scores(self, rows: Rows) -> Array:
        """n x K x 1 log-probabilities, or n x C margins."""
        scores = self._finite(self.scorer.scores(rows).astype(float))
        if self.prior is None:
            return ((self._margins(scores) - self.center) / self.unit).clip(-10, 10)
        logs = scores - np.log(np.where(self.prior > 0, self.prior, 1))
        return np.log(softmax(logs, axis=1) + 1e-12)[:, :, None]

    def _finite(self, scores: Array) -> Array:
        """An infinite score counts as a little beyond all the others."""
        return np.where(abs(scores) < HUGE, scores, scores.clip(*self.ends))

    def _margins(self, scores: Array) -> Array:
        scores = logit(scores.clip(1e-9, 1 - 1e-9)) if self.is_chance else scores
        scores = np.arcsinh(scores / self.knee) if self.knee else scores
        return scores - scores.mean(axis=1, keepdims=True) if scores.shape[1] > 1 else scores


def _knee(scores: Array) -> float | None:
    """Where a log scale should begin, if scores are far nearer to normal on one, as odds are."""
    values = np.sort(scores, axis=None)
    if values[0] == values[-1]:
        return None
    knee = np.quantile(abs(values[values != 0]), 0.01)
    normal = ndtri(np.linspace(0, 1, len(values) + 2)[1:-1])
    plain, logged = (1 - np.corrcoef(v, normal)[0, 1] for v in (values, np.arcsinh(values / knee)))
    return knee if logged < plain / 2 else None


def _are_logs(scores: Array) -> bool:
    """Of probabilities, perhaps among more classes than ours."""
    return bool(scores.max() <= 0 and np.isclose(np.exp(scores).sum(axis=1).max(), 1, atol=0.01))
