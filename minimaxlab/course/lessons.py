"""The shipped lessons. Their titles, times and exercises are read from the notebooks."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel holds the lessons inside the package; a checkout holds them beside it.
FOLDER = PACKAGE / "lessons" if (PACKAGE / "lessons").is_dir() else PACKAGE.parent / "notebooks"


@dataclass(frozen=True)
class Lesson:
    number: int
    file: Path
    title: str  #: with its number
    time: str  #: as the opening gives it, after "(about "
    exercises: dict[str, str]  #: name -> heading, in order

    @property
    def folder(self) -> Path:
        """Where its explorers, figures, exercises and teaching notes are."""
        return Path(__file__).with_name(f"l{self.file.stem}")


@cache
def lessons() -> list[Lesson]:
    return [_lesson(number, file) for number, file in enumerate(sorted(FOLDER.glob("*.ipynb")))]


def shipped_files() -> list[Path]:
    """The lessons in order, then the reference sheets."""
    return [lesson.file for lesson in lessons()] + sorted(FOLDER.glob("*.md"))


def read_notebook(file: Path) -> dict:
    return json.loads(file.read_bytes())


def sources(notebook: dict) -> list[str]:
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def checked_names(source: str) -> list[str]:
    """The exercises that this code checks."""
    return re.findall(r"""^[^#\n]*exercise\(["'](\w+)["']\)\.check""", source, re.MULTILINE)


def _lesson(number: int, file: Path) -> Lesson:
    text = "\n".join(sources(read_notebook(file)))
    headings = re.findall(r"^### (Exercise .*)", text, re.MULTILINE)
    title = text.splitlines()[0].removeprefix("# ")
    names, times = checked_names(text), re.findall(r"\(about (\d+ minutes[^)]*)\)", text)
    if not times or len(names) != len(headings):
        raise ValueError(
            f'{file.name} needs its time, as in "(about 50 minutes)", and a heading '
            '"### Exercise ..." for each exercise that it checks.'
        )
    return Lesson(number, file, title, times[0], dict(zip(names, headings, strict=True)))
