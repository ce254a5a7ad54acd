"""The one way in which the inner loops are compiled."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def _compile(function: Function, **options: object) -> Function:
    jit = partial(numba.njit, nogil=True, error_model="numpy", **options)
    try:
        return cast(Function, jit(cache=True)(function))
    except RuntimeError:  # numba found no folder that it may write its cache to
        return cast(Function, jit()(function))


def kernel(function: Function) -> Function:
    """Compile on first use, cache the result on disk, and run without the GIL."""
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """Like `kernel`, for code that allocates nothing.

    numba otherwise counts references, atomically, to each array that is passed to a function.
    """
    return _compile(function, _nrt=False)


def vector_kernel(function: Function) -> Function:
    """Like `kernel`, but sums may be reordered for SIMD. Infinities keep their meaning."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})
