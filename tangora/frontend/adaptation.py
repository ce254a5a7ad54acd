"""Band power -> features that depend little on the level or the microphone.

Like the ear, the front end adapts as it listens: it subtracts a running mean of the log spectrum
of the speech heard so far. The mean starts from the speaker's own, and no frame waits for a later
one.
"""

import numpy as np

from tangora.arrays import Doubles, Floats
from tangora.compiled import vector_kernel

DECIBEL = float(np.log(10) / 10)  # in natural-log units of power

_SILENT_POWER = np.float32(1e-12)
# A frame is speech when it stands well above the background and not far below the loudest.
_ABOVE_BACKGROUND = 10 * DECIBEL
_BELOW_PEAK = 22 * DECIBEL
_DRIFT_PER_FRAME = 0.02 * DECIBEL
# White noise at -85 dB of full scale, a few steps of a 16-bit sample. Dither is fainter, and would
# pass for a word if the level were brought down to it.
_FAINTEST_SPEECH = (45.5 - 85) * DECIBEL  # the bands of a frame sum to 45.5 dB over its power
# In frames of speech. The level may be anything and is learned within a word, while one word
# says little about the microphone.
_LEVEL_PRIOR, _LEVEL_MEMORY = 5.0, 300.0
_SHAPE_PRIOR, _SHAPE_MEMORY = 300.0, 1500.0
# Detail further below the speech than this is hidden, so digital silence looks like any other.
_FLOOR = np.float32(np.exp(-35 * DECIBEL))
_SPREAD = np.float32(3.0)
SILENCE = np.log(_FLOOR) / _SPREAD  # the feature of a band with nothing in it

_PEAK, _BACKGROUND, _LEVEL, _N_SPEECH = range(4)


class Adaptation:
    """The running mean of one stream, starting at `mean`, a log power for each band."""

    def __init__(self, mean: Floats) -> None:
        self._shape = (mean - mean.mean()).astype(np.float32)
        self._trackers = np.array([-np.inf, np.inf, mean.mean(), 0.0])

    def push(self, power: Floats) -> Floats:
        """Features of shape (frames, bands), of about unit variance."""
        relative = np.log(power + _SILENT_POWER)
        loudness = np.log(power.sum(axis=1) + _SILENT_POWER)
        _subtract_mean(relative, loudness, self._shape, self._trackers)
        features: Floats = np.log(np.exp(relative) + _FLOOR) / _SPREAD
        return features


def speech_mean(power: Floats) -> Floats:
    """What the running mean tends to on this audio: its mean log spectrum while speaking."""
    loudness = np.log(power.sum(axis=1) + _SILENT_POWER)
    speech = power[loudness >= np.percentile(loudness, 99) - _BELOW_PEAK]
    mean: Floats = np.log(speech + _SILENT_POWER).mean(axis=0)
    return mean


@vector_kernel
def _subtract_mean(spectra: Floats, loudness: Floats, shape: Floats, trackers: Doubles) -> None:
    peak, background = trackers[_PEAK], trackers[_BACKGROUND]
    level, n_speech = trackers[_LEVEL], trackers[_N_SPEECH]
    for t in range(len(spectra)):
        spectrum = spectra[t]
        peak = max(loudness[t], peak - _DRIFT_PER_FRAME)
        background = min(loudness[t], background + _DRIFT_PER_FRAME)
        if loudness[t] > max(background + _ABOVE_BACKGROUND, peak - _BELOW_PEAK, _FAINTEST_SPEECH):
            n_speech += 1
            total = np.float32(0)  # numba's `sum` would import scipy.linalg, and slow every start
            for band in range(len(shape)):
                total += spectrum[band]
            own_level = np.float32(total / len(shape))
            level += (own_level - level) / min(n_speech + _LEVEL_PRIOR, _LEVEL_MEMORY)
            rate = np.float32(1 / min(n_speech + _SHAPE_PRIOR, _SHAPE_MEMORY))
            for band in range(len(shape)):
                shape[band] += rate * (spectrum[band] - own_level - shape[band])
        for band in range(len(shape)):
            spectrum[band] -= np.float32(level) + shape[band]
    trackers[_PEAK], trackers[_BACKGROUND] = peak, background
    trackers[_LEVEL], trackers[_N_SPEECH] = level, n_speech
