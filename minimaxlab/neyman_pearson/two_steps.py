"""A rule in two steps, so that each capped class's error depends on one threshold of its own.

First the capped classes share out the rows, by weights from the training rows. Then each gives up
the rows that look most like an uncapped class, as far as its own held-out rows allow.
"""

import numpy as np

from minimaxlab.checks import Array, Indices
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.cautious import climb, estimated_table


def first_step(logs: Array, capped: Indices, offsets: Array) -> Indices:
    """The capped class that each row goes to, from n x K log-likelihoods."""
    return capped[(logs[:, capped] + offsets).argmax(axis=1)]


def second_step(logs: Array, capped: Indices, first: Indices) -> tuple[Indices, Array]:
    """Each row's likeliest uncapped class, and by how much that beats its class of the first step.

    With no uncapped class, no row is ever given up.
    """
    rows, rivals = np.arange(len(logs)), logs.copy()
    rivals[:, capped] = -np.inf
    best = rivals.argmax(axis=1)
    return best if len(capped) < logs.shape[1] else first, rivals[rows, best] - logs[rows, first]


def safest_offsets(
    logs: Array, y: Indices, weights: Array, capped: Indices, allowed: Array, noise: Array
) -> Array:
    """Offsets that leave every class as far below its `allowed` error, in units of its `noise`."""
    likelihoods, no_caution = np.exp(logs), np.zeros(logs.shape[1])

    def danger(shares: Array) -> Array:
        said = first_step(logs, capped, np.log(shares))
        kept = estimated_table(likelihoods, y, said, weights, no_caution).diagonal()[capped]
        excess = (1 - kept - allowed) / noise
        return (excess - excess.mean()) / 4

    return np.log(climb(danger, Box.simplex(len(capped)), np.full(len(capped), 1 / len(capped))))
