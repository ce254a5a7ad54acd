"""The JSON files of a profile, each of which carries its format version, and their locks."""

import dataclasses
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from tangora.errors import TangoraError
from tangora.storage import read_text, write_atomically

Content = TypeVar("Content")


def read_record(path: Path, version: int, parse: Callable[[dict[str, Any]], Content]) -> Content:
    """Refuse a newer format, and any file on which `parse` stumbles."""
    try:
        record = json.loads(read_text(path))
        if record["version"] > version:
            raise TangoraError(f"{path}: written by a newer release of tangora; upgrade")
        return parse(record)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise TangoraError(f"{path}: damaged") from None


def write_record(path: Path, version: int, **fields: Any) -> None:
    """Dataclasses among the fields are written as objects."""
    content = json.dumps({"version": version, **fields}, ensure_ascii=False, default=_fields)
    write_atomically(path, f"{content}\n".encode())


@contextmanager
def locked(folder: Path, root: Path, wait_seconds: float, busy: str) -> Iterator[None]:
    """Keep other writers out of `folder`. The folders from `root` down to it become private."""
    import filelock  # slow to load, and readers never need it

    path = folder.with_name(f".{folder.name}.lock")
    lock = filelock.FileLock(path, wait_seconds, mode=0o600, thread_local=False)
    try:
        for parent in reversed(folder.parents):
            if parent.is_relative_to(root):
                parent.mkdir(0o700, parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise TangoraError(busy) from None
    except OSError as error:
        raise TangoraError(f"{root}: cannot write here: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def _fields(record: Any) -> dict[str, object]:
    """Unlike `vars` it takes slots, and unlike `asdict` it copies nothing."""
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
