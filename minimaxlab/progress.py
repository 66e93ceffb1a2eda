"""Progress bars for long work, which vanish when it is done."""

import io
import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], title: str, total: int | None = None) -> Iterable[Item]:
    """Iterate over `items`, with a bar once the work has lasted three seconds."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        return _NotebookBar(items, title, total, delay=3, leave=False, file=io.StringIO())
    return tqdm(items, title, total, delay=3, leave=False)


class _NotebookBar(tqdm):
    """A notebook keeps whatever is printed. This is an output that starts empty, and ends so."""

    _output: Any = None

    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        from IPython.display import display

        self._output = self._output or display({}, raw=True, display_id=True)
        self._output.update({} if msg == "" else {"text/plain": str(self)}, raw=True)
        return True
