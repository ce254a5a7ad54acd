"""The classic front end: a model of the ear, after Cohen (1989).

Power in 20 critical bands, relative to the running mean of `adaptation`, becomes loudness. Each
band's loudness drives a hair cell, which tires: it fires hardest at the onset of a sound.
"""

from dataclasses import dataclass

import numpy as np

from tangora.arrays import Doubles, Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.compiled import kernel
from tangora.frontend.adaptation import SILENCE
from tangora.frontend.labeler import Neighbours

# Zwicker's, in Hz.
_BAND_EDGES = (
    100, 200, 300, 400, 510, 630, 770, 920, 1080, 1270, 1480,
    1720, 2000, 2320, 2700, 3150, 3700, 4400, 5300, 6400, 7700,
)  # fmt: skip
_FFT_SIZE = 512
# Features are the log of the cube root of power, and loudness is its fourth root.
_LOUDNESS_EXPONENT = np.float32(3 / 4)
# For each frame. A cell settles with a time constant of 45 ms in silence, and 30 ms in loud speech.
_REFILL, _RELEASE = 0.2, 0.025
_MEMORY_FRAMES = 90  # by which a cell has forgotten its past, to single precision


def critical_bands() -> Floats:
    """A filterbank of shape (FFT bins, 20)."""
    band_of_bin = np.digitize(np.fft.rfftfreq(_FFT_SIZE, 1 / SAMPLE_RATE), _BAND_EDGES)
    weights: Floats = (band_of_bin[:, None] == np.arange(1, len(_BAND_EDGES))).astype(np.float32)
    return weights


@dataclass(frozen=True)
class EarModel(Neighbours):
    """A frame's firing rates, beside those of the frames around it."""

    @property
    def steps_before(self) -> int:
        return self.reach + _MEMORY_FRAMES

    def __call__(self, features: Floats) -> Floats:
        return super().__call__(firing_rates(np.exp(_LOUDNESS_EXPONENT * features)))


def firing_rates(loudness: Floats) -> Floats:
    """Schroeder and Hall's reservoir model, for (frames, bands), starting from a long silence."""
    quiet = np.exp(_LOUDNESS_EXPONENT * SILENCE)
    return _fire(loudness, np.full(loudness.shape[1], _REFILL / (_REFILL + _RELEASE * quiet)))


@kernel
def _fire(loudness: Floats, stores: Doubles) -> Floats:
    """A cell fires in proportion to its store of transmitter, which firing uses up."""
    rates = np.empty_like(loudness)
    for t in range(len(loudness)):
        for band in range(len(stores)):
            rates[t, band] = loudness[t, band] * stores[band]
            # Solved for the end of the frame, so that no sound is loud enough to overdraw it.
            stores[band] = (stores[band] + _REFILL) / (1 + _REFILL + _RELEASE * loudness[t, band])
    return rates
