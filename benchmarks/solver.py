"""`solve_minimax` against one plain HiGHS program, and against the number of profiles."""

from functools import partial

import numpy as np

import minimaxlab as ml
from benchmarks.measure import report, seconds
from tests.games import plain_program

K = 10
BOXES = {"no box": ml.Box.simplex(K), "box": ml.Box.around(np.arange(1, K + 1) / 55, 0.05)}


def dense(n_profiles, seed=0):
    return ml.DiscreteProblem(np.random.default_rng(seed).dirichlet(np.ones(n_profiles), K))


def mostly_empty(n_profiles, seed=0):
    """Counts of 0, 1 and 2, full of exact ties, which HiGHS's presolve removes quickly."""
    return ml.DiscreteProblem.from_counts(np.random.default_rng(seed).poisson(0.3, (K, n_profiles)))


def speed_up(problem, box):
    assert abs(ml.solve_minimax(problem, box).risk - plain_program(problem, box)) < 1e-7
    plain, ours = (seconds(partial(f, problem, box)) for f in (plain_program, ml.solve_minimax))
    return plain / ours


if __name__ == "__main__":
    for game in (dense, mostly_empty):
        for name, box in BOXES.items():
            title = f"{game.__name__}, {name}"
            ratio = np.median([speed_up(game(1000, seed), box) for seed in range(5)])
            report(f"{title}: times faster than one program, T = 1,000", ratio, at_least=10)
            times = [seconds(partial(ml.solve_minimax, game(10**e), box)) for e in (3, 4, 5)]
            report(f"{title}: time at T = 10,000 over 1,000", times[1] / times[0], at_most=20)
            report(f"{title}: time at T = 100,000 over 10,000", times[2] / times[1], at_most=20)
            report(f"{title}: seconds at T = 100,000", times[2])
