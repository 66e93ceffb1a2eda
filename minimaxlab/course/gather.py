"""Find what the lessons' folders hold. They are imported in order, and only as far as needed."""

from collections.abc import Callable, Iterator
from importlib import import_module
from inspect import getmembers, isfunction
from pathlib import Path
from types import ModuleType
from typing import Any


def modules(kind: str) -> Iterator[ModuleType]:
    """The "explorers", "figures" or "exercises" module of each lesson that has one."""
    for file in sorted(Path(__file__).parent.glob(f"l[0-9]*/{kind}.py")):
        yield import_module(f"{__package__}.{file.parent.name}.{kind}")


def functions(kind: str) -> Iterator[tuple[str, Callable]]:
    """The public functions that those modules define, with their names."""
    for module in modules(kind):
        for name, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__ and not name.startswith("_"):
                yield name, function


def attribute(kind: str, name: str) -> Any:
    """The `__getattr__` of a module that offers all functions of one kind."""
    if name == "__all__":
        return sorted(found for found, _ in functions(kind))
    if name.startswith("_"):  # Python's own probes must not import every lesson
        raise AttributeError(name)
    for found, function in functions(kind):
        if found == name:
            return function
    raise AttributeError(f"None of the {kind} is called {name!r}: {attribute(kind, '__all__')}.")
