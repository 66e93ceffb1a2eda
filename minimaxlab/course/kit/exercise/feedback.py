"""What an exercise says: verdicts, hints and solutions."""

import html
from dataclasses import dataclass, field

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from minimaxlab.course.mastery import VERDICT_KEY, Standing

COLORS = {Standing.PASSED: "#009E73", Standing.TRIED: "#E69F00", Standing.UNTRIED: "#888888"}


def current_run() -> int | None:
    """The number of the cell that is running, or None outside a notebook."""
    return getattr(get_ipython(), "execution_count", None)


@dataclass(repr=False)
class Reply:
    """Shows itself as it is made, since Jupyter would show only a cell's last expression."""

    _shown_in: int | None = field(default=None, init=False, compare=False)

    def __post_init__(self) -> None:
        self._ipython_display_()

    def _ipython_display_(self) -> None:
        if self._shown_in != current_run():  # once, even if it is the last expression too
            self._shown_in = current_run()
            publish_display_data(*self._output())

    def _output(self) -> tuple[dict, dict]:
        """The data and the metadata of a notebook's output."""
        raise NotImplementedError


@dataclass(repr=False)
class Feedback(Reply):
    """The verdict on an answer. A saved notebook keeps it, as the learner's only record."""

    exercise: str
    standing: Standing
    message: str

    @property
    def passed(self) -> bool:
        return self.standing == Standing.PASSED

    def __repr__(self) -> str:
        return self.message

    def _output(self) -> tuple[dict, dict]:
        border = f"border-left: 4px solid {COLORS[self.standing]}"
        style = f"{border}; padding: 4px 10px; white-space: pre-wrap"
        box = f'<div style="{style}">{html.escape(self.message)}</div>'
        record = {VERDICT_KEY: {self.exercise: self.standing.name}}
        return {"text/plain": self.message, "text/html": box}, record


@dataclass(repr=False)
class Note(Reply):
    """A hint or a solution, in Markdown."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _output(self) -> tuple[dict, dict]:
        return {"text/plain": self.text, "text/markdown": self.text}, {}
