"""Any audio file as blocks of mono samples at the recognizer's rate."""

import io
import math
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
import soundfile

from tangora.arrays import Floats
from tangora.audio.containers import decode_container
from tangora.audio.converting import SAMPLE_RATE as SAMPLE_RATE
from tangora.audio.converting import Converter
from tangora.audio.joins import spans
from tangora.audio.pcm import stream_bytes
from tangora.audio.recordings import Recording
from tangora.audio.soundfiles import open_sound
from tangora.audio.spans import Span, size_of
from tangora.errors import CutOffError, TangoraError
from tangora.folders import log_warning as log_warning

BLOCK_SECONDS = 20
LONGEST_HOURS = 24
LONGEST_IN_MEMORY_HOURS = 4

_MOST_GATHERED = 200
_LARGEST_PIPE_GIGABYTES = 16

# Each block, of shape (frames, channels), after its rate.
_Blocks = Iterator[tuple[int, Floats]]


def stream_samples(
    recording: Recording,
    most_hours: int = LONGEST_HOURS,
    warn: Callable[[str], None] = log_warning,
    file: BinaryIO | None = None,
) -> Iterator[Floats]:
    """Yield the recording in blocks of 16 kHz mono samples, full scale being 1.

    A file that is cut off gives what is there, and `warn` is told. Given an open, unbuffered
    `file`, that is read and closed, and the recording's path only names it in messages.
    """
    n_samples = 0
    try:
        with file or recording.path.open("rb", buffering=0) as given, _seekable(given) as raw:
            blocks = _decoded(raw, recording, most_hours, lambda note: warn(f"{recording}: {note}"))
            for samples in _converted(_of_channel(blocks, recording.channel)):
                n_samples += len(samples)
                _check_length(n_samples / SAMPLE_RATE, most_hours)
                yield samples
    except CutOffError:
        end = recording.start_seconds + n_samples / SAMPLE_RATE
        warn(f"{recording}: cut off or damaged; it was read up to {end:.1f} s")
    except OSError as error:
        raise TangoraError(f"{recording}: {error.strerror}") from None
    except soundfile.LibsndfileError as error:
        raise TangoraError(f"{recording}: not readable as audio: {error.error_string}") from None
    except TangoraError as error:
        raise TangoraError(f"{recording}: {error}") from None


def read_samples(recording: Recording) -> Floats:
    """The whole recording, as `stream_samples` gives it."""
    content = bytearray()  # grows in place, where joining the blocks would hold the sound twice
    for block in stream_samples(recording, LONGEST_IN_MEMORY_HOURS):
        content += block.data
    return np.frombuffer(content, np.float32)


def encode_flac(samples: Floats) -> bytes:
    """A FLAC file of 16 kHz samples. They are scaled to full range, so quiet speech keeps all."""
    content = io.BytesIO()
    peak = max(float(np.abs(samples).max(initial=0)), 1e-6)
    soundfile.write(content, samples * (0.9 / peak), SAMPLE_RATE, format="FLAC")
    return content.getvalue()


def _check_length(seconds: float, most_hours: int) -> None:
    if seconds > most_hours * 3600:
        raise TangoraError(f"longer than {most_hours} hours; cut it, or list parts in a manifest")


@contextmanager
def _seekable(raw: BinaryIO) -> Iterator[BinaryIO]:
    """A pipe is kept in a file with no name, so that it is read just as a file is."""
    if raw.seekable():
        yield raw
        return
    with tempfile.TemporaryFile() as spool:
        while block := raw.read(1 << 20):
            spool.write(block)
            if spool.tell() > _LARGEST_PIPE_GIGABYTES << 30:
                raise TangoraError(f"over {_LARGEST_PIPE_GIGABYTES} GB, the limit for a pipe")
        spool.flush()
        with io.FileIO(spool.fileno(), closefd=False) as unbuffered:
            yield unbuffered


@dataclass
class _Stretch:
    """The wanted part of a file, and how far the decoders have come, all in seconds."""

    start: float
    end: float
    position: float = 0.0

    def frames(self, rate: int) -> tuple[int, int]:
        """Where it starts and ends, counting from the position."""
        first, end = (max(time - self.position, 0) * rate for time in (self.start, self.end))
        return round(first), round(min(end, sys.maxsize))

    def cut(self, blocks: _Blocks) -> _Blocks:
        for rate, block in blocks:
            first, end = self.frames(rate)
            self.position += len(block) / rate
            yield rate, block[first:end]
            if end < len(block):
                return


def _decoded(
    raw: BinaryIO, recording: Recording, most_hours: int, warn: Callable[[str], None]
) -> _Blocks:
    if not size_of(raw):
        raise CutOffError
    end = math.inf if recording.end_seconds is None else recording.end_seconds
    stretch, is_cut_off = _Stretch(recording.start_seconds, end), False
    for span in spans(raw):
        try:
            yield from stretch.cut(_decoded_span(span, stretch, most_hours, warn))
        except CutOffError:
            is_cut_off = True
        if not stretch.frames(SAMPLE_RATE)[1]:
            break
    if is_cut_off:
        raise CutOffError
    if stretch.start and stretch.start >= stretch.position:
        raise TangoraError(f"the file ends before {stretch.start} s")


def _decoded_span(
    span: Span, stretch: _Stretch, most_hours: int, warn: Callable[[str], None]
) -> _Blocks:
    """Where the decoder can seek to the sample, what lies before the stretch is passed over."""
    if (file := open_sound(span)) is None:
        try:
            yield from decode_container(span.open(), warn)
        except TangoraError:
            if stretch.position:  # what was read so far is worth keeping
                raise CutOffError from None
            raise
        if span.is_cut_off:
            raise CutOffError
        return
    with file:
        rate, length = file.samplerate, file.length
        if length == 0 and file.format in ("WAV", "WAVEX", "RF64"):
            # Its recorder may have stopped before it wrote the length.
            blocks = stream_bytes(span.open().read)
            yield from ((SAMPLE_RATE, samples[:, None]) for samples in blocks)
            return
        first, end = stretch.frames(rate)
        first = min(first, length or 0)
        _check_length((min(end, length or 0) - first) / rate, most_hours)
        stretch.position += first / rate
        if first != length:
            yield from ((rate, block) for block in file.decode(first, end, BLOCK_SECONDS))
        if file.is_cut_off or (not length and file.was_mended()):
            raise CutOffError


def _of_channel(blocks: _Blocks, channel: int | None) -> _Blocks:
    for rate, block in blocks:
        if channel is not None and channel >= block.shape[1]:
            raise TangoraError(f"it has no channel {channel}, counting from 0")
        yield rate, block if channel is None else block[:, [channel]]


def _converted(blocks: _Blocks) -> Iterator[Floats]:
    """A codec's blocks are too short to recognise one by one, so they are gathered."""
    converter, layout = None, None
    gathered: list[Floats] = []
    is_cut_off = False
    try:
        for rate, block in blocks:
            if converter is None or layout != (rate, block.shape[1]):
                gathered += [converter.finish()] if converter else []
                converter, layout = Converter(rate), (rate, block.shape[1])
            gathered.append(converter.push(block))
            if len(block) >= rate or len(gathered) >= _MOST_GATHERED:
                yield np.concatenate(gathered)
                gathered = []
    except CutOffError:
        # Kept in a variable, the error would hold this frame and its resampler until exit.
        is_cut_off = True
    if converter:
        yield np.concatenate([*gathered, converter.finish()])
    if is_cut_off:
        raise CutOffError
