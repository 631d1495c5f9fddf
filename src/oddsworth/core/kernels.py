"""Compiling kernels. This imports Numba, so only modules of kernels import it."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and cache on disk wherever that is possible.

    Numba renews a cached kernel only when its own file changes, though it has compiled its callees
    into it. So the kernels that this one calls by name are added to its stamp.
    """
    try:
        compiled = numba.njit(function, nogil=True, cache=True, error_model="numpy")
    except RuntimeError:  # No cache folder is writable.
        return cast(Function, numba.njit(function, nogil=True, error_model="numpy"))
    if index := _index(compiled):
        callees = (_index(function.__globals__.get(name)) for name in function.__code__.co_names)
        stamps = [callee._source_stamp for callee in callees if callee]
        index._source_stamp = index._source_stamp, *dict.fromkeys(stamps)
    return cast(Function, compiled)


def _index(compiled: object) -> Any:
    """Numba's private record of what it has cached of a kernel; None for anything else."""
    index = getattr(getattr(compiled, "_cache", None), "_cache_file", None)
    return index if hasattr(index, "_source_stamp") else None


class _Announcer(event.Listener):  # type: ignore[misc]
    """Logs the first compilation of one of our kernels, which would otherwise look like a hang."""

    announced = False

    def on_start(self, compilation: Any) -> None:
        module = compilation.data["dispatcher"].py_func.__module__ or ""
        if not self.announced and module.startswith("oddsworth."):
            self.announced = True
            logging.getLogger("oddsworth").info(
                "Compiling the fast code for this machine. Later runs skip this."
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
