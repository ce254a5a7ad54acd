"""How `tangora toggle` reaches the dictation that is running. This module loads quickly.

The address is a Unix socket in a private folder, or a named pipe on Windows, and never a port.
A caller must also prove that it has read a key from a file that only the owner can read.
"""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener
from os import urandom
from pathlib import Path

from tangora.errors import TangoraError
from tangora.paths import home

_LONGEST_REQUEST = 100
_BROKEN = (OSError, EOFError, AuthenticationError)


def ask_dictation(request: str) -> str:
    """Send a request to `tangora dictate --type`, and return its answer.

    Parameters
    ----------
    request
        "toggle", "on" or "off", answered by "on" or "off"; or "recall" or "retype", followed by
        how many of the last passages, and answered by the text.
    """
    try:
        card = json.loads(_card().read_bytes())
        with Client(card["address"], authkey=bytes.fromhex(card["key"])) as line:
            line.send_bytes(request.encode())
            is_done, answer = json.loads(line.recv_bytes())
    except (*_BROKEN, ValueError):
        raise TangoraError(
            "no dictation is running; start one with: tangora dictate --type"
        ) from None
    if not is_done:
        raise TangoraError(answer)
    return str(answer)


@contextmanager
def answering(answer: Callable[[str], str]) -> Iterator[None]:
    """Serve requests on another thread. Only one process of a user's can."""
    from tangora.profile.records import locked  # callers need neither, and numpy comes with them
    from tangora.storage import write_atomically

    key, is_over = urandom(32), threading.Event()

    def serve() -> None:
        while not is_over.is_set():
            with suppress(*_BROKEN), listener.accept() as line:
                request = line.recv_bytes(_LONGEST_REQUEST).decode(errors="replace")
                try:
                    reply = True, answer(request)
                except TangoraError as error:
                    reply = False, str(error)
                line.send_bytes(json.dumps(reply).encode())

    busy = "another `tangora dictate --type` is running; use that one, or end it first"
    with locked(_card(), home(), 0, busy), Listener(authkey=key) as listener:
        write_atomically(
            _card(), json.dumps({"address": listener.address, "key": key.hex()}).encode()
        )
        threading.Thread(target=serve, daemon=True).start()
        try:
            yield
        finally:
            is_over.set()
            with suppress(TangoraError):
                ask_dictation("")  # which wakes the thread
            _card().unlink(missing_ok=True)


def _card() -> Path:
    return home() / "desktop" / "running.json"
