"""Run a student's function on one case, so that nothing it does can harm the lesson."""

import ctypes
import io
import linecache
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from types import FrameType
from typing import Any

import numpy as np

SECONDS = 5  # for one case; the solutions take milliseconds


class Stopped(BaseException):
    """The check ended the function. It is no Exception, so that `except Exception` lets it by."""


class Trial:
    """One call of `function`, on its own copy of `case`.

    It runs in a thread, which can be given up on any system: signals do not work on Windows.

    Parameters
    ----------
    forbids : names such as "ml.Box"; a call to anything whose name starts so stops the function

    Attributes
    ----------
    result, error : what it returned, or raised
    line : the student's own line at which it raised or was stopped, with its number
    printed : what it printed
    changed : the positions of the arguments that it changed
    """

    def __init__(self, function: Callable, case: tuple, forbids: Sequence[str] = ()) -> None:
        self.case, self._forbids = case, tuple(forbids)
        self.result: Any = None
        self.error: BaseException | None = None
        self.line = ""
        arguments = deepcopy(case)
        thread = threading.Thread(target=self._call, args=(function, arguments), daemon=True)
        with redirect_stdout(io.StringIO()) as output, warnings.catch_warnings(action="ignore"):
            thread.start()
            try:
                is_late = _outlasts_its_time(thread)
            finally:  # also when the student interrupts the kernel
                _stop(thread)
        if is_late:
            self.error = Stopped(
                f"Your function was stopped after {SECONDS} seconds on one case. Either a loop "
                "never ends, or it is far too slow. Does each round bring the loop nearer its end?"
            )
        self.printed = output.getvalue()
        self.changed = [
            i
            for i, (before, after) in enumerate(zip(case, arguments, strict=True))
            if isinstance(before, np.ndarray) and not np.array_equal(before, after)
        ]

    def _call(self, function: Callable, arguments: tuple) -> None:
        try:
            if self._forbids:
                sys.settrace(self._refuse_forbidden)  # for this thread alone
            with np.errstate(all="ignore"):
                self.result = function(*arguments)
        except BaseException as error:
            self.error, self.line = error, _own_line(error, function)

    def _refuse_forbidden(self, frame: FrameType, *_: Any) -> None:
        module, name = frame.f_globals.get("__name__", ""), f"ml.{frame.f_code.co_qualname}"
        is_library = module.startswith("minimaxlab.") and ".course." not in module
        if is_library and name.startswith(self._forbids):
            raise Stopped(
                f"This exercise is to be done without {' or '.join(self._forbids)}. "
                "Write that step yourself."
            )


def _outlasts_its_time(thread: threading.Thread) -> bool:
    """Wait for it. A first import can be slow, so a spell in which one was made does not count."""
    n_modules = None
    while thread.is_alive() and n_modules != len(sys.modules):
        n_modules = len(sys.modules)
        thread.join(SECONDS)
    return thread.is_alive()


def _stop(thread: threading.Thread) -> None:
    """Raise `Stopped` in a thread that is still running: often, as a bare `except` may catch it."""
    for _ in range(100):
        if thread.is_alive():
            ident = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(Stopped))
            thread.join(0.01)


def _own_line(error: BaseException, function: Callable) -> str:
    """The deepest line of the traceback that the student wrote, in this cell or another."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals is getattr(function, "__globals__", None):
            number = number or frame.f_code.co_firstlineno  # a jump may have no line
            text = linecache.getline(frame.f_code.co_filename, number).strip()
            return f"line {number}, in {frame.f_code.co_name}:\n    {text}"
    return ""
