"""This checkout against release 0.1.0, taken from git, in turns and each in new processes."""

import os
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path

import nbformat
import numpy as np

from benchmarks.measure import report

ROOT, RELEASE = Path(__file__).parents[1], "b0aefcd"
FIRST_CELL = """
import time, ipykernel.ipkernel  # a kernel has this before its first cell
start = time.perf_counter()
{}._repr_mimebundle_()
print(time.perf_counter() - start)
"""
SAVE_HOOK = """
import jupyter_server.serverapp
from benchmarks.measure import peak_megabytes, seconds
before = peak_megabytes()
print(seconds(lambda: __import__("{}"), repeats=1), peak_megabytes() - before)
"""
GAMES = {
    "2 classes, 20 profiles": "ml.DiscreteProblem(rng.dirichlet(np.ones(20), 2))",
    "3 classes, 120 profiles": "ml.DiscreteProblem(rng.dirichlet(np.ones(120), 3))",
    "sparse, T = 20,000": "ml.DiscreteProblem(rng.dirichlet(np.full(20_000, 0.1), 10))",
    "dense, T = 1,000": "dense(1000, seed)",
    "dense, T = 100,000": "dense(100_000, seed)",
    "mostly empty, T = 1,000": "mostly_empty(1000, seed)",
    "mostly empty, T = 100,000": "mostly_empty(100_000, seed)",
}
SOLVER = """
from benchmarks.solver import *
for game in {}:
    problems = [eval(game, globals(), dict(seed=s, rng=np.random.default_rng(s))) for s in range(3)]
    boxes = [None, ml.Box.around(np.full(k := problems[0].n_classes, 1 / k), 0.05)]
    print(sum(seconds(partial(ml.solve_minimax, p, box)) for p in problems for box in boxes))
"""


def least(folders, scripts, repeats):
    """For each folder, the least of each number that its script prints."""
    runs = [
        [
            subprocess.check_output(
                [sys.executable, "-c", script], cwd=folder, env=os.environ | {"PYTHONPATH": ROOT}
            ).split()
            for folder, script in zip(folders, scripts, strict=True)
        ]
        for _ in range(repeats)
    ]
    return np.array(runs, dtype=float).min(axis=0)


def first_cell(folder):
    cells = nbformat.read(Path(folder) / "notebooks/00_start_here.ipynb", as_version=4).cells
    return FIRST_CELL.format(next(cell.source for cell in cells if cell.cell_type == "code"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as release:
        command = ["git", "archive", RELEASE, "minimaxlab", "notebooks"]
        with tarfile.open(fileobj=BytesIO(subprocess.check_output(command, cwd=ROOT))) as archive:
            archive.extractall(release)
        folders = [release, ROOT]

        (then,), (now,) = least(folders, list(map(first_cell, folders)), repeats=5)
        report(f"lesson 0's first cell: {now:.2f} s over {then:.2f} s", now / then, at_most=0.5)

        hooks = [SAVE_HOOK.format(f"minimaxlab{place}.saving") for place in ("", ".course")]
        for unit, then, now in zip(["s", "MB"], *least(folders, hooks, repeats=3), strict=True):
            report(f"the save hook: {now:.2g} {unit} over {then:.3g} {unit}", now / then)

        times = least(folders, 2 * [SOLVER.format(list(GAMES.values()))], repeats=3)
        for name, then, now in zip(GAMES, *times, strict=True):
            report(f"solve_minimax, {name}: time over the release's", now / then, at_most=1)
