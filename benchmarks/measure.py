"""Timing and reporting for the benchmarks. Run each as `python -m benchmarks.NAME`."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context


def seconds(function, repeats=3):
    """The least of several timings: other work on the machine can only add to one."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes(of_children=False):
    import resource  # Windows has none, and the tests import this file

    who = resource.RUSAGE_CHILDREN if of_children else resource.RUSAGE_SELF
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def in_new_process(function, *arguments):
    """Call a function where the peak memory starts afresh."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def report(name, value, *, at_least=None, at_most=None):
    verdict = ""
    if at_least is not None:
        verdict = f"{'met' if value >= at_least else 'MISSED'}: at least {at_least}"
    if at_most is not None:
        verdict = f"{'met' if value <= at_most else 'MISSED'}: at most {at_most}"
    print(f"{name:<72}{value:>9.3g}  {verdict}", flush=True)
