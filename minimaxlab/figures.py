"""The still pictures of the course. Each returns a `Picture`."""

from functools import partial

from minimaxlab.course import gather

__getattr__ = partial(gather.attribute, "figures")
__dir__ = partial(__getattr__, "__all__")
