import hashlib
from pathlib import Path

import pytest

import minimaxlab as ml

FOLDER = Path(ml.datasets.__file__).parent


@pytest.mark.parametrize("name", ["framingham", "abalone", "spambase"])
def test_the_notice_holds_each_files_checksum(name):
    checksum = hashlib.sha256((FOLDER / f"{name}.csv.gz").read_bytes()).hexdigest()
    assert checksum in (FOLDER / "NOTICE.md").read_text(encoding="utf-8")


def test_incomplete_framingham_rows_are_there_on_request():
    frame = ml.datasets.load_framingham(complete=False).frame
    assert (len(frame), len(frame.dropna())) == (4240, 3658)
