"""How `tangora toggle` reaches the dictation that is running. See `answering` for the other end.

The dictation leaves a card that only its owner can read: a key, and the address of a Unix socket
or a named pipe. Importing pathlib, json or multiprocessing would each take longer than the request.
"""

import os
import socket
import sys

from tangora.errors import TangoraError

DONE, REFUSED = "+", "-"  # the first character of a reply


def ask_dictation(request: str) -> str:
    """Send a request to `tangora dictate --type`, and return its answer.

    Parameters
    ----------
    request
        "toggle", "on" or "off", answered by "on" or "off"; or "recall" or "retype", followed by
        how many of the last passages, and answered by the text.
    """
    try:
        with open(card_path(), "rb") as card:  # noqa: PTH123
            key, address = os.fsdecode(card.read()).split(" ", 1)
        reply = _exchange(address, f"{key} {request}".encode()).decode()
    except (OSError, EOFError, ValueError):
        reply = ""
    if reply.startswith(DONE):
        return reply[1:]
    raise TangoraError(
        reply[1:] or "no dictation is running; start one with: tangora dictate --type"
    )


def card_path() -> str:
    """In the session's own folder if there is one, which is quicker to find than tangora's."""
    if not (folder := os.environ.get("TANGORA_HOME")):
        if os.access(session := os.environ.get("XDG_RUNTIME_DIR", ""), os.W_OK):
            folder = f"{session}/tangora"
        else:
            from tangora.paths import home

            folder = str(home())
    return f"{folder}/desktop/running"


def _exchange(address: str, message: bytes) -> bytes:
    if sys.platform == "win32":
        from multiprocessing.connection import Client

        with Client(address) as pipe:
            pipe.send_bytes(message)
            return pipe.recv_bytes()
    # As multiprocessing frames a message: its length, in four bytes, comes first.
    with socket.socket(socket.AF_UNIX) as line, line.makefile("rb") as replies:
        line.connect(address)
        line.sendall(len(message).to_bytes(4) + message)
        return replies.read(int.from_bytes(replies.read(4)))
