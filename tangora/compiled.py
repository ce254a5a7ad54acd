"""The one way in which the inner loops are compiled."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import intrinsic

from tangora.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., object])


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait, the first time that a kernel is not in numba's cache."""

    is_given = False

    def on_start(self, compiling: event.Event) -> None:
        module = compiling.data["dispatcher"].py_func.__module__
        if not self.is_given and module.startswith("tangora."):
            self.is_given = True
            logging.getLogger(__name__).warning("Compiling code that has not run here before...")

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _Notice())


def _compile(function: Function, **options: object) -> Function:
    compiled = numba.njit(
        function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options
    )
    with suppress(RuntimeError):  # numba found no folder that it may write its cache to
        compiled._cache = KernelCache(compiled)
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile on first use, cache the result on disk, and run without the GIL."""
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """Like `kernel`, for code that allocates nothing.

    numba otherwise counts references, atomically, to each array that is passed to a function.
    """
    return _compile(function, _nrt=False)


def inline_kernel(function: Function) -> Function:
    """For a few lines that a busy loop calls. It has no life outside other kernels."""
    return _compile(function, _nrt=False, forceinline=True)


def vector_kernel(function: Function) -> Function:
    """Like `kernel`, but sums may be reordered for SIMD. Infinities keep their meaning."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


@inline_kernel
def hashed(key: int, n_slots: int) -> np.uint32:
    """Fibonacci hashing, into a number of slots that is a power of 2."""
    return np.uint32(key * -0x61C8864680B583EB >> 36 & n_slots - 1)


@intrinsic  # type: ignore[untyped-decorator]
def choose(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """In a kernel, one of two integers, for a condition that is a coin toss.

    Written in any other way, the compiler makes it a branch, which the processor mispredicts.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return numba.int64(numba.boolean, numba.int64, numba.int64), emit
