"""The lessons of release 0.2.0, of which learners have copies, run to the end.

`lessons/` holds their code cells, as they were at commit 7b84195.
"""

from pathlib import Path

import pytest

from tests.format_1.test_lessons import outputs_of, warnings_in

FILES = sorted(Path(__file__).with_name("lessons").glob("*.ipynb"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_an_old_lesson_runs_with_no_error_or_warning(file, tmp_path):
    outputs = outputs_of(file, tmp_path)
    assert outputs
    assert warnings_in(outputs) == []
