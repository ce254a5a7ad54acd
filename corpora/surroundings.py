"""Real rooms and real noises."""

from pathlib import Path

import numpy as np
import scipy.io
import soxr

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.audio.recordings import Recording

RESPONSE_SAMPLES = SAMPLE_RATE * 3 // 4

_BEFORE_PEAK = 16  # samples
# Two clips of ESC-10 are under Sampling+, and Blanket's white and pink noise under share-alike.
_OTHER_LICENCES = ("1-40730-A", "2-96460-A", "white-noise", "pink-noise")


def rooms(data: Path) -> Floats:
    """The Aachen impulse responses, of shape (responses, samples), from the direct sound on."""
    responses = []
    for path in sorted((data / "rooms").glob("*.mat")):
        measured = scipy.io.loadmat(path, simplify_cells=True)
        response = soxr.resample(measured["h_air"], measured["air_info"]["fs"], SAMPLE_RATE)
        first = max(int(np.abs(response).argmax()) - _BEFORE_PEAK, 0)
        responses.append(np.pad(response[first:], (0, RESPONSE_SAMPLES))[:RESPONSE_SAMPLES])
    return np.array([each / np.linalg.norm(each) for each in responses], np.float32)


def noises(data: Path) -> Floats:
    """ESC-10's sounds and Blanket's ambiences, one after another, each at unit power."""
    paths = sorted(p for p in (data / "noises").rglob("*.ogg") if p.stem not in _OTHER_LICENCES)
    clips = (read_samples(Recording(path)) for path in paths)
    return np.concatenate([clip / (clip.std() + 1e-6) for clip in clips])
