"""Any audio file as blocks of mono samples at the recognizer's rate."""

import io
from collections.abc import Iterator

import numpy as np
import soundfile
import soxr

from tangora.arrays import Floats
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError

SAMPLE_RATE = 16_000
BLOCK_SECONDS = 30


class _SequentialFile(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after each read, which costs an MP3 decoder its bit reservoir."""

    def seekable(self) -> bool:
        return False


def stream_samples(recording: Recording) -> Iterator[Floats]:
    """Yield the recording in blocks of 16 kHz mono samples, full scale being 1."""
    try:
        with recording.path.open("rb") as raw, _SequentialFile(raw.fileno(), closefd=False) as file:
            blocks = _mono(_blocks(file, recording))
            yield from _resampled(blocks, file.samplerate)
    except OSError as error:
        raise TangoraError(f"{recording}: {error.strerror}") from None
    except soundfile.LibsndfileError as error:
        cause = f"{error.error_string.rstrip('.')}; WAV, FLAC, MP3 and Ogg are read"
        raise TangoraError(f"{recording}: not readable as audio: {cause}") from None


def read_samples(recording: Recording) -> Floats:
    """The whole recording, as `stream_samples` gives it."""
    return np.concatenate([np.empty(0, np.float32), *stream_samples(recording)])


def encode_flac(samples: Floats) -> bytes:
    """A FLAC file of 16 kHz samples. They are scaled to full range, so quiet speech keeps all."""
    content = io.BytesIO()
    peak = max(float(np.abs(samples).max(initial=0)), 1e-6)
    soundfile.write(content, samples * (0.9 / peak), SAMPLE_RATE, format="FLAC")
    return content.getvalue()


def _blocks(file: soundfile.SoundFile, recording: Recording) -> Iterator[Floats]:
    first = round(recording.start_seconds * file.samplerate)
    if first:
        if first >= file.frames:
            raise TangoraError(f"{recording}: the file ends before {recording.start_seconds} s")
        file.seek(first)
    end = recording.end_seconds
    left = (file.frames if end is None else min(round(end * file.samplerate), file.frames)) - first
    while left > 0:
        block = file.read(min(left, BLOCK_SECONDS * file.samplerate), "float32", always_2d=True)
        if not len(block):
            return
        if not np.isfinite(block).all():
            raise TangoraError(f"{recording}: damaged audio: some samples are not numbers")
        left -= len(block)
        yield block


def _mono(blocks: Iterator[Floats]) -> Iterator[Floats]:
    """Average the channels, turning over any that would cancel the first."""
    agreement = np.zeros(1, np.float32)
    for block in blocks:
        if block.shape[1] == 1:
            yield block[:, 0]
        else:
            agreement = agreement + block[:, 0] @ block
            yield block @ (np.where(agreement < 0, -1, 1) / block.shape[1]).astype(np.float32)


def _resampled(blocks: Iterator[Floats], rate: int) -> Iterator[Floats]:
    if rate == SAMPLE_RATE:
        yield from blocks
        return
    resampler = soxr.ResampleStream(rate, SAMPLE_RATE, 1)
    yield from map(resampler.resample_chunk, blocks)
    yield resampler.resample_chunk(np.empty(0, np.float32), last=True)
