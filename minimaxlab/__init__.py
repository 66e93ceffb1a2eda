"""Classification when class proportions can't be trusted, or one error must be capped.

The public names stand in `__init__.pyi`. Each is imported when it is first used, so a Jupyter
server or a small game never waits for scikit-learn.
"""

import sys
from importlib import import_module
from importlib.metadata import version
from typing import Any

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = version("minimaxlab")


class _LastResort:
    """Python asks this only for a module that no file holds, as an old pickle may name."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> Any:
        is_ours = name.startswith(f"{__name__}.")
        return import_module(f"{__name__}.stored").OldModules().find(name) if is_ours else None


sys.meta_path.append(_LastResort())
