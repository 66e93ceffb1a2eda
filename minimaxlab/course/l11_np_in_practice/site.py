"""Lesson 11 on the course site."""

from minimaxlab.course.kit.grids import steps

GRIDS = {
    "sample_size_planner": {
        "m": [10, 20, 29, 50, 59, 100, 200, 298, 299, 379, 557, 1000, 10_000],
        "alpha": [0.01, 0.05, 0.1, 0.2],
        "delta": [0.01, 0.05, 0.2],
    },
    "two_scorers": {"rival": ..., "alpha": steps(0.05, 0.3, 0.05, 0.005, 0.01, 0.02, 0.03)},
    "two_scorers_2": {"alpha": steps(0.025, 0.3, 0.025)},
}
