"""The lessons of release 0.1.0, of which learners have copies, run to the end.

`lessons/` holds their code cells, as they were at commit b0aefcd.
"""

from pathlib import Path

import nbformat
import pytest
from nbclient import execute

FILES = sorted(Path(__file__).with_name("lessons").glob("*.ipynb"))


def outputs_of(file, folder):
    notebook = execute(nbformat.read(file, as_version=4), cwd=folder)
    return [output for cell in notebook.cells for output in cell.outputs]


def warnings_in(outputs):
    return [output.text for output in outputs if output.get("name") == "stderr"]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_an_old_lesson_runs_with_no_error_or_stray_warning(file, tmp_path):
    outputs = outputs_of(file, tmp_path)
    warned = warnings_in(outputs)
    if file.stem == "08_strict_constraint":  # it fits a vote that calls everyone sick, to show that
        assert "no better than a coin" in warned.pop()
    assert warned == []
    assert any("image/png" in output.get("data", {}) for output in outputs)
