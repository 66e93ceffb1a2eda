"""Seeded games, and solvers that share no code with the package."""

from itertools import product

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.special import softmax

from minimaxlab.minimax.box import Box
from minimaxlab.minimax.problem import DiscreteProblem

SMALL = [[0.8, 0.2], [0.4, 0.6]]


def random_box(rng, n_classes):
    """A box around a prior of its own, sometimes with a class pinned or shut out."""
    center = rng.dirichlet(np.ones(n_classes))
    if rng.random() < 0.2:
        center[0] = 0
        center /= center.sum()
    radius = rng.choice([0, 0.02, 0.2, 1], n_classes)
    return Box.around(center, radius)


def random_game(seed, max_classes=5, max_profiles=40):
    """Small counts give ties and empty profiles; losses are asymmetric and of any scale."""
    rng = np.random.default_rng(seed)
    n_classes, n_profiles = rng.integers(2, max_classes + 1), rng.integers(1, max_profiles + 1)
    counts = rng.poisson(rng.choice([0.5, 2, 50]), (n_classes, n_profiles))
    counts[:, rng.random(n_profiles) < 0.15] = 0
    counts[np.arange(n_classes), rng.integers(n_profiles, size=n_classes)] += 1
    loss = [
        1 - np.eye(n_classes),
        rng.integers(0, 6, (n_classes, n_classes)) * (1 - np.eye(n_classes)),
        rng.random((n_classes, n_classes)),
    ][rng.integers(3)] * rng.choice([1e-6, 1, 1, 1e6])
    box = random_box(rng, n_classes) if rng.random() < 0.6 else Box.simplex(n_classes)
    return DiscreteProblem.from_counts(counts, loss), box


def awkward_game(seed, max_classes=50):
    """Gaussians or nearly separate clusters, with some classes that are almost another's twin."""
    rng = np.random.default_rng(seed)
    size, n_profiles = rng.integers(2, max_classes + 1), rng.choice([10, 50, 200])
    if rng.random() < 0.6:
        dimension = rng.integers(1, 4)
        offsets = rng.integers(0, 9, (size, 1, dimension)) - rng.uniform(-4, 12, (n_profiles, 1))
        table = softmax(-(offsets**2).sum(axis=2) / rng.choice([0.5, 2, 20]), axis=1)
    else:
        table = rng.poisson(0.05, (size, n_profiles)).astype(float)
        table[np.arange(size), rng.integers(n_profiles, size=size)] += 100
    twins = rng.integers(size, size=(2, size // 3))
    jitter = rng.choice([0, 1e-12, 1e-9, 1e-7, 1e-4]) * rng.random((size // 3, n_profiles))
    table[twins[0]] = table[twins[1]] * (1 + jitter)
    steps = np.abs(np.arange(size) - np.arange(size)[:, None])
    loss = [steps > 0, steps, (steps > 0) * rng.integers(1, 11, (size, size))][rng.integers(3)]
    box = random_box(rng, size) if rng.random() < 0.3 else Box.simplex(size)
    return DiscreteProblem.from_counts(table, loss), box


def plain_program(problem, box):
    """max V as one program: maximise sum_t v_t with v_t <= lambda_lt(prior) for all l and t."""
    n_classes, n_profiles = problem.likelihoods.shape
    scale = problem.loss.max() or 1
    costs = np.einsum("kt,kl->tlk", problem.likelihoods * n_profiles, problem.loss / scale)
    picks = sparse.kron(sparse.eye(n_profiles), np.ones((n_classes, 1)))
    result = linprog(
        np.r_[np.zeros(n_classes), -np.ones(n_profiles)],
        A_ub=sparse.hstack([-costs.reshape(-1, n_classes), picks]),
        b_ub=np.zeros(n_classes * n_profiles),
        A_eq=[np.r_[np.ones(n_classes), np.zeros(n_profiles)]],
        b_eq=[1],
        bounds=[*zip(box.lower, box.upper, strict=True), *[(None, None)] * n_profiles],
    )
    return -result.fun * scale / n_profiles


def all_risk_vectors(problem):
    """The class-conditional risks of every deterministic rule, by plain sums."""
    n_classes, n_profiles = problem.likelihoods.shape
    return np.array(
        [
            [
                sum(problem.likelihoods[k, t] * problem.loss[k, say] for t, say in enumerate(rule))
                for k in range(n_classes)
            ]
            for rule in product(range(n_classes), repeat=n_profiles)
        ]
    )


def worst_risk_by_program(risks, box):
    scale = np.abs(risks).max() or 1
    bounds = list(zip(box.lower, box.upper, strict=True))
    return -linprog(-risks / scale, A_eq=[np.ones(len(risks))], b_eq=[1], bounds=bounds).fun * scale


def room_for_improvement(problem, rule):
    """How far the sum of the risks can fall with none rising, relative to the largest loss."""
    n_classes, n_profiles = problem.likelihoods.shape
    scale = problem.loss.max() or 1
    effects = np.einsum("kt,kl->ktl", problem.likelihoods, problem.loss / scale)
    effects = effects.reshape(n_classes, -1)
    result = linprog(
        effects.sum(axis=0),
        A_ub=effects,
        b_ub=np.zeros(n_classes),
        A_eq=sparse.kron(sparse.eye(n_profiles), np.ones((1, n_classes))),
        b_eq=np.zeros(n_profiles),
        bounds=[(-p, 1 - p) for p in rule.ravel()],  # the variables are changes to the rule
        options={"primal_feasibility_tolerance": 1e-10},
    )
    return -result.fun
