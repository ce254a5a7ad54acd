"""An enrolment that runs in the background, so that a page can be closed or reloaded meanwhile."""

import threading
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from tangora.errors import TangoraError
from tangora.personal.script_reading import adapt_voice
from tangora.workstation.wording import for_page

Item = TypeVar("Item")


class _CancelledError(Exception):
    pass


class Training:
    """`status` has a "state": "running", "done", "cancelled" or "failed"; and what else to tell."""

    def __init__(self, name: str) -> None:
        self.status: dict[str, Any] = {"state": "running", "step": "Starting", "share": 0}
        self._is_cancelled = False
        # The profile changes only at the end, so the server need not wait for this to stop.
        threading.Thread(target=self._run, args=[name], daemon=True).start()

    @property
    def is_running(self) -> bool:
        return bool(self.status["state"] == "running")

    def cancel(self) -> None:
        """It ends at its next step, and the voice stays as it was."""
        self._is_cancelled = True

    def _run(self, name: str) -> None:
        status: dict[str, Any] = {"state": "failed", "message": "see the server's terminal"}
        try:
            report = adapt_voice(name, progress=self._progress)
            status = {
                "state": "done",
                "n_words": report.before.n_words,
                "errors_before": report.before.n_errors,
                "errors_after": report.after.n_errors,
                "n_rejected": len(report.rejected),
                "kept_starter": report.kept_starter,
                "n_doubtful": len(report.doubtful),
            }
        except _CancelledError:
            status = {"state": "cancelled"}
        except (TangoraError, OSError) as error:
            status["message"] = for_page(error)
        finally:
            self.status = status

    def _progress(self, items: Iterable[Item], desc: str, total: int | None, /) -> Iterator[Item]:
        for n_done, item in enumerate(items, 1):
            if self._is_cancelled:
                raise _CancelledError
            self.status = {"state": "running", "step": desc, "share": total and n_done / total}
            yield item
