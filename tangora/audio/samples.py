"""Sound as a program hands it over: a file, part of one, or samples."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from tangora.arrays import Floats
from tangora.audio.reading import BLOCK_SECONDS, LONGEST_HOURS, SAMPLE_RATE, stream_samples
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError
from tangora.paths import AnyPath

Audio = AnyPath | Recording | Floats


def checked_samples(samples: ArrayLike) -> Floats:
    """Whole numbers are refused, since nothing says what their full scale is."""
    given = np.asarray(samples)
    if given.ndim != 1 or given.dtype.kind != "f" or not np.isfinite(given).all():
        raise TangoraError("samples must be one channel of finite floats, at 16 kHz")
    return given.astype(np.float32, copy=False)


def sample_blocks(audio: Audio, most_hours: int = LONGEST_HOURS) -> Iterator[Floats]:
    """16 kHz mono samples, some seconds at a time."""
    if isinstance(audio, np.ndarray):
        samples, size = checked_samples(audio), BLOCK_SECONDS * SAMPLE_RATE
        return (samples[first : first + size] for first in range(0, len(samples), size))
    recording = audio if isinstance(audio, Recording) else Recording(Path(audio))
    return stream_samples(recording, most_hours)
