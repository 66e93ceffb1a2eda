"""What all the classifiers do alike, as scikit-learn estimators."""

from collections.abc import Iterator
from contextlib import contextmanager

from sklearn.base import BaseEstimator
from sklearn.utils import Tags


@contextmanager
def all_or_nothing(estimator: BaseEstimator) -> Iterator[None]:
    """Forget the last fit for the length of the block, and put it back if the block raises."""
    before = dict(vars(estimator))
    for name in before:
        if name.endswith("_") and not name.startswith("_"):
            delattr(estimator, name)
    try:
        yield
    except BaseException:
        estimator.__dict__ = before
        raise


def takes_any_rows(tags: Tags) -> Tags:
    tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
    return tags
