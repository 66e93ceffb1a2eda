"""What all our estimators do alike: the opening of `fit`, and the format of their pickles."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags

from minimaxlab import checks
from minimaxlab.inputs.columns import record_columns
from minimaxlab.inputs.sample import Sample, read_sample, warn_of_rare_classes

FORMAT = 3  # raise it when what a fitted estimator holds changes, and add a step to `stored.py`


class Estimator(BaseEstimator):
    random_state: Any
    __metadata_request__fit = {"groups": True}

    @contextmanager
    def _fitting(
        self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None
    ) -> Iterator[Sample]:
        """Read the rows, and start afresh. If the block raises, the last fit is put back."""
        before = dict(vars(self))
        for name in before:
            if name.endswith("_") and not name.startswith("_"):
                delattr(self, name)
        try:
            sample = read_sample(X, y, groups, sample_weight)
            record_columns(self, sample.rows)
            self.classes_, self.seed_ = sample.classes, checks.seed(self.random_state)
            yield sample
            if isinstance(self, Classifier) and sample is not X:  # else its reader has warned
                warn_of_rare_classes(sample, stacklevel=5)
        except BaseException:
            self.__dict__ = before
            raise

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_format": FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        stored_format = state.pop("_format", None)
        super().__setstate__(state)
        if stored_format != FORMAT:
            import_module("minimaxlab.stored").upgrade(self, stored_format)


class Classifier(ClassifierMixin, Estimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags
