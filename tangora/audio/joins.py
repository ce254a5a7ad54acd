"""Finding the recordings in a file that was made by joining several, as `cat` does.

Decoders stop at the end of the first, so each is given to them as a file of its own.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice, pairwise
from typing import BinaryIO

from tangora.audio.ends import flac_ends, stated_end
from tangora.audio.mpeg import END_TAG_SIZE, FEWEST_FRAMES_BYTES, is_adts, is_mpeg, mpeg_spans
from tangora.audio.pcm import UNKNOWN_LENGTH, has_sound_header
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
    file, found = version.file, []
    alike = _alike(file, _after_tags(file, 0))
    while span := next(alike, None):
        end = _own_end(span)
        start = _after_tags(file, end)
        if _format_at(file, start) not in (None, _format_at(file, span.start)):
            span, alike = replace(span, end=end, is_cut_off=False), _alike(file, start)
        found.append(span)
    return found


def _alike(file: BinaryIO, start: int) -> Iterator[Span]:
    """The recordings from `start` on, if all are of the first one's format."""
    if is_mpeg(file, start):
        return mpeg_spans(file, start)
    cuts = [start, *_later_starts(file, start), size_of(file)]
    is_ogg = read_at(file, start, 4) == b"OggS"
    return (
        Span(file, first, end, is_cut_off=is_ogg and _ends_within_page(file, first, end))
        for first, end in pairwise(cuts)
    )


def _format_at(file: BinaryIO, start: int) -> bytes | None:
    """Something that tells one format from another, if a recording begins here."""
    head = read_at(file, start, FEWEST_FRAMES_BYTES)
    if has_sound_header(head[:12]):
        return b"ftyp" if head[4:8] == b"ftyp" else head[:4]
    return b"mpeg" if is_mpeg(file, start) else b"adts" if is_adts(head) else None


def _own_end(span: Span) -> int:
    """Where its chunks, pages, boxes or frames end. Other formats are taken to fill their span."""
    file, end = span.file, span.start
    head = read_at(file, end, 8)
    if head.startswith((b"RIFF", b"FORM")):
        size = _chunk_size(file, end)
        end += 8 + size + size % 2
    elif head.startswith(b"OggS"):
        while end < span.end and read_at(file, end, 4) == b"OggS":
            end = _end_of_page(file, end)
    elif head[4:] == b"ftyp":
        end = _first_join(span, islice(_boxes(file, end), 1, None))
    elif head.startswith(b"fLaC"):
        end = _first_join(span, flac_ends(span))
    else:
        end = stated_end(span) or span.end
    return min(end, span.end)


def _first_join(span: Span, places: Iterator[int]) -> int:
    joins = (at for at in places if _format_at(span.file, _after_tags(span.file, at)))
    return next(joins, span.end)


def _after_tags(file: BinaryIO, start: int) -> int:
    if read_at(file, start, 3) == b"TAG":
        start += END_TAG_SIZE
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
        boxes = islice(_boxes(file, start), 1, None)
        yield from (at for at in boxes if read_at(file, at + 4, 4) == b"ftyp")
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
        size = _chunk_size(file, start)
        near = re.search(name + b".{4}(WAVE|AIF|AVI )", read_at(file, start + size, 32), re.DOTALL)
        if not (near and 0 < size < UNKNOWN_LENGTH):
            return
        start += size + near.start()
        yield start


def _chunk_size(file: BinaryIO, start: int) -> int:
    head = read_at(file, start, 8)
    return int.from_bytes(head[4:], "little" if head.startswith(b"RIFF") else "big")


def _boxes(file: BinaryIO, position: int) -> Iterator[int]:
    """Where each outermost box of an MP4 begins."""
    end = size_of(file)
    while position < end and len(box := read_at(file, position, 16)) == 16:
        yield position
        size = int.from_bytes(box[8:] if box[:4] == b"\0\0\0\1" else box[:4])
        if size < 8:
            return
        position += size
