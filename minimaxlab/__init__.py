"""Classification when class proportions can't be trusted, or one error must be capped.

The public names stand in `__init__.pyi`. Each is imported when it is first used, so a Jupyter
server or a small game never waits for scikit-learn.
"""

from importlib.metadata import version

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = version("minimaxlab")
