"""Any audio file as blocks of mono samples at the recognizer's rate."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import soundfile

from tangora.arrays import Floats
from tangora.audio.containers import container_of, decode_container
from tangora.audio.converting import SAMPLE_RATE as SAMPLE_RATE
from tangora.audio.converting import Converter
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError

BLOCK_SECONDS = 30

_MOST_VALUES = 1 << 23  # of a block, however many channels a header claims
_MOST_GATHERED = 200


class _SequentialFile(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after each read, which costs an MP3 decoder its bit reservoir."""

    def seekable(self) -> bool:
        return False


def stream_samples(recording: Recording) -> Iterator[Floats]:
    """Yield the recording in blocks of 16 kHz mono samples, full scale being 1."""
    try:
        with recording.path.open("rb", buffering=0) as raw:
            if container := _sniff(raw):
                yield from _converted(_stretch(decode_container(raw, container), recording))
            else:
                with _SequentialFile(raw.fileno(), closefd=False) as file:
                    yield from _converted(_blocks(file, recording))
    except OSError as error:
        raise TangoraError(f"{recording}: {error.strerror}") from None
    except soundfile.LibsndfileError as error:
        cause = f"{error.error_string.rstrip('.')}; WAV, FLAC, MP3, Ogg, m4a and WebM are read"
        raise TangoraError(f"{recording}: not readable as audio: {cause}") from None
    except TangoraError as error:
        raise TangoraError(f"{recording}: {error}") from None


def read_samples(recording: Recording) -> Floats:
    """The whole recording, as `stream_samples` gives it."""
    return np.concatenate([np.empty(0, np.float32), *stream_samples(recording)])


def encode_flac(samples: Floats) -> bytes:
    """A FLAC file of 16 kHz samples. They are scaled to full range, so quiet speech keeps all."""
    content = io.BytesIO()
    peak = max(float(np.abs(samples).max(initial=0)), 1e-6)
    soundfile.write(content, samples * (0.9 / peak), SAMPLE_RATE, format="FLAC")
    return content.getvalue()


def _sniff(file: BinaryIO) -> str | None:
    if not file.seekable():
        return None
    container = container_of(file.read(8))
    file.seek(0)
    return container


def _blocks(file: soundfile.SoundFile, recording: Recording) -> Iterator[tuple[int, Floats]]:
    first = round(recording.start_seconds * file.samplerate)
    if first:
        if first >= file.frames:
            raise TangoraError(f"the file ends before {recording.start_seconds} s")
        file.seek(first)
    end = recording.end_seconds
    left = (file.frames if end is None else min(round(end * file.samplerate), file.frames)) - first
    while left > 0:
        size = min(left, BLOCK_SECONDS * file.samplerate, _MOST_VALUES // file.channels)
        block = file.read(size, "float32", always_2d=True)
        if not len(block):
            return
        left -= len(block)
        yield file.samplerate, block


def _stretch(
    blocks: Iterator[tuple[int, Floats]], recording: Recording
) -> Iterator[tuple[int, Floats]]:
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


def _converted(blocks: Iterator[tuple[int, Floats]]) -> Iterator[Floats]:
    """A codec's blocks are too short to recognise one by one, so they are gathered."""
    converter = None
    gathered: list[Floats] = []
    for rate, block in blocks:
        converter = converter or Converter(rate)
        gathered.append(converter.push(block))
        if len(block) >= rate or len(gathered) == _MOST_GATHERED:
            yield np.concatenate(gathered)
            gathered = []
    if converter:
        yield np.concatenate([*gathered, converter.finish()])
