"""`names.txt` holds each name that the README, manual and lessons of release 0.1.0 gave."""

from pathlib import Path
from pkgutil import resolve_name

from tests.course.lessons import ROOT


def exists(name):
    try:
        resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


def test_every_name_still_works_or_has_its_upgrade_step():
    names = Path(__file__).with_name("names.txt").read_text(encoding="utf-8").split()
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    for name in (name for name in names if not exists(name)):
        (row,) = [line for line in changelog.splitlines() if line.startswith(f"| `{name}` |")]
        assert exists(row.split("`")[3])
