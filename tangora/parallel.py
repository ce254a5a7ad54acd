"""Independent pieces of work on several cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_blas = cache(ThreadpoolController)


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Result]:
    """`map` on `jobs` threads, one a core by default. The kernels and numpy release the GIL."""
    jobs = jobs or os.cpu_count() or 1
    # Our matrices are small: a thread to each is quicker than all threads on one.
    with _blas().limit(limits=1), ThreadPoolExecutor(jobs) as pool:
        if jobs == 1:
            yield from map(function, items)
            return
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                pending.append(pool.submit(function, item))
                if len(pending) > 2 * jobs:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
