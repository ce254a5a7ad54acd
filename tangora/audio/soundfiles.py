"""Decoding with libsndfile, which trusts a header's length more than it should."""

import re
from collections.abc import Iterator

import numpy as np
import soundfile

from tangora.arrays import Floats
from tangora.audio.pcm import UNKNOWN_LENGTH
from tangora.audio.spans import Span

_MOST_VALUES = 1 << 23  # of a block, however many channels a header claims
_UNKNOWN_FRAMES = 1 << 62
# libsndfile mends these lengths as it opens a file, and says so only in its log.
_MENDED = re.compile(r"^ *(?:data|SSND|Data Size|riff|Riff size) *: (\d+) \(should be (\d+)", re.M)
_UNENDED_OGG = "lacks an end-of-stream bit"
_SLACK_SECONDS = 0.1


class SoundFile(soundfile.SoundFile):  # type: ignore[misc]
    """Read from front to back. `is_cut_off` is settled once `decode` has reached the end."""

    is_cut_off = False

    def __init__(self, span: Span) -> None:
        self._span = span
        if span.is_whole_file:
            span.file.seek(0)
            super().__init__(span.file.fileno(), closefd=False)
        else:
            super().__init__(span.open())

    def seekable(self) -> bool:
        """soundfile would seek after each read, which costs an MP3 decoder its bit reservoir."""
        return False

    @property
    def length(self) -> int | None:
        """In frames, if it is known."""
        if self._span.seconds is not None:
            return round(self._span.seconds * int(self.samplerate))
        return self.frames if super().seekable() and self.frames < _UNKNOWN_FRAMES else None

    def decode(self, first: int, end: int, block_seconds: int) -> Iterator[Floats]:
        """Blocks of shape (frames, channels), as far as they are there."""
        position, last = self.seek(first) if first else 0, min(end, self.length or self.frames)
        while position < last:
            size = min(last - position, block_seconds * self.samplerate)
            shape = min(size, _MOST_VALUES // self.channels), self.channels
            block = np.full(shape, np.nan, np.float32)
            try:
                block = self.read(out=block)
            except soundfile.LibsndfileError:
                self.is_cut_off = True
                yield block[~np.isnan(block).any(axis=1)]  # soundfile tells no count with an error
                return
            if not len(block):
                break
            position += len(block)
            yield block
        if position < end:
            is_short = (self.length or 0) - position > _SLACK_SECONDS * self.samplerate
            self.is_cut_off = is_short or self._span.is_cut_off or self.was_mended()

    def was_mended(self) -> bool:
        if self.format == "NIST":
            stated = re.search(rb"sample_count -i (\d+)", self._span.open().read(1024))
            return bool(stated and int(stated[1]) > self.frames)
        log = self.extra_info
        lengths = ((int(said), int(found)) for said, found in _MENDED.findall(log))
        is_short = any(found + 8 < said < UNKNOWN_LENGTH for said, found in lengths)
        return is_short or _UNENDED_OGG in log


def open_sound(span: Span) -> SoundFile | None:
    """By content, and not by name; None if libsndfile does not know it."""
    try:
        return SoundFile(span)
    except soundfile.LibsndfileError:
        return None
