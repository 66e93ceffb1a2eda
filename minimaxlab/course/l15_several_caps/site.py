"""Lesson 15 on the course site."""

from minimaxlab.course.kit.grids import steps

GRIDS = {
    "two_caps": {"first": steps(0.05, 0.4, 0.05, 0.5), "second": steps(0.05, 0.4, 0.05, 0.5)},
    "two_step_regions": {"n": ..., "first": [0.05, 0.1, 0.2], "second": [0.05, 0.1, 0.15, 0.25]},
}
