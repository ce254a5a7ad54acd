"""The one rule for a file that the user names: a command replaces only its own earlier output.

A letter of ours looks like anyone's, so we keep a digest of what each command wrote where.
"""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal

from tangora.errors import TangoraError
from tangora.paths import Paths, as_paths, home

_LEDGER = "outputs.sqlite"


def check_replaceable(paths: Paths, maker: str) -> None:
    """Refuse if any of these holds something other than what `maker` last wrote there."""
    for path in as_paths(paths):
        if not is_replaceable(path, maker):
            raise TangoraError(
                f"{path}: exists, and is not as `{maker}` wrote it; "
                "write elsewhere, or give --force to replace it"
            )


def is_replaceable(path: Path, maker: str) -> bool:
    if not (path.is_file() and path.stat().st_size):
        return True
    recorded = _recorded("digest", path)
    return recorded is not None and recorded == _digest(maker, path)


def has_other_origin(path: Path, origin: str) -> bool:
    """Whether `path` is known to have been made from something else, edited since or not."""
    return _recorded("origin", path) not in (None, _hashed(origin))


def record_outputs(paths: Paths, maker: str, origin: str = "") -> None:
    """Without a ledger, as on a read-only disk, all that is lost is the right to replace them."""
    with suppress(OSError, sqlite3.Error):
        files = filter(Path.is_file, as_paths(paths))
        if rows := [(_place(file), _digest(maker, file), _hashed(origin)) for file in files]:
            home().mkdir(0o700, parents=True, exist_ok=True)
            (home() / _LEDGER).touch(0o600)
            with _ledger() as ledger:
                ledger.executemany("INSERT OR REPLACE INTO written VALUES (?, ?, ?)", rows)


def _recorded(column: Literal["digest", "origin"], path: Path) -> bytes | None:
    with suppress(OSError, sqlite3.Error):
        if (home() / _LEDGER).exists():
            with _ledger() as ledger:
                query = f"SELECT {column} FROM written WHERE place = ?"
                rows = ledger.execute(query, [_place(path)]).fetchall()
                return rows[0][0] if rows else None
    return None


@contextmanager
def _ledger() -> Iterator[sqlite3.Connection]:
    path = home() / _LEDGER
    try:
        with closing(sqlite3.connect(path)) as ledger, ledger:
            ledger.execute("PRAGMA synchronous = OFF")
            ledger.execute("CREATE TABLE IF NOT EXISTS written (place PRIMARY KEY, digest, origin)")
            yield ledger
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            path.unlink()
        raise


def _place(path: Path) -> bytes:
    """Hashed, so that the ledger is no list of the user's letters."""
    return _hashed(os.path.normcase(path.resolve()))


def _hashed(text: str) -> bytes:
    return hashlib.sha256(os.fsencode(text)).digest()


def _digest(maker: str, path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(maker.encode())).digest()
