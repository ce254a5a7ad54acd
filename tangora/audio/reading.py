"""Any audio file as blocks of mono samples at the recognizer's rate."""

import io
import logging
import sys
from collections.abc import Callable, Iterator
from typing import BinaryIO

import numpy as np
import soundfile

from tangora.arrays import Floats
from tangora.audio.containers import container_of, decode_container
from tangora.audio.converting import SAMPLE_RATE as SAMPLE_RATE
from tangora.audio.converting import Converter
from tangora.audio.pcm import stream_bytes
from tangora.audio.recordings import Recording
from tangora.audio.soundfiles import is_refused_caf, open_sound
from tangora.errors import CutOffError, TangoraError

BLOCK_SECONDS = 20
LONGEST_HOURS = 24
LONGEST_IN_MEMORY_HOURS = 4

_MOST_GATHERED = 200

_log = logging.getLogger(__name__)

# Each block, of shape (frames, channels), after its rate.
_Blocks = Iterator[tuple[int, Floats]]


def log_warning(message: str) -> None:
    _log.warning("Warning: %s", message)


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
        with file or recording.path.open("rb", buffering=0) as raw:
            for samples in _converted(_decoded(raw, recording, most_hours)):
                n_samples += len(samples)
                _check_length(n_samples / SAMPLE_RATE, most_hours)
                yield samples
    except CutOffError:
        end = recording.start_seconds + n_samples / SAMPLE_RATE
        warn(f"{recording}: cut off or damaged; it was read up to {end:.1f} s")
    except OSError as error:
        raise TangoraError(f"{recording}: {error.strerror}") from None
    except soundfile.LibsndfileError as error:
        cause = f"{error.error_string.rstrip('.')}; WAV, FLAC, MP3, Ogg, m4a and WebM are read"
        raise TangoraError(f"{recording}: not readable as audio: {cause}") from None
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


def _decoded(raw: BinaryIO, recording: Recording, most_hours: int) -> _Blocks:
    if raw.seekable():
        head = raw.read(8)
        raw.seek(0)
        if not head:
            raise CutOffError
        if container := container_of(head) or ("caf" if is_refused_caf(raw) else None):
            yield from _stretch(decode_container(raw, container), recording)
            return
    with open_sound(raw, recording.end_seconds) as file:
        rate, seconds = file.samplerate, file.seconds
        if seconds is None:
            whole = file.decode(0, sys.maxsize, BLOCK_SECONDS)
            yield from _stretch(((rate, block) for block in whole), recording)
        elif not seconds and file.format in ("WAV", "WAVEX", "RF64") and raw.read(1):
            raw.seek(0)  # its recorder may have stopped before it wrote the length
            yield from _stretch(
                ((SAMPLE_RATE, samples[:, None]) for samples in stream_bytes(raw.read)), recording
            )
        else:
            start, end = recording.start_seconds, recording.end_seconds
            if start and start >= seconds:
                raise TangoraError(f"the file ends before {start} s")
            _check_length(min(end or seconds, seconds) - start, most_hours)
            last = sys.maxsize if end is None else round(end * rate)
            for block in file.decode(round(start * rate), last, BLOCK_SECONDS):
                yield rate, block
        if file.is_cut_off:
            raise CutOffError


def _stretch(blocks: _Blocks, recording: Recording) -> _Blocks:
    """The recording's part of a whole file that cannot be sought to the sample."""
    position = first = 0
    for rate, block in blocks:
        first, end = round(recording.start_seconds * rate), recording.end_seconds
        left = len(block) if end is None else round(end * rate) - position
        if left < 0:
            return
        yield rate, block[max(first - position, 0) : left]
        position += len(block)
    if first and first >= position:
        raise TangoraError(f"the file ends before {recording.start_seconds} s")


def _converted(blocks: _Blocks) -> Iterator[Floats]:
    """A codec's blocks are too short to recognise one by one, so they are gathered."""
    converter, cut_off = None, None
    gathered: list[Floats] = []
    try:
        for rate, block in blocks:
            converter = converter or Converter(rate)
            gathered.append(converter.push(block))
            if len(block) >= rate or len(gathered) == _MOST_GATHERED:
                yield np.concatenate(gathered)
                gathered = []
    except CutOffError as error:
        cut_off = error
    if converter:
        yield np.concatenate([*gathered, converter.finish()])
    if cut_off:
        raise cut_off
