"""Independent pieces of work on several cores, behind the interface that a cluster shares."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_blas = cache(ThreadpoolController)


class Threads(ThreadPoolExecutor):
    """`jobs` threads, one a core by default. The kernels and numpy release the GIL."""

    def __init__(self, jobs: int | None = None) -> None:
        self._jobs = jobs or os.cpu_count() or 1
        super().__init__(self._jobs)

    def map(
        self, fn: Callable[..., Result], *iterables: Iterable[Any], **options: Any
    ) -> Iterator[Result]:
        """Works only a little ahead of the reader, so that results do not pile up."""
        # Our matrices are small: a thread to each is quicker than all threads on one.
        with _blas().limit(limits=1):
            if self._jobs == 1:
                yield from map(fn, *iterables)
            else:
                futures = (self.submit(fn, *each) for each in zip(*iterables, strict=False))
                yield from in_order(futures, lambda: self._jobs)


def in_order(
    futures: Iterable[Future[Result]],
    n_workers: Callable[[], int],
    result: Callable[[Future[Result]], Result] = Future.result,
) -> Iterator[Result]:
    """The results of `futures`, which are drawn just fast enough to keep the workers busy."""
    pending: deque[Future[Result]] = deque()
    try:
        for future in futures:
            pending.append(future)
            if len(pending) > 2 * n_workers():
                yield result(pending.popleft())
        while pending:
            yield result(pending.popleft())
    finally:
        for future in pending:
            future.cancel()


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Result]:
    """`map` on threads of its own."""
    with Threads(jobs) as threads:
        yield from threads.map(function, items)
