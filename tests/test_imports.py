"""Imports run one way, and nothing heavy is loaded before it is needed."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from tests.course.lessons import ROOT

# A part of the package may import only itself, and the parts in earlier groups.
LAYERS = [
    {"checks", "plots", "progress", "records"},
    {"minimax"},
    {"neyman_pearson"},
    {"inputs"},
    {"classifiers", "spreadsheets"},
    {"datasets", "evaluation"},
    {"stored"},
    {"course"},
    {"exercises", "explore", "figures"},
]
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in (ROOT / "minimaxlab").rglob("*.py")
}


def imported_by(module):
    for node in ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in names)


IMPORTS = {module: set(imported_by(module)) for module in FILES}
OWN = [(module, other) for module in FILES for other in IMPORTS[module] & FILES.keys()]


def part(module, depth=1):
    return "".join(module.split(".")[depth : depth + 1])


def layer(module):
    return next(i for i, parts in enumerate(LAYERS) if part(module) in parts)


def test_imports_run_one_way():
    TopologicalSorter(IMPORTS).prepare()  # raises on a cycle
    for module, other in OWN:
        if other == "minimaxlab":  # as `ml`, in solutions that students may paste
            assert part(module) == "course"
        else:
            assert part(module) == part(other) or layer(other) < layer(module), (module, other)


def test_nothing_imports_from_another_lessons_folder():
    for module, other in OWN:
        if part(other) == "course" and part(other, 2)[1:3].isdigit():
            assert part(module, 2) == part(other, 2), (module, other)


def loaded_by(code):
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


MATHEMATICS = [module for module in FILES if part(module) in ("minimax", "neyman_pearson")]
LIBRARY = [module for module in FILES if part(module) and layer(module) < LAYERS.index({"course"})]
FIRST_CELL = """
import minimaxlab as ml
from minimaxlab.exercises import exercise, question
ml.explore.play_nature(), exercise("worst_error"), question("nobody_beats_a_third")
"""
AN_AUDIT = """
import minimaxlab as ml
X, y = [[0], [1]] * 9, [0, 1] * 9
repr(ml.audit(ml.MinimaxClassifier().fit(X, y), X, y))
"""


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import minimaxlab.course.saving", "numpy scipy pandas sklearn matplotlib"),
        ("import minimaxlab.course.cli", "scipy pandas sklearn matplotlib"),
        (FIRST_CELL, "pandas sklearn scipy.stats"),
        (f"import {', '.join(MATHEMATICS)}", "pandas sklearn"),
        (f"import {', '.join(LIBRARY)}", "matplotlib ipywidgets"),
        (AN_AUDIT, "matplotlib ipywidgets minimaxlab.course"),
    ],
    ids=[
        "the save hook",
        "the launcher",
        "the opening game",
        "the mathematics",
        "the library",
        "an audit",
    ],
)
def test_what_is_not_needed_is_not_loaded(code, unwanted):
    assert loaded_by(code) & set(unwanted.split()) == set()
