"""Writing a set's files, and finding a corpus's own among its folders."""

import lzma
from collections.abc import Iterable
from pathlib import Path

from tangora.errors import TangoraError

_LIGHT_COMPRESSION = 1  # ten times as quick as the default, for files a fifth larger


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_bytes(path, "".join(f"{line}\n" for line in lines).encode())


def write_bytes(path: Path, content: bytes) -> None:
    """Compressed, if the name ends in .xz."""
    path.parent.mkdir(parents=True, exist_ok=True)
    is_packed = path.suffix == ".xz"
    path.write_bytes(lzma.compress(content, preset=_LIGHT_COMPRESSION) if is_packed else content)


def find(folder: Path, pattern: str) -> Path:
    """The first match at any depth, since archives and copies differ in their outer folders."""
    if path := min(folder.rglob(pattern), default=None):
        return path
    raise TangoraError(f"{folder.name} holds no {pattern}")


def move(path: str, landmark: str, data: Path, source: Path) -> None:
    """Make `data`/`path` of the folder in `source` from which the pattern `landmark` matches."""
    (data / path).parent.mkdir(parents=True, exist_ok=True)
    find(source, landmark).parents[landmark.count("/")].rename(data / path)
