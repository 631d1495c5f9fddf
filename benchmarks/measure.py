"""Clocks and gauges. Each suite is a module whose `rows()` yields `Row`s."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")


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

    def megabytes() -> float:
        child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, child.args)
        return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)

    return timed(megabytes, repeats)
