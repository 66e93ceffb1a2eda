"""The time and memory that each lesson takes from top to bottom, the kernel's start included."""

from pathlib import Path

import nbformat
from nbclient import execute

from benchmarks.measure import in_new_process, peak_megabytes, report, seconds


def cost(path):
    notebook = nbformat.read(path, as_version=4)
    return seconds(lambda: execute(notebook), repeats=1), peak_megabytes(of_children=True)


if __name__ == "__main__":
    for path in sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb")):
        time, memory = in_new_process(cost, path)
        report(f"{path.stem}: seconds", time, at_most=30)
        report(f"{path.stem}: megabytes", memory, at_most=1000)
