"""Compiling kernels. This imports Numba, so only modules of kernels import it."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and cache on disk wherever that is possible.

    The cache notices changes to the kernel's own file only: keep a kernel with its callees.
    """
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True, error_model="numpy"))
    except RuntimeError:  # No cache folder is writable.
        return cast(Function, numba.njit(function, nogil=True, error_model="numpy"))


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
