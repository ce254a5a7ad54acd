"""The one rule for a file that the user names: a command replaces only its own earlier output.

A letter of ours looks like anyone's, so we keep a digest of what each command wrote where.
"""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tangora.errors import TangoraError
from tangora.paths import Paths, as_paths, home

_LEDGER = "outputs.sqlite"


def check_replaceable(paths: Paths, maker: str) -> None:
    """Refuse if any of these holds something other than what `maker` last wrote there."""
    for path in as_paths(paths):
        if path.is_file() and path.stat().st_size and not _is_output_of(maker, path):
            raise TangoraError(
                f"{path}: exists, and is not as `{maker}` wrote it; "
                "write elsewhere, or give --force to replace it"
            )


def record_outputs(paths: Paths, maker: str) -> None:
    """Without a ledger, as on a read-only disk, all that is lost is the right to replace them."""
    with suppress(OSError, sqlite3.Error):
        if rows := [(_place(p), _digest(maker, p)) for p in as_paths(paths) if p.is_file()]:
            home().mkdir(0o700, parents=True, exist_ok=True)
            (home() / _LEDGER).touch(0o600)
            with _ledger() as ledger:
                ledger.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", rows)


def _is_output_of(maker: str, path: Path) -> bool:
    with suppress(OSError, sqlite3.Error):
        if (home() / _LEDGER).exists():
            with _ledger() as ledger:
                found = ledger.execute("SELECT digest FROM outputs WHERE place = ?", [_place(path)])
                return bool(found.fetchall() == [(_digest(maker, path),)])
    return False


@contextmanager
def _ledger() -> Iterator[sqlite3.Connection]:
    path = home() / _LEDGER
    try:
        with closing(sqlite3.connect(path)) as ledger, ledger:
            ledger.execute("PRAGMA synchronous = OFF")
            ledger.execute("CREATE TABLE IF NOT EXISTS outputs (place PRIMARY KEY, digest)")
            yield ledger
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            path.unlink()
        raise


def _place(path: Path) -> bytes:
    """Hashed, so that the ledger is no list of the user's letters."""
    return hashlib.sha256(os.fsencode(os.path.normcase(path.resolve()))).digest()


def _digest(maker: str, path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(maker.encode())).digest()
