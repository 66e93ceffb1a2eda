"""Progress bars for long work. Set the environment variable TQDM_DISABLE=1 to hide them."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], title: str, total: int | None = None) -> Iterable[Item]:
    """Iterate over `items`, with a bar once the work has lasted three seconds."""
    return tqdm(items, title, total, delay=3, leave=None)
