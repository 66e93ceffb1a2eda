"""The rules that `benchmarks.promises` tries in every world, and the rows that judge them."""

import numpy as np
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

import minimaxlab as ml
from benchmarks.worlds import WORLDS

SCORERS = {
    "SGD": SGDClassifier(),
    "naive Bayes": GaussianNB(),
    "small tree": DecisionTreeClassifier(max_depth=3),
    "small network": MLPClassifier(16, solver="lbfgs", max_iter=50),
}
SETTINGS = {"default": {}} | {name: {"estimator": scorer} for name, scorer in SCORERS.items()}
SETTINGS |= {
    "box": {"box": (0.02, 0.3)},  # on the last class's share
    "regret": {"box": (0.02, 0.3), "criterion": "regret"},
    "20 clusters": {"discretizer": ml.ScoreDiscretizer(n_profiles=20)},
}
N_NEW = 6000  # rows that stand for a population


def loss_for(n_classes, cost):
    return (1 - np.eye(n_classes)) * np.r_[np.ones(n_classes - 1), cost][:, None]


def classifier(setting, n_classes, cost, seed):
    terms = dict(SETTINGS[setting], loss=loss_for(n_classes, cost), random_state=seed)
    if "box" in terms:
        terms["box"] = {n_classes - 1: terms["box"]}
    return ml.MinimaxClassifier(**terms)


def population(world):
    return WORLDS[world].population(N_NEW, np.random.default_rng(1))
