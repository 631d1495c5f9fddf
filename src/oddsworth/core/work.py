"""Long work: chunks on threads or on a caller's executor, their random streams, and progress."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

from oddsworth.core.errors import whole

if TYPE_CHECKING:
    import numpy as np

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

Progress: TypeAlias = Callable[[str, int, int | None], None]
"""Called as `progress(stage, done, total)`; the total is None while it is unknown."""


class DaskClient(Protocol):
    """A `distributed.Client`, named without importing Dask."""

    def get_executor(self) -> Any: ...


class Crew(Protocol):
    """A caller's executor or cluster, ready for chunks."""

    def width(self) -> int:
        """How many chunks it can run at once."""

    def run(self, work: Callable[[Chunk], Result], chunks: Iterable[Chunk]) -> Iterator[Result]:
        """As `run_chunks`."""


AnyExecutor: TypeAlias = Executor | DaskClient
Workers: TypeAlias = int | Crew | None
"""A number of threads, a crew, or None for a thread on each core."""


def quiet(stage: str, done: int, total: int | None) -> None:
    """The progress callback that shows nothing."""


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_chunks(
    work: Callable[[Chunk], Result], chunks: Iterable[Chunk], workers: Workers = None
) -> Iterator[Result]:
    """Yield `work(chunk)` for each chunk, in order, computed on all cores by default.

    Chunks are drawn lazily, so there may be billions. Keep each to about 0.1 s: when the caller
    stops or is interrupted, only the running ones are waited for.
    """
    if (crew := crew_in(workers)) is not None:
        yield from crew.run(work, chunks)
        return
    threads = cores() if workers is None else whole("workers", workers, 1)
    pool = ThreadPoolExecutor(threads)
    try:
        yield from in_order(lambda chunk: pool.submit(work, chunk), chunks, lambda: threads)
    finally:
        pool.shutdown(cancel_futures=True)


def crew_in(workers: Any) -> Crew | None:
    """The crew, unless the workers are our own threads."""
    return workers if hasattr(workers, "width") else None


def in_order(
    submit: Callable[[Chunk], Any],
    chunks: Iterable[Chunk],
    width: Callable[[], int],
    result: Callable[[Any], Any] = methodcaller("result"),
    cancel: Callable[[Any], object] = methodcaller("cancel"),
) -> Iterator[Any]:
    """Each chunk's result, with four in flight for each worker so that a slow one idles none."""
    pending: deque[Any] = deque()
    try:
        for chunk in chunks:
            pending.append(submit(chunk))
            if len(pending) > 4 * width():
                yield result(pending.popleft())
        while pending:
            yield result(pending.popleft())
    finally:
        for future in pending:
            cancel(future)


def settle_seed(seed: int | None) -> int:
    """The seed to use and report: the one given, or a fresh one that is short enough to type."""
    return int.from_bytes(os.urandom(4)) % 10**9 if seed is None else whole("seed", seed, 0)


def stream(seed: int, *place: int) -> np.random.SeedSequence:
    """The random stream of one chunk, so that no result depends on the number of workers."""
    import numpy as np

    return np.random.SeedSequence(seed, spawn_key=place)
