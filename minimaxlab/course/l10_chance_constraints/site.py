"""Lesson 10 on the course site."""

from minimaxlab.course.kit.grids import steps

GRIDS = {
    "three_feasible_sets": {
        "alpha": steps(0.1, 0.6, 0.1, 0.01, 0.03, 0.05, 0.07, 0.15),
        "surrogate": ...,
    },
    "cost_of_caution": {"alpha": [0.05, 0.1, 0.2], "n": ..., "margin": ...},
    "scenario_trials": {"n": ..., "alpha": [0.01, 0.03, 0.05, 0.1, 0.2], "drop": ...},
}
