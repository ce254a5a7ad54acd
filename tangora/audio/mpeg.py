"""Counting an MP3's frames, since a header may be missing, or speak for only some of them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import BinaryIO, NamedTuple

from tangora.audio.spans import Span, read_at, search, size_of

# By whether it is MPEG-1, and by layer.
_KILOBITS = {
    (True, 2): (32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384),
    (True, 3): (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320),
    (False, 2): (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160),
    (False, 3): (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160),
}
_RATES = (44_100, 48_000, 32_000)
_RATE_DIVISORS = {3: 1, 2: 2, 0: 4}
_SYNC = rb"\xff(?=[\xe2-\xfd])"
_FEWEST_FRAMES = 3  # in a row, which a tag's picture does not have by chance
_LARGEST_FRAME = 2881
FEWEST_FRAMES_BYTES = _FEWEST_FRAMES * _LARGEST_FRAME
_ADTS = re.compile(rb"\xff[\xf0\xf1\xf8\xf9]")
END_TAG_SIZE = 128
_TAGS = (b"TAG", b"ID3", b"APE", b"LYR", b"\0")


class _Sound(NamedTuple):
    """What must stay the same from frame to frame."""

    rate: int
    samples_per_frame: int
    is_mono: bool


def is_mpeg(file: BinaryIO, start: int) -> bool:
    return _walk(Span(file, start, size_of(file)), _FEWEST_FRAMES)[0] == _FEWEST_FRAMES


def may_begin_frame(head: bytes) -> bool:
    """Of MP3 or AAC. Some samples of PCM look the same, and only further frames can tell."""
    return bool(_frame(head[:4])[0] or _ADTS.match(head))


def is_adts(data: bytes) -> bool:
    """Whether it begins with like frames of bare AAC."""
    start = 0
    for _ in range(_FEWEST_FRAMES):
        header = data[start : start + 6]
        size = int.from_bytes(header[3:]) >> 5 & 0x1FFF
        if not (_ADTS.match(header) and header[:3] == data[:3] and size > len(header)):
            return False
        start += size
    return True


def mpeg_spans(file: BinaryIO, start: int) -> Iterator[Span]:
    """Each unbroken run of like frames."""
    size = size_of(file)
    following = start
    while (start := following) < size:
        n_stated, stated_size = _stated(read_at(file, start, 64))
        if n_stated and 0 <= size - start - stated_size <= END_TAG_SIZE:
            yield Span(file, start, size)
            return
        n_frames, end = _walk(Span(file, start, size), size)
        following = next((at for at in search(file, _SYNC, end) if is_mpeg(file, at)), size)
        is_broken = end > size or (
            following not in (size, end) and not read_at(file, end, 3).startswith(_TAGS)
        )
        end = min(end, size)
        if n_stated and n_frames <= n_stated + 2:
            is_short = n_frames < n_stated
            # The decoder complains aloud of a size that is not the stated one.
            apparent_size = max(stated_size, end - start + END_TAG_SIZE + 1) if is_short else 0
            yield Span(file, start, end, None, is_broken or is_short, apparent_size)
            continue
        frame_size, sound = _frame(read_at(file, start, 4))
        assert sound
        if n_stated:  # and wrongly, so the decoder must not see it
            start, n_frames = start + frame_size, n_frames - 1
        seconds = n_frames * sound.samples_per_frame / sound.rate
        yield Span(file, start, end, seconds, is_broken, (n_frames + 1) * _LARGEST_FRAME)


def _walk(span: Span, most: int) -> tuple[int, int]:
    """How many like frames the span begins with, and where in the file the last would end."""
    n_frames, end = 0, span.start
    with span.open() as frames:
        size, sound = _, first = _frame(frames.read(4))
        while size and sound == first and n_frames < most:
            n_frames, end = n_frames + 1, end + size
            frames.seek(end - span.start)
            size, sound = _frame(frames.read(4))
    return n_frames, end


@lru_cache(4096)
def _frame(header: bytes) -> tuple[int, _Sound | None]:
    """The size and sound of a frame of layer II or III; a size of 0 if it is not one."""
    if len(header) < 4 or header[:2] < b"\xff\xe0":
        return 0, None
    version, layer = header[1] >> 3 & 3, 4 - (header[1] >> 1 & 3)
    speed, rate, padding = header[2] >> 4, header[2] >> 2 & 3, header[2] >> 1 & 1
    if version == 1 or layer not in (2, 3) or speed in (0, 15) or rate == 3:
        return 0, None
    rate = _RATES[rate] // _RATE_DIVISORS[version]
    n_samples = 1152 if version == 3 or layer == 2 else 576
    size = n_samples * 125 * _KILOBITS[version == 3, layer][speed - 1] // rate + padding
    return size, _Sound(rate, n_samples, header[3] >> 6 == 3)


def _stated(frame: bytes) -> tuple[int, int]:
    """The frames and bytes that a Xing header counts, each 0 if it does not."""
    place = max(frame.find(b"Xing"), frame.find(b"Info"))
    if place < 0:
        return 0, 0
    flags, n_frames, size = (int.from_bytes(frame[place + at :][:4]) for at in (4, 8, 12))
    return (n_frames, size if flags & 2 else 0) if flags & 1 else (0, 0)
