"""The `minimaxlab` command: copy the lessons to a working folder, and open the first."""

import argparse
import json
import os
import shutil
import sys
from itertools import takewhile
from pathlib import Path

OWN_OPTIONS = ("--no-launch", "--help", "-h")
PACKAGE = Path(__file__).parent
# A wheel holds the lessons inside the package; a checkout holds them beside it.
LESSONS = PACKAGE / "lessons" if (PACKAGE / "lessons").is_dir() else PACKAGE.parent / "notebooks"


def shipped_files() -> list[Path]:
    """The lessons in order, then the reference sheets."""
    return sorted(LESSONS.glob("*.ipynb")) + sorted(LESSONS.glob("*.md"))


def add_missing(folder: Path) -> list[str]:
    """Copy the files that `folder` lacks, and return their names."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [file for file in shipped_files() if not os.path.lexists(folder / file.name)]
    for file in missing:
        shutil.copyfile(file, folder / file.name)
    return [file.name for file in missing]


def differing(folder: Path) -> list[str]:
    """The files whose text or code is not the shipped one's. Outputs do not count."""
    return [f.name for f in shipped_files() if _content(f) != _content(folder / f.name)]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="minimaxlab",
        description="Copy the lessons to a working folder, and open the first in JupyterLab. "
        "Files that are already there are never touched.",
        epilog="Any other options, given last, go to JupyterLab: --no-browser, --port 8899.",
    )
    parser.add_argument("folder", nargs="?", type=Path, default="course", help="default: course")
    parser.add_argument("--no-launch", action="store_true", help="only copy the lessons")
    arguments = sys.argv[1:] if arguments is None else arguments
    ours = list(takewhile(lambda a: a in OWN_OPTIONS or not a.startswith("-"), arguments))
    options, for_jupyter = parser.parse_args(ours), arguments[len(ours) :]
    folder = options.folder.expanduser().resolve()

    try:
        added = add_missing(folder)
    except OSError as error:
        parser.exit(
            1, f"Cannot put the lessons in {folder}: {error.strerror}. Name another folder.\n"
        )
    print(f"The course is in {folder} ({len(added)} files added).", flush=True)
    if changed := differing(folder):
        print(
            "These differ from the shipped ones, through your own work or a newer release, and "
            "were left as they are:",
            *(f"  {name}" for name in changed),
            "For a fresh copy, rename yours and run this command again, or name a new folder.",
            sep="\n",
            flush=True,
        )
    if "--no-launch" not in arguments:
        from jupyterlab.labapp import LabApp

        os.chdir(folder)
        first = f"--LabApp.default_url=/lab/tree/{shipped_files()[0].name}"
        LabApp.launch_instance([f"--ServerApp.root_dir={folder}", first, *for_jupyter])


def _content(file: Path) -> object:
    try:
        text = file.read_text(encoding="utf-8")
        if file.suffix != ".ipynb":
            return text
        return ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
    except (OSError, ValueError, KeyError, TypeError):
        return None  # whatever it is, it is the learner's
