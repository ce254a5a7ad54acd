"""Paths as callers give them, and where tangora keeps its own files."""

import os
from collections.abc import Iterable
from pathlib import Path

import platformdirs

from tangora.errors import TangoraError

AnyPath = str | os.PathLike[str]
Paths = AnyPath | Iterable[AnyPath]


def home() -> Path:
    """The folder of all that tangora stores."""
    return Path(os.environ.get("TANGORA_HOME") or platformdirs.user_data_dir("tangora", False))


def as_paths(paths: Paths) -> list[Path]:
    """One path or many, as a list."""
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def version_of(path: Path) -> tuple[int, int] | None:
    """Changes when the file does, and costs no reading. None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def protect_inputs(outputs: Paths, inputs: Paths) -> None:
    """Refuse outputs that would replace an input, by whatever name or link."""
    identities = {_identity(path) for path in as_paths(inputs) if path.is_file()}
    for output in as_paths(outputs):
        if output.is_file() and _identity(output) in identities:
            raise TangoraError(f"{output}: this is an input or its transcript; write elsewhere")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
