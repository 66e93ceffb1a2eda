"""The shipped lessons, for the tests that read them."""

from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
LESSONS = {path.stem: path for path in sorted((ROOT / "notebooks").glob("*.ipynb"))}


def read(name):
    return nbformat.read(LESSONS[name], as_version=4)


def cells(name, kind):
    return [cell for cell in read(name).cells if cell.cell_type == kind]
