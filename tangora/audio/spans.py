"""A run of a file's bytes, which a decoder can take for a whole file."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

_SEARCHED_AT_ONCE = 1 << 20
_LONGEST_MATCH = 64


@dataclass(frozen=True)
class Span:
    """One recording in `file`, and what was learned of it on the way to its `end`.

    `apparent_size` is for a decoder that guesses the length from the size, and stops at its guess.
    """

    file: BinaryIO
    start: int
    end: int
    seconds: float | None = None
    is_cut_off: bool = False
    apparent_size: int = 0

    def open(self) -> BinaryIO:
        return io.BufferedReader(_Window(self), 1 << 16)

    @property
    def is_whole_file(self) -> bool:
        return not (self.start or self.apparent_size) and self.end == size_of(self.file)


class _Window(io.RawIOBase):
    def __init__(self, span: Span) -> None:
        self._span, self._position = span, 0
        self._size = span.end - span.start

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = (0, self._position, max(self._size, self._span.apparent_size))[whence]
        self._position = max(origin + offset, 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position > self._size:  # a decoder looks for a tag at the apparent end
            data = bytes(max(min(len(buffer), self._span.apparent_size - self._position), 0))
        else:
            n_bytes = min(len(buffer), self._size - self._position)
            data = read_at(self._span.file, self._span.start + self._position, n_bytes)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


def size_of(file: BinaryIO) -> int:
    return file.seek(0, io.SEEK_END)


def read_at(file: BinaryIO, position: int, n_bytes: int) -> bytes:
    file.seek(position)
    return file.read(n_bytes)


def search(file: BinaryIO, pattern: bytes, start: int) -> Iterator[int]:
    """Each place from `start` on where a short pattern matches."""
    for first in range(start, size_of(file), _SEARCHED_AT_ONCE):
        block = read_at(file, first, _SEARCHED_AT_ONCE + _LONGEST_MATCH)
        places = (match.start() for match in re.finditer(pattern, block, re.DOTALL))
        yield from (first + place for place in places if place < _SEARCHED_AT_ONCE)
