"""The tables of lessons in the README, lesson 0 and the teaching guide, from one source."""

import re
from importlib import import_module
from typing import Any

from minimaxlab.course.lessons import Lesson, lessons

REGION = re.compile(r"(<!-- (lessons|teaching notes):.*?-->\n).*?(<!-- end -->)", re.DOTALL)


def filled(page: str, link_prefix: str = "") -> str:
    """A Markdown page, with what stands between its marks written anew."""

    def fill(region: re.Match) -> str:
        content = table(link_prefix) if region[2] == "lessons" else teaching_notes()
        return f"{region[1]}\n{content}\n\n{region[3]}"

    return REGION.sub(fill, page)


def table(link_prefix: str) -> str:
    """A table for each part of the course."""
    lines = []
    for lesson in lessons():
        entry = _entry(lesson)
        if part := getattr(entry, "OPENS_PART", None):
            lines += ["", f"| Lesson | {part} | Time |", "|---|---|---|"]
        link = f"[{lesson.number}. {entry.TOPIC}]({link_prefix}{lesson.file.name})"
        lines.append(f"| {link} | {entry.QUESTION} | {lesson.time} |")
    return "\n".join(lines).strip()


def teaching_notes() -> str:
    return "\n\n".join(
        f"### {lesson.number}. {_entry(lesson).TOPIC} ({lesson.time})\n\n"
        + (lesson.folder / "teaching.md").read_text(encoding="utf-8").strip()
        for lesson in lessons()
    )


def _entry(lesson: Lesson) -> Any:
    return import_module(f"{__package__}.{lesson.folder.name}")
