"""The learner's progress, as the lessons show it."""

from urllib.parse import quote

from minimaxlab.course.lessons import Lesson, lessons
from minimaxlab.course.mastery import Mastery, Standing
from minimaxlab.exercises.feedback import Note

WORDS = {
    Standing.PASSED: "✓ passed",
    Standing.TRIED: "✗ not right yet",
    Standing.UNTRIED: "○ not attempted",
}


def lesson_tally(mastery: Mastery, lesson: Lesson) -> Note:
    lines = [
        f"**You have passed {mastery.score(lesson)} exercises in lesson {lesson.number}.**",
        "",
    ]
    for name, heading in lesson.exercises.items():
        mark, words = WORDS[mastery.standings[name]].split(" ", 1)
        lines.append(f"- {mark} {heading} ({words})")
    return Note("\n".join(lines))


def course_table(mastery: Mastery) -> Note:
    def link(lesson: Lesson, text: str) -> str:
        return f"[{text}]({quote(mastery.file_name(lesson))})"

    onward = mastery.what_next()
    if next_lesson := mastery.next_lesson():
        onward = link(next_lesson, onward)
    lines = [f"**You have passed {mastery.score(*lessons())} exercises.** {onward}", ""]
    lines += [f"| Lesson | Passed | {', '.join(WORDS.values())} |", "|:--|:--|:--|"]
    for lesson in lessons():
        marks = " ".join(WORDS[mastery.standings[name]][0] for name in lesson.exercises)
        lines.append(f"| {link(lesson, lesson.title)} | {mastery.score(lesson)} | {marks} |")
    return Note("\n".join(lines))
