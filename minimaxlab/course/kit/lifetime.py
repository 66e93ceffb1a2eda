"""A picture lives until its cell runs again, or for as long as the reader has a name for it."""

import gc
from typing import Any

from IPython.core.getipython import get_ipython

_BY_CELL: dict[str, tuple[int, list]] = {}  # cell -> its latest run, and that run's pictures


def hold(picture: object) -> None:
    """Keep `picture` for the cell that is running, and let go of those of its earlier runs."""
    shell: Any = get_ipython()
    if not hasattr(shell, "get_parent"):  # not a notebook
        return
    request = shell.get_parent()
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code", "")
    run, pictures = _BY_CELL.get(cell, (shell.execution_count, []))
    if run != shell.execution_count:
        results = shell.user_ns["Out"]  # IPython's own store of every cell's result
        for number in [n for n, result in results.items() if id(result) in map(id, pictures)]:
            shell.drop_by_id({f"_{number}": results.pop(number)})
        pictures.clear()
        gc.collect()  # a figure is full of cycles, and too small in Python's eyes to be hurried
    _BY_CELL[cell] = shell.execution_count, [*pictures, picture]
