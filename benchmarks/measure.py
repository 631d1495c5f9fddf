"""Clocks and gauges. Each suite is a module whose `rows()` yields `Row`s."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")

# A child's peak memory starts from its parent's, so a small go-between starts it.
_GAUGE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Row(NamedTuple):
    case: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""


def timed(work: Callable[[], Result], repeats: int = 3) -> tuple[float, Result]:
    """The best of several runs in seconds, which leaves out warming up, and the last result."""
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return min(seconds), result


def process(*arguments: str, repeats: int = 3) -> tuple[float, float]:
    """Best seconds, and peak megabytes, of `python ARGUMENTS...` as a whole process."""
    runs = [
        subprocess.check_output([sys.executable, "-c", _GAUGE, sys.executable, *arguments]).split()
        for _ in range(repeats)
    ]
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return min(float(run[0]) for run in runs), max(int(run[1]) for run in runs) / unit
