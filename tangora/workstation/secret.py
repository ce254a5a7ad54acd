"""The token that every client must present, since any account on a machine can reach loopback."""

import html
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from tangora.errors import TangoraError
from tangora.paths import home
from tangora.profile.records import locked
from tangora.storage import read_text, write_atomically

# It has to fit in a URL, a header and a WebSocket's list of protocols.
_TOKEN = re.compile(r"[A-Za-z0-9._~-]{16,256}")
_LOCK_SECONDS = 10


def workstation_token(*, renew: bool = False) -> str:
    """`$TANGORA_TOKEN`, or else the stored token, which is made when it is first needed."""
    if given := os.environ.get("TANGORA_TOKEN"):
        if renew:
            raise TangoraError("TANGORA_TOKEN is set, and takes the place of the stored token")
        return checked_token(given)
    path = home() / "token"
    with locked(path, home(), _LOCK_SECONDS, f"{path}: another command is changing it; try again"):
        # One that others could read, as after a careless restore, is no secret any more.
        if renew or (os.name == "posix" and path.exists() and path.stat().st_mode & 0o066):
            path.unlink(missing_ok=True)
        if not path.exists():
            write_atomically(path, f"{secrets.token_urlsafe()}\n".encode())
        token = read_text(path).strip()
    if not _TOKEN.fullmatch(token):
        raise TangoraError(f"{path}: damaged; make another with: tangora token --new")
    return token


def checked_token(token: str) -> str:
    if not _TOKEN.fullmatch(token):
        raise TangoraError("a token is 16 to 256 letters, digits and any of . _ ~ -")
    return token


@contextmanager
def doorway(page_url: str, port: int) -> Iterator[str]:
    """The address of a private file that leads to the page. Anyone can read a command line."""
    path = home().absolute() / f"open-{port}.html"
    path.unlink(missing_ok=True)  # a new file is its owner's alone
    refresh = f'<meta http-equiv="refresh" content="0; url={html.escape(page_url)}">'
    write_atomically(path, f"<!doctype html>{refresh}<title>Tangora</title>\n".encode())
    try:
        yield path.as_uri()
    finally:
        path.unlink(missing_ok=True)
