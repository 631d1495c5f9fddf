"""A crowd that submits at once, while the leaderboard is being watched."""

import secrets
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.measure import Row, timed
from oddsworth import bingo

VISITORS, CLASS = 200, 1_000


def field(size: int) -> dict[str, list[int]]:
    """Boards that can all win, so that each needs a duel."""
    dealt = np.random.default_rng(0).choice([6, 7, 8, 9, 10, 11, 12, 14, 18, 20], (size, 9))
    return {f"Visitor {number}": board for number, board in enumerate(dealt.tolist())}


def rush(contest: bingo.Contest) -> tuple[float, float]:
    """Seconds until every visitor is entered, and the leaderboard's slowest answer meanwhile."""
    boards, gate, slowest = field(VISITORS), threading.Barrier(VISITORS + 1), 0.0

    def visit(name: str) -> float:
        gate.wait()
        contest.submit(name, boards[name], secret=secrets.token_urlsafe())
        return time.perf_counter()

    with ThreadPoolExecutor(VISITORS) as pool:
        visits = [pool.submit(visit, name) for name in boards]
        gate.wait()
        started = time.perf_counter()
        while not all(visit.done() for visit in visits):
            slowest = max(slowest, timed(contest.leaderboard, repeats=1)[0])
            time.sleep(0.1)
    if contest.boards().keys() != boards.keys():
        raise AssertionError("An entry was lost.")
    return max(visit.result() for visit in visits) - started, slowest


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        warm, path = bingo.Contest(Path(folder, "warm.db")), Path(folder, "rush.db")
        warm.submit_all(field(2))
        warm.leaderboard()
        entered, slowest = rush(bingo.Contest(path))
        case = f"bingo contest, {VISITORS} threads submit at once"
        yield Row(case, f"{entered:.2f} s, none lost", target="none lost")
        yield Row("bingo contest, slowest leaderboard meanwhile", f"{slowest:.2f} s", target="1 s")
        seconds, _ = timed(lambda: bingo.Contest(path).leaderboard())
        yield Row(f"bingo contest, leaderboard of {VISITORS}", f"{seconds:.2f} s", target="1 s")
        seconds, _ = timed(lambda: warm.submit_all(field(CLASS), replace=True), repeats=1)
        yield Row(f"bingo contest, import {CLASS:,} boards", f"{seconds:.2f} s")
