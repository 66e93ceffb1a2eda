"""The rules as marks and lines that differ in shape as well as in colour."""

from typing import Any

from minimaxlab.course.kit.style import BAYES, BOX, MINIMAX, RULE_COLORS, dot

# Sizes fall in drawing order, so that rules at the same point all stay visible.
_SHAPES = {"Bayes": ("s", 13), "Box": ("D", 10), "Minimax": ("o", 10), "Neyman-Pearson": ("^", 10)}
RULE_MARKS = {
    name: dot(RULE_COLORS[name], marker, markersize=size, markeredgecolor="white", zorder=4)
    for name, (marker, size) in _SHAPES.items()
}


RULE_LINES: dict[str, dict[str, Any]] = {
    "Bayes": {"color": BAYES, "linestyle": ":"},
    "Box": {"color": BOX, "linestyle": "-."},
    "Minimax": {"color": MINIMAX, "linestyle": "--"},
}
