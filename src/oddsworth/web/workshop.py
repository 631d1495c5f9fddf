"""Heavy work, in processes of its own: it holds up no other request, and it can be stopped."""

import os
from collections import Counter
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import anyio
from anyio import to_process
from starlette.exceptions import HTTPException

from oddsworth.web.settings import Limits

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Workshop:
    """A few workers and a short queue. A visitor uses one worker at a time, so none hogs them."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.workers = anyio.CapacityLimiter(limits.jobs_running)
        self.jobs: Counter[str] = Counter()
        self.turns: dict[str, anyio.Lock] = {}

    async def run(
        self, visitor: str, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Call a module-level function. Its arguments, result and errors must pickle."""
        limits = self.limits
        if self.jobs[visitor] >= limits.jobs_a_visitor:
            message = "You have several calculations under way. Wait for them and try again."
            raise HTTPException(429, message, {"Retry-After": "2"})
        if self.jobs.total() >= limits.jobs_running + limits.jobs_waiting:
            raise HTTPException(503, "The site is busy. Try again shortly.", {"Retry-After": "5"})
        self.jobs[visitor] += 1
        try:
            with anyio.move_on_after(limits.job_seconds):
                async with self.turns.setdefault(visitor, anyio.Lock()):
                    return await to_process.run_sync(
                        _politely, job, arguments, cancellable=True, limiter=self.workers
                    )
        except anyio.BrokenWorkerProcess as error:
            raise HTTPException(503, "The calculation was cut short. Try again.") from error
        finally:
            self.jobs[visitor] -= 1
            if not self.jobs[visitor]:
                del self.jobs[visitor], self.turns[visitor]
        raise HTTPException(
            503,
            f"That was stopped after {limits.job_seconds:g} seconds, the limit here. "
            "Try something smaller, or use the command line.",
        )


def _politely(job: Callable[[*Arguments], Result], arguments: tuple[*Arguments]) -> Result:
    if hasattr(os, "nice"):  # So that the server has the cores whenever it wants them.
        os.nice(max(5 - os.nice(0), 0))
    return job(*arguments)
