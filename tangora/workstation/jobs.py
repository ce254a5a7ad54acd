"""Long work that runs in the background, so that a page can be closed or reloaded meanwhile."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from tangora.errors import TangoraError
from tangora.progress import Progress
from tangora.workstation.line import Json
from tangora.workstation.wording import for_page

Item = TypeVar("Item")
Work = Callable[[Progress], Json]


class _CancelledError(Exception):
    pass


class Jobs:
    """The latest job under each key, of which only one runs at a time."""

    def __init__(self) -> None:
        self._latest: dict[object, _Job] = {}
        self._starting = threading.Lock()

    def status(self, key: object) -> Json:
        """Its "state" is "none", "running", "done", "cancelled" or "failed"."""
        return job.status if (job := self._latest.get(key)) else {"state": "none"}

    def is_running(self, key: object) -> bool:
        return bool(self.status(key)["state"] == "running")

    def start(self, key: object, work: Work) -> Json:
        with self._starting:
            if not self.is_running(key):
                self._latest[key] = _Job(work)
        return self.status(key)

    def cancel(self, key: object) -> None:
        """It ends at its next step."""
        if job := self._latest.get(key):
            job.is_cancelled = True

    def forget(self, key: object) -> None:
        self.cancel(key)
        self._latest.pop(key, None)


class _Job:
    def __init__(self, work: Work) -> None:
        self.status: Json = {"state": "running", "step": "Starting", "share": 0}
        self.is_cancelled = False
        # What is stored changes only at the end, so the server need not wait for this to stop.
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Work) -> None:
        status: Json = {"state": "failed", "message": "see the server's terminal"}
        try:
            status = {"state": "done", **work(self._progress)}
        except _CancelledError:
            status = {"state": "cancelled"}
        except (TangoraError, OSError) as error:
            status["message"] = for_page(error)
        finally:
            self.status = status

    def _progress(self, items: Iterable[Item], desc: str, total: int | None, /) -> Iterator[Item]:
        for n_done, item in enumerate(items, 1):
            if self.is_cancelled:
                raise _CancelledError
            self.status = {"state": "running", "step": desc, "share": total and n_done / total}
            yield item
