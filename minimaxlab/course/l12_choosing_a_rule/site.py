"""Lesson 12 on the course site."""

from minimaxlab.course.kit.grids import ranges

GRIDS = {
    "four_rules": {
        "share": [0.05, 0.15, 0.3, 0.5, 0.71, 0.85],
        "box": ranges([0.05, 0.4], [0.2, 0.35, 0.6]),
        "alpha": [0.05, 0.1, 0.2, 0.32, 0.5],
    },
    "four_rules_2": {"share": [0.05, 0.2, 0.6, 0.9], "alpha": [0.01, 0.02, 0.05, 0.1]},
}
WORDING = {
    "Save it beside this…stands in.": "The project needs Python. Here it is shown on Spambase.",
    "column in the cell, both in quotes": "column in the code",
    "run the cell again": "load it again",
    " Whenever you change a step, run the ones after it again.": "",
}
