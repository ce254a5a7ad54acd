"""The executor for per-recording work: this machine's threads, or a Dask cluster if asked."""

import concurrent.futures
import logging
import operator
import pickle
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

from tangora.audio.recordings import Recording
from tangora.errors import TangoraError
from tangora.parallel import Result, Threads, in_order

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_COUNTS = 2


def open_executor(jobs: int | None = None, scheduler: str | None = None) -> Executor:
    """Its `map` keeps the order of the items, and takes them only as workers come free."""
    return Threads(jobs) if scheduler is None else Cluster(scheduler)


def for_worker(recording: Recording) -> Recording:
    """Just what is needed to read it from another working folder."""
    return replace(recording, path=recording.path.absolute(), text=None, speaker=None)


class Cluster(Executor):
    """The workers of the Dask scheduler at `address`, such as "tcp://10.0.0.5:8786"."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise TangoraError(
                "a cluster needs Dask; in tangora's folder, run: pip install '.[cluster]'"
            ) from None
        if not address.strip():  # Dask would start a cluster, or take one from its settings
            raise TangoraError("the scheduler's address is empty")
        try:
            self._client = distributed.Client(address, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise TangoraError(f"{address}: cannot reach a Dask scheduler: {error}") from None
        # Dask advises `scatter` for large inputs, but what is scattered dies with its worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        self._address, self._tasks = address, self._client.get_executor(pure=False)
        self._n_threads, self._counted_at = 0, -float("inf")
        if not self._count_threads():
            _log.warning("%s has no workers yet; waiting for one", address)

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = self._tasks.submit(fn, *args, **kwargs)
        return future

    def map(
        self,
        fn: Callable[..., Result],
        *iterables: Iterable[Any],
        timeout: float | None = None,
        chunksize: int = 1,
    ) -> Iterator[Result]:
        """Sends `fn` to each worker once, and the items `chunksize` at a time."""
        items = zip(*iterables, strict=False)
        chunks = iter(lambda: list(islice(items, chunksize)), [])
        with self._reporting_losses():
            shared = self._share(fn)
            # Dask is shown only bytes and the standard library. It would search anything else for
            # tasks, and a worker that cannot import what is in a message dies without a word.
            futures = (self.submit(operator.call, shared, pickle.dumps(chunk)) for chunk in chunks)
            for results, messages in in_order(futures, self._count_threads, self._result):
                for message in messages:
                    _log.warning("%s", message)
                yield from results

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Leave the cluster, which drops our unfinished tasks and all that we sent."""
        self._client.close()

    def _result(self, future: Future[Result]) -> Result:
        """Dask never settles a task that was sent just as the scheduler went."""
        while not future.done():
            if self._client.status == "closed":
                raise CancelledError
            concurrent.futures.wait([future], timeout=1)
        return future.result()

    def _share(self, function: Callable[..., object]) -> object:
        """A task whose result is `function`, so that the scheduler can replace a lost copy."""
        from distributed.protocol.pickle import dumps  # it takes closures too

        parcel = pickle.dumps(_Parcel(dumps(function), _release()))
        return self._client.submit(pickle.loads, parcel, pure=False)

    def _count_threads(self) -> int:
        """Workers come and go, but asking takes a round trip."""
        if time.monotonic() > self._counted_at + _SECONDS_BETWEEN_COUNTS:
            self._n_threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return self._n_threads

    @contextmanager
    def _reporting_losses(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise TangoraError(
                f"{self._address}: one worker after another died on the same piece of work"
            ) from None
        except ModuleNotFoundError as error:
            raise TangoraError(f"a worker lacks {error.name}; install it there") from None
        except Exception as error:
            # Once Dask has given the scheduler up, each of its calls fails in a way of its own.
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise TangoraError(f"{self._address}: lost the scheduler") from None
            raise


class _Warnings(logging.Handler):
    """Those of the thread that made it."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._thread = threading.get_ident()
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.messages.append(record.getMessage())


class _Parcel:
    """A pickled function, which is opened once on each worker that it reaches."""

    def __init__(self, content: bytes, release: str) -> None:
        self._content, self._release, self._lock = content, release, threading.Lock()
        self._function: Callable[..., object] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return _Parcel, (self._content, self._release)

    def __call__(self, chunk: bytes) -> tuple[list[object], list[str]]:
        """The results, and the warnings that the user must see, as of a recording cut off."""
        function, heard = self._open(), _Warnings()
        logging.getLogger("tangora").addHandler(heard)
        try:
            return [function(*arguments) for arguments in pickle.loads(chunk)], heard.messages
        finally:
            logging.getLogger("tangora").removeHandler(heard)

    def _open(self) -> Callable[..., object]:
        with self._lock:
            if self._function is None:
                # A worker uses its own copy of the code and of the shipped models.
                if (own := _release()) != self._release:
                    raise TangoraError(f"a worker has tangora {own}; install {self._release} on it")
                self._function = pickle.loads(self._content)
            return self._function


def _release() -> str:
    from importlib.metadata import version

    return version("tangora")
