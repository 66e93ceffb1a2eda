"""The learner's progress, as the lessons show it. Totals come last: Shift+Enter scrolls there."""

from urllib.parse import quote

from minimaxlab.course.kit.exercise.feedback import Note
from minimaxlab.course.lessons import Lesson, lessons
from minimaxlab.course.mastery import Mastery, Standing

MARKS = {
    Standing.PASSED: ("✓", "passed"),
    Standing.TRIED: ("✗", "not right yet"),
    Standing.UNTRIED: ("○", "not attempted"),
}


def lesson_tally(mastery: Mastery, lesson: Lesson) -> Note:
    lines = []
    for name, heading in lesson.exercises.items():
        mark, words = MARKS[mastery.standings[name]]
        lines.append(f"- {mark} {heading} ({words})")
    total = f"**You have passed {mastery.score(lesson)} exercises in lesson {lesson.number}.**"
    return Note("\n".join([*lines, "", total]))


def course_table(mastery: Mastery) -> Note:
    def link(lesson: Lesson, text: str) -> str:
        return f"[{text}]({quote(mastery.file_name(lesson))})"

    key = ", ".join(" ".join(pair) for pair in MARKS.values())
    lines = [f"| Lesson | Passed | {key} |", "|:--|:--|:--|"]
    for lesson in lessons():
        marks = " ".join(MARKS[mastery.standings[name]][0] for name in lesson.exercises)
        lines.append(f"| {link(lesson, lesson.title)} | {mastery.score(lesson)} | {marks} |")
    upcoming = mastery.next_lesson()
    onward = link(upcoming, mastery.what_next()) if upcoming else mastery.what_next()
    total = f"**You have passed {mastery.score(*lessons())} exercises.** {onward}"
    return Note("\n".join([*lines, "", total]))
