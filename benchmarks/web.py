"""A crowd that submits at once to a real `oddsworth serve`, while the leaderboard is watched."""

import json
import random
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from benchmarks.bingo_contest import VISITORS, field
from benchmarks.measure import Row, timed
from oddsworth import bingo
from oddsworth.web.guards import COOKIE

POLL_SECONDS = 1.5
# The largest game allowed: nobody can win it, so every board plays every roll.
HEAVY = {"boards": {f"Slow {n}": "3 1 1/1 1 1/1 1 1" for n in range(500)}, "rolls": [3] * 1_000}


@contextmanager
def serving(db: Path) -> Iterator[int]:
    """The port of a site on loopback."""
    command = [sys.executable, "-m", "oddsworth", "serve", "--port", "0", "--db", str(db)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(server.stdout.readline().rsplit(":", 1)[1])
        finally:
            server.terminate()


def ask(port: int, route: str, body: object = None) -> Any:
    """One request by a new visitor, on a connection of their own. A refusal is an error."""
    cookie = f"{COOKIE}={secrets.token_urlsafe(24)}"
    headers = {"Content-Type": "application/json", "Cookie": cookie}
    method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request(method, f"/api/bingo/{route}", content, headers)
        response = connection.getresponse()
        if response.status >= 400:
            raise AssertionError(f"{route} answered {response.status}: {response.read()!r}")
        return json.load(response)


def toil(port: int, done: threading.Event) -> None:
    """Keep one heavy request running."""
    while not done.is_set():
        ask(port, "replay", HEAVY)


def watch(port: int, done: threading.Event) -> None:
    """Follow the contest as an open page does."""
    seen, pause = 0, random.uniform(0, POLL_SECONDS)
    while not done.wait(pause):
        if ask(port, "revision")["revision"] != seen:
            seen = ask(port, "contest")["revision"]
            ask(port, "leaderboard")
        pause = POLL_SECONDS


@contextmanager
def meanwhile(
    port: int, others: Sequence[Callable[[int, threading.Event], None]]
) -> Iterator[None]:
    done = threading.Event()
    with ThreadPoolExecutor(max(len(others), 1)) as pool:
        running = [pool.submit(other, port, done) for other in others]
        try:
            time.sleep(2 * bool(others))  # Until they are under way.
            yield
        finally:
            done.set()
    for finished in running:
        finished.result()


def rush(port: int, db: Path) -> tuple[float, float]:
    """Seconds until all are entered, and the slowest leaderboard of theirs and an onlooker's."""
    boards, gate = field(VISITORS), threading.Barrier(VISITORS + 1)

    def visit(name: str) -> tuple[float, float]:
        gate.wait()
        ask(port, "entries", {"name": name, "board": " ".join(map(str, boards[name]))})
        entered = time.perf_counter()
        seconds, standings = timed(lambda: ask(port, "leaderboard"), repeats=1)
        if all(player["name"] != name for player in standings["players"]):
            raise AssertionError("A visitor's leaderboard lacks their entry.")
        return entered, seconds

    with ThreadPoolExecutor(VISITORS) as pool:
        visits, waits = [pool.submit(visit, name) for name in boards], []
        gate.wait()
        started = time.perf_counter()
        while not all(visit.done() for visit in visits):
            waits.append(timed(lambda: ask(port, "leaderboard"), repeats=1)[0])
            time.sleep(0.1)
    entered, their_waits = zip(*(visit.result() for visit in visits), strict=True)
    if bingo.Contest(db).boards() != {name: bingo.Board(board) for name, board in boards.items()}:
        raise AssertionError("An entry was lost.")
    return max(entered) - started, max(*waits, *their_waits)


def rows() -> Iterator[Row]:
    settings = {
        "": [],
        ", during two heavy requests": [toil] * 2,
        f", with {VISITORS} pages open": [watch] * VISITORS,
    }
    for setting, others in settings.items():
        with tempfile.TemporaryDirectory() as folder, serving(db := Path(folder, "a.db")) as port:
            ask(port, "odds", {"board": "7 8 9/7 8 9/7 8 9"})  # As the page does, before any entry.
            with meanwhile(port, others):
                entered, slowest = rush(port, db)
        case = f"site, {VISITORS} visitors submit at once{setting}"
        yield Row(case, f"{entered:.2f} s, none lost", target="none lost")
        yield Row("site, slowest leaderboard meanwhile", f"{slowest:.2f} s", target="1 s")
