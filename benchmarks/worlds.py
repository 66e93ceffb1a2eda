"""Made-up populations whose truth is known. Each draws rows, and knows their true likelihoods."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import softmax


@dataclass(frozen=True)
class World:
    sizes: tuple  #: training rows, or patients, in each class
    draw: Callable  #: (class numbers, generator) -> rows, and their n x K true log-likelihoods
    visits: int = 1  #: training rows for each patient, which are nearly alike

    def training_set(self, rng):
        """X, y and groups."""
        y = np.repeat(np.arange(len(self.sizes)), self.sizes)
        X = self.draw(y, rng)[0]
        if self.visits == 1:
            return X, y, None
        patient = np.arange(len(y)).repeat(self.visits)
        return X[patient] + rng.normal(0, 0.05, X[patient].shape), y[patient], patient

    def population(self, n, rng):
        """n new rows from an even mixture of the classes, and K x n: each one's share of a class.

        Every row counts for every class, at its true likelihood. So even an error of one in a
        thousand is measured well.
        """
        X, logs = self.draw(np.arange(n) % len(self.sizes), rng)
        shares = softmax(logs, axis=1).T
        return X, shares / shares.sum(axis=1, keepdims=True)


def shifted(means, shape=stats.norm, n_columns=3):
    """Classes of one shape, in independent columns. Those past the means' are noise."""
    means = np.array(means, dtype=float).reshape(len(means), -1)

    def draw(y, rng):
        X = shape.rvs(size=(len(y), max(n_columns, means.shape[1])), random_state=rng)
        telling = X[:, : means.shape[1]]
        telling += means[y]
        return X, np.column_stack([shape.logpdf(telling - mean).sum(axis=1) for mean in means])

    return draw


def spreads(widths, n_columns=3, distance=0):
    """Two classes of unequal widths. With one centre, no straight line tells them apart."""
    widths, means = np.array(widths), np.array([0, distance])

    def draw(y, rng):
        X = rng.normal(size=(len(y), n_columns)) * widths[y, None] + means[y, None]
        return X, stats.norm.logpdf(X[:, :, None], means, widths).sum(axis=1)

    return draw


def flags(chances, n_columns=3):
    chances = np.array(chances)

    def draw(y, rng):
        X = 1 * (rng.random((len(y), n_columns)) < chances[y, None])
        return X, stats.binom.logpmf(X.sum(axis=1, keepdims=True), n_columns, chances)

    return draw


def codes(n_codes, purity):
    """One column of text. Each code belongs mostly to one of two classes."""

    def draw(y, rng):
        side = np.where(rng.random(len(y)) < purity, y, 1 - y)
        names = 2 * rng.integers(n_codes // 2, size=len(y)) + side
        logs = np.log(np.where(side[:, None] == [0, 1], purity, 1 - purity))
        return pd.DataFrame({"code": [f"c{name}x{name}" for name in names]}), logs

    return draw


def with_junk(draw):
    """Two more columns that say nothing: a code for nearly every row, and one of 300 places."""

    def junk(y, rng):
        X, logs = draw(y, rng)
        patient, place = (rng.integers(n, size=len(y)) for n in (5 * len(y), 300))
        texts = {"patient": [f"p{i}q" for i in patient], "place": [f"t{i}n" for i in place]}
        return pd.DataFrame(X).add_prefix("x").assign(**texts), logs

    return junk


def scattered(n_classes, n_columns, distance):
    return shifted(np.random.default_rng(0).normal(0, distance, (n_classes, n_columns)))


WORLDS = {
    "Gaussians 4 apart": World((500, 500), shifted([0, 4])),
    "Gaussians 6 apart": World((200, 200), shifted([0, 6])),
    "Gaussians 3 apart, one rare": World((950, 50), shifted([0, 3])),
    "Gaussians 1.5 apart": World((750, 750), shifted([0, 1.5])),
    "Gaussians 0.7 apart": World((1500, 270), shifted([0, 0.7], n_columns=10)),
    "Gaussians 2 apart, 20 rare rows": World((400, 20), shifted([0, 2])),
    "Gaussians 1 apart, 5 rare rows": World((20, 5), shifted([0, 1])),
    "unequal spreads": World((600, 300), spreads([1, 2.5])),
    "far apart, the last wider": World((200, 60), spreads([1, 2], 1, distance=6)),
    "far apart, the last far wider": World((200, 30), spreads([1, 3], 1, distance=7)),
    "heavy tails": World((500, 500), shifted([0, 3], stats.t(3))),
    "heavy tails, one rare": World((950, 50), shifted([0, 3], stats.t(3))),
    "skewed": World((700, 300), shifted([0, 2.5], stats.gumbel_l)),
    "skewed, far apart": World((300, 100), shifted([0, 6], stats.gumbel_l)),
    "three flags, one rare": World((950, 50), flags([0.15, 0.8])),
    "three weak flags": World((500, 100), flags([0.3, 0.5])),
    "eight flags": World((600, 200), flags([0.25, 0.6], 8)),
    "noise": World((300, 300), shifted([0, 0])),
    "noise, one rare": World((950, 50), shifted([0, 0])),
    "flags of noise": World((100, 50), flags([0.5, 0.5])),
    "junk columns": World((1000, 300), with_junk(shifted([0, 2]))),
    "200 codes": World((1000, 1000), codes(200, 0.95)),
    "patients with 4 visits": World((200, 100), shifted([0, 2]), visits=4),
    "3 classes in a row": World((600, 300, 100), shifted([0, 1.5, 4])),
    "5 classes": World((400, 200, 100, 100, 40), scattered(5, 4, 1.5)),
    "20 classes": World((60,) * 20, scattered(20, 8, 1.3)),
}
