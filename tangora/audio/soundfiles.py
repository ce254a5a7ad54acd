"""Decoding with libsndfile, which trusts a header's length more than it should."""

import os
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

import numpy as np
import soundfile

from tangora.arrays import Floats
from tangora.audio.pcm import UNKNOWN_LENGTH

_MOST_VALUES = 1 << 23  # of a block, however many channels a header claims
_UNKNOWN_FRAMES = 1 << 62
# libsndfile mends these lengths as it opens a file, and says so only in its log.
_MENDED = re.compile(r"^ *(?:data|SSND|Data Size|riff|Riff size) *: (\d+) \(should be (\d+)", re.M)
_UNENDED_OGG = "lacks an end-of-stream bit"
_SLACK_SECONDS = 0.1


class SoundFile(soundfile.SoundFile):  # type: ignore[misc]
    """Read from front to back. `is_cut_off` is settled once `decode` has reached the end."""

    is_cut_off = False

    def seekable(self) -> bool:
        """soundfile would seek after each read, which costs an MP3 decoder its bit reservoir."""
        return False

    @property
    def seconds(self) -> float | None:
        """The length, if the file tells it."""
        is_known = super().seekable() and self.frames < _UNKNOWN_FRAMES
        return self.frames / self.samplerate if is_known else None

    def decode(self, first: int, end: int, block_seconds: int) -> Iterator[Floats]:
        """Blocks of shape (frames, channels), as far as they are there."""
        position = self.seek(first) if first else 0
        while position < min(end, self.frames):
            size = min(end - position, self.frames - position, block_seconds * self.samplerate)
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
            n_missing = (self.seconds or 0) * self.samplerate - position
            self.is_cut_off = n_missing > _SLACK_SECONDS * self.samplerate or self._was_mended()

    def _was_mended(self) -> bool:
        log = self.extra_info
        lengths = ((int(said), int(found)) for said, found in _MENDED.findall(log))
        is_short = any(found + 8 < said < UNKNOWN_LENGTH for said, found in lengths)
        return is_short or _UNENDED_OGG in log


@contextmanager
def open_sound(raw: BinaryIO, end_seconds: float | None) -> Iterator[SoundFile]:
    """By content, and not by name, so that it can be read up to `end_seconds` or to its end."""
    first_frame = _mp3_without_length(raw) if raw.seekable() else None
    with SoundFile(raw.fileno(), closefd=False) as file:
        if first_frame is None or (end_seconds and end_seconds < (file.seconds or 0)):
            yield file
            return
    # libsndfile has guessed the length from the first bit rate, and would stop there.
    raw.seek(first_frame)
    with _piped(raw) as pipe, SoundFile(pipe, closefd=False) as file:
        yield file


def is_refused_caf(raw: BinaryIO) -> bool:
    """libsndfile reads no CAF that is cut off, that states no length or that holds AAC."""
    is_caf = raw.read(4) == b"caff"
    raw.seek(0)
    try:
        if is_caf:
            SoundFile(raw.fileno(), closefd=False).close()
    except soundfile.LibsndfileError:
        return True
    finally:
        raw.seek(0)
    return False


def _mp3_without_length(raw: BinaryIO) -> int | None:
    """Where the first frame is, if this is an MP3 and that frame does not count the others."""
    head, start = raw.read(10), 0
    if head.startswith(b"ID3"):
        start = 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:])))
    raw.seek(start)
    frame = raw.read(64)
    raw.seek(0)
    is_mp3 = frame[:1] == b"\xff" and frame[1:2] >= b"\xe0"
    return start if is_mp3 and b"Xing" not in frame and b"Info" not in frame else None


@contextmanager
def _piped(raw: BinaryIO) -> Iterator[int]:
    """The rest of a file as a pipe, which has no size to guess from."""
    outlet, inlet = os.pipe()

    def feed() -> None:
        with suppress(OSError), os.fdopen(inlet, "wb") as pipe:  # the reader may stop early
            shutil.copyfileobj(raw, pipe)

    feeder = threading.Thread(target=feed, daemon=True)
    feeder.start()
    try:
        yield outlet
    finally:
        os.close(outlet)
        feeder.join()
