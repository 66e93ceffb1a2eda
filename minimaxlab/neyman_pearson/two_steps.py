"""A rule in two steps, so that each capped class's error depends on one threshold of its own.

First the capped classes share out the rows, by weights from the training rows. Then each gives up
the rows that look most like an uncapped class, as far as its own held-out rows allow.
"""

import numpy as np

from minimaxlab.checks import Array, Indices
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.cautious import HeldOut, climb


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


def safest_offsets(rows: HeldOut, capped: Indices, allowed: Array, noise: Array) -> Array:
    """Offsets that leave every class as far below its `allowed` error, in units of its `noise`."""
    logs, no_caution = np.log(rows.likelihoods), np.zeros(len(rows.sizes))

    def danger(shares: Array) -> Array:
        table = rows.estimated(first_step(logs, capped, np.log(shares)), no_caution)
        kept = (table.diagonal() / table.sum(axis=1))[capped]
        excess = (1 - kept - allowed) / noise
        return (excess - excess.mean()) / 4

    return np.log(climb(danger, Box.simplex(len(capped)), np.full(len(capped), 1 / len(capped))))
