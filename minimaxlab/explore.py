"""The explorers of the course. Each runs with no argument, and also takes your own problem."""

from functools import partial

from minimaxlab.course import gather

__getattr__ = partial(gather.attribute, "explorers")
__dir__ = partial(__getattr__, "__all__")
