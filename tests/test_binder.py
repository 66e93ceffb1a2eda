"""binder/ must install what the lock file holds. docs/contributing.md says how to renew it."""

import tomllib

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tests.course.lessons import ROOT

LOCK = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))


def locked_for_users():
    """(name, version) of every locked package that minimaxlab needs, directly or not."""
    found, queue = set(), [("minimaxlab", "")]
    while queue:
        if (wanted := queue.pop()) not in found:
            found.add(wanted)
            name, extra = wanted
            for package in (p for p in LOCK["package"] if p["name"] == name):
                extras = package.get("optional-dependencies", {})
                for need in extras.get(extra, package.get("dependencies", [])):
                    queue += [(need["name"], option) for option in ["", *need.get("extra", [])]]
    names = {name for name, _ in found} - {"minimaxlab"}
    return {(p["name"], p["version"]) for p in LOCK["package"] if p["name"] in names}


def test_requirements_are_those_of_the_lock_file():
    lines = (ROOT / "binder/requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = {(pin.name, str(pin.specifier).removeprefix("==")) for pin in map(Requirement, lines)}
    assert pins == locked_for_users()


def test_the_runtime_is_a_python_that_the_lock_file_covers():
    runtime = (ROOT / "binder/runtime.txt").read_text(encoding="utf-8").strip()
    assert runtime.removeprefix("python-") in SpecifierSet(LOCK["requires-python"])
