"""The dictation's end of the line to `tangora toggle` and `tangora recall`."""

import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Listener
from pathlib import Path

from tangora.desktop.remote import DONE, REFUSED, ask_dictation, card_path
from tangora.errors import TangoraError
from tangora.profile.records import locked
from tangora.storage import write_atomically

_LONGEST_MESSAGE = 200
_BUSY = "another `tangora dictate --type` is running; use that one, or end it first"


@contextmanager
def answering(answer: Callable[[str], str]) -> Iterator[None]:
    """Serve requests on another thread. Only one process of a user's can.

    It listens in a private folder or on a named pipe, never on a port, and ignores a request that
    lacks the key on its card.
    """
    card, key, is_over = Path(card_path()), secrets.token_hex(), threading.Event()

    def reply_to(request: str) -> str:
        try:
            return DONE + answer(request)
        except TangoraError as error:
            return REFUSED + str(error)

    def serve() -> None:
        # However this ends, a caller that is still waiting must be cut off.
        with listener:
            while not is_over.is_set():
                with suppress(OSError, EOFError), listener.accept() as line:
                    shown, _, request = line.recv_bytes(_LONGEST_MESSAGE).partition(b" ")
                    if secrets.compare_digest(shown, key.encode()):
                        line.send_bytes(reply_to(request.decode(errors="replace")).encode())

    with locked(card, card.parents[1], 0, _BUSY), Listener() as listener:
        write_atomically(card, os.fsencode(f"{key} {listener.address}"))
        threading.Thread(target=serve, daemon=True).start()
        try:
            yield
        finally:
            is_over.set()
            with suppress(TangoraError):
                ask_dictation("")  # which wakes the thread
            card.unlink(missing_ok=True)
