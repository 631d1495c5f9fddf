"""Long work: chunks on a thread pool, their random streams, and progress."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from oddsworth.core.errors import whole

if TYPE_CHECKING:
    import numpy as np

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

Progress: TypeAlias = Callable[[str, int, int | None], None]
"""Called as `progress(stage, done, total)`; the total is None while it is unknown."""


def quiet(stage: str, done: int, total: int | None) -> None:
    """The progress callback that shows nothing."""


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_chunks(
    work: Callable[[Chunk], Result], chunks: Iterable[Chunk], workers: int | None = None
) -> Iterator[Result]:
    """Yield `work(chunk)` for each chunk, in order, computed on all cores by default.

    Chunks are drawn lazily, so there may be billions. Keep each to about 0.1 s: when the caller
    stops or is interrupted, only the running ones are waited for.
    """
    workers = cores() if workers is None else whole("workers", workers, 1)
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for chunk in chunks:
            pending.append(pool.submit(work, chunk))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def settle_seed(seed: int | None) -> int:
    """The seed to use and report: the one given, or a fresh one that is short enough to type."""
    return int.from_bytes(os.urandom(4)) % 10**9 if seed is None else whole("seed", seed, 0)


def stream(seed: int, *place: int) -> np.random.SeedSequence:
    """The random stream of one chunk, so that no result depends on the number of workers."""
    import numpy as np

    return np.random.SeedSequence(seed, spawn_key=place)
