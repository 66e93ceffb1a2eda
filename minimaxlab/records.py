"""What problems and results share: they cannot be changed, and print in a few readable lines."""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, dataclass_transform

import numpy as np


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
class Record:
    """A subclass is a frozen dataclass. Its repr rounds numbers, and gives a long array's shape."""

    __dataclass_fields__: ClassVar[dict]

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)

    def __repr__(self) -> str:
        shown = [f"{f.name}={brief(getattr(self, f.name))}" for f in fields(self) if f.repr]
        line = f"{type(self).__name__}({', '.join(shown)})"
        if len(line) <= 88:
            return line
        return "\n".join([f"{type(self).__name__}(", *(f"    {s}," for s in shown), ")"])

    def _freeze(self, **arrays: np.ndarray) -> None:
        """Store checked arrays, read-only."""
        for name, array in arrays.items():
            array.flags.writeable = False
            object.__setattr__(self, name, array)


def brief(value: Any) -> str:
    """Four significant digits, with solver noise shown as 0."""
    if getattr(value, "size", 0) > 12:
        return f"<{' x '.join(map(str, value.shape))} array>"
    if isinstance(value, np.ndarray | list):
        return f"[{', '.join(map(brief, value))}]"
    if isinstance(value, float):
        return f"{round(value, 9) + 0.0:.4g}"
    return repr(value.item() if isinstance(value, np.generic) else value)
