"""Finding the recordings in a file that was made by joining several, as `cat` does.

Decoders stop at the end of the first, so each is given to them as a file of its own.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import BinaryIO

from tangora.audio.mpeg import is_mpeg, mpeg_spans
from tangora.audio.pcm import UNKNOWN_LENGTH
from tangora.audio.spans import Span, read_at, search, size_of

_OGG = rb"OggS\0\x02\0{8}"
# How these begin is too unlikely to occur within sound.
_MARKS = (
    rb"fLaC[\0\x80]\0\0\x22",
    rb"\x1a\x45\xdf\xa3.{1,8}\x42\x86",  # Matroska and WebM
    rb"caff\0\x01\0\0desc",
    rb"RF64\xff{4}WAVE",
    rb"NIST_1A\n +\d",
    rb"\.snd\0\0\0.{5}\0\0\0",
    rb"FLV\x01.\0\0\0\x09\0{4}",
    rb"#!AMR(?:-WB)?\n",
    rb"\x30\x26\xb2\x75\x8e\x66\xcf\x11\xa6\xd9\0\xaa\0\x62\xce\x6c",  # WMA
)
_MOST_PADDING = _LARGEST_PAGE = 1 << 16


@dataclass(frozen=True)
class _Version:
    """A file as it now is. A manifest opens one for each of its rows, and it is searched once."""

    identity: tuple[object, ...]
    file: BinaryIO = field(compare=False)


def spans(file: BinaryIO) -> list[Span]:
    status = os.fstat(file.fileno())
    middle = read_at(file, status.st_size // 2, 1024)  # a clock may tick less often than writes
    identity = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, middle
    return [replace(span, file=file) for span in _spans(_Version(identity, file))]


@lru_cache(16)
def _spans(version: _Version) -> list[Span]:
    file = version.file
    start = _after_tags(file)
    if is_mpeg(file, start):
        return list(mpeg_spans(file, start))
    cuts = [start, *_later_starts(file, start), size_of(file)]
    is_ogg = read_at(file, start, 4) == b"OggS"
    return [
        Span(file, first, end, is_cut_off=is_ogg and _ends_within_page(file, first, end))
        for first, end in pairwise(cuts)
    ]


def _after_tags(file: BinaryIO) -> int:
    start = 0
    while (head := read_at(file, start, 10)).startswith(b"ID3"):
        start += 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:])))
        after = read_at(file, start, _MOST_PADDING)
        start += len(after) - len(after.lstrip(b"\0"))
    return min(start, size_of(file))


def _later_starts(file: BinaryIO, start: int) -> Iterator[int]:
    head = read_at(file, start, 32)
    if head.startswith((b"RIFF", b"FORM")):
        yield from _later_chunks(file, start, head[:4])
    elif head[4:8] == b"ftyp":
        yield from _later_movies(file, start)
    elif re.match(_OGG, head):
        # Streams that play together have their first pages in a row.
        pages = pairwise(search(file, _OGG, start))
        yield from (page for before, page in pages if page != _end_of_page(file, before))
    elif mark := next((mark for mark in _MARKS if re.match(mark, head)), None):
        yield from search(file, mark, start + 1)


def _ends_within_page(file: BinaryIO, start: int, end: int) -> bool:
    first = max(start, end - _LARGEST_PAGE)
    last_page = read_at(file, first, end - first).rfind(b"OggS\0")
    return last_page >= 0 and _end_of_page(file, first + last_page) > end


def _end_of_page(file: BinaryIO, start: int) -> int:
    n_segments = int.from_bytes(read_at(file, start + 26, 1))
    return start + 27 + n_segments + sum(file.read(n_segments))


def _later_chunks(file: BinaryIO, start: int, name: bytes) -> Iterator[int]:
    """WAV, AIFF and AVI are one chunk each. Writers may pad it, or count its own header in."""
    while True:
        size = int.from_bytes(read_at(file, start + 4, 4), "little" if name == b"RIFF" else "big")
        near = re.search(name + b".{4}(WAVE|AIF|AVI )", read_at(file, start + size, 32), re.DOTALL)
        if not (near and 0 < size < UNKNOWN_LENGTH):
            return
        start += size + near.start()
        yield start


def _later_movies(file: BinaryIO, start: int) -> Iterator[int]:
    position, end = start, size_of(file)
    while position < end and len(box := read_at(file, position, 16)) == 16:
        if box[4:8] == b"ftyp" and position > start:
            yield position
        size = int.from_bytes(box[8:] if box[:4] == b"\0\0\0\1" else box[:4])
        if size < 8:
            return
        position += size
