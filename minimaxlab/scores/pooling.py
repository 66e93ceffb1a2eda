"""Turn scores into log-likelihoods, by weighing them on rows that the scorers did not see."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from minimaxlab.checks import Array, Indices, shares_of_class


def pooled(evidence: Array, weights: Array, offsets: Array) -> Array:
    """n x K log-probabilities under equal priors, from M x n x K scores.

    Up to a constant for each row, these are the log-likelihoods of the classes.
    """
    return log_softmax(np.tensordot(weights, evidence, 1) + offsets, axis=1)


def fit_pool(
    evidence: Array, y: Indices, share_of_class: Array, sizes: Array, usual: Array, slack: float
) -> tuple[Array, Array]:
    """The M weights and K offsets with the least log loss, when all classes count equally.

    Few rows should move them little. So the weights have a normal prior around `usual`, with
    standard deviation 1, and the offsets have one around 0, with standard deviation `slack`.
    """
    M, n, K = evidence.shape
    center, spread = np.r_[usual, np.zeros(K)], np.r_[np.ones(M), np.full(K, slack)]
    row_weights = shares_of_class(share_of_class, y) / K
    n_effective = K**2 / (1 / sizes).sum()

    def loss_and_gradient(theta: Array) -> tuple[float, Array]:
        logs = pooled(evidence, theta[:M], theta[M:])
        errors = row_weights[:, None] * (np.exp(logs) - np.eye(K)[y])
        pull = (theta - center) / spread**2 / n_effective
        loss = -row_weights @ logs[np.arange(n), y] + pull @ (theta - center) / 2
        return loss, np.r_[np.tensordot(evidence, errors, 2), errors.sum(axis=0)] + pull

    bounds = [(0, None)] * M + [(None, None)] * K
    theta = minimize(loss_and_gradient, center, jac=True, method="L-BFGS-B", bounds=bounds).x
    return theta[:M], theta[M:]
