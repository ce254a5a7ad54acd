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


def root_of(source: Path, landmark: str) -> Path:
    """The outermost folder from which the pattern `landmark` matches.

    Copies differ in their outer folders, and may hold the source's siblings too.
    """
    roots = {path.parents[landmark.count("/")] for path in source.rglob(landmark)}
    if not roots:
        raise TangoraError(f"{source.name} holds no {landmark}")
    depth = min(len(root.parts) for root in roots)
    outermost = sorted(root for root in roots if len(root.parts) == depth)
    chosen = [root for root in outermost if root.name == source.name] or outermost
    if len(chosen) > 1:
        names = ", ".join(str(root.relative_to(source)) for root in chosen)
        raise TangoraError(f"{source.name} could be any of {names}; name one as its --source")
    return chosen[0]


def move(path: str, landmark: str, data: Path, source: Path) -> None:
    """Make `data`/`path` of the folder in `source` from which the pattern `landmark` matches."""
    (data / path).parent.mkdir(parents=True, exist_ok=True)
    root_of(source, landmark).rename(data / path)
