"""What loudness alone tells about a take: when it is over, and whether it is fit to use."""

import numpy as np

from tangora.arrays import Floats
from tangora.audio.converting import SAMPLE_RATE

LONGEST_TAKE_SECONDS = 60

_FRAMES_PER_SECOND = 50
_FRAME = SAMPLE_RATE // _FRAMES_PER_SECOND
# The level of speech is the one that is kept up this long, which a key's click is not.
_LOUD_FRAMES = 15
_LEAST_RISE_DB = 15.0
_QUIETEST_SPEECH_DB = -45.0
_SILENT_DB = -65.0
_CLOSING_PAUSE_SECONDS = 2
_LONGEST_WAIT_SECONDS = 10
_FULL_SCALE = 0.98
_MOST_CLIPPED_SHARE = 0.002


def levels_db(samples: Floats) -> Floats:
    """The level of each 20 ms, in decibels relative to full scale."""
    frames = samples[: len(samples) - len(samples) % _FRAME].reshape(-1, _FRAME)
    levels: Floats = 10 * np.log10(frames.var(axis=1) + 1e-10)
    return levels


def is_too_quiet(samples: Floats) -> bool:
    return _speech_db(levels_db(samples)) < _QUIETEST_SPEECH_DB


def is_clipped(samples: Floats) -> bool:
    return bool((np.abs(samples) >= _FULL_SCALE).sum() > _MOST_CLIPPED_SHARE * len(samples))


class Endpointer:
    """Gathers a take until the speaker has paused for two seconds, or has not begun in ten."""

    def __init__(self) -> None:
        self._blocks = [np.empty(0, np.float32)]
        self._unmeasured = self._levels = np.empty(0, np.float32)

    @property
    def samples(self) -> Floats:
        return np.concatenate(self._blocks)[: LONGEST_TAKE_SECONDS * SAMPLE_RATE]

    @property
    def level_db(self) -> float:
        """The loudest of the last tenth of a second, for a meter."""
        return float(self._levels[-_FRAMES_PER_SECOND // 10 :].max(initial=-100))

    def push(self, samples: Floats) -> bool:
        """Add to the take, and tell whether it is over."""
        self._blocks.append(samples)
        samples = np.concatenate([self._unmeasured, samples])
        self._unmeasured = samples[len(samples) - len(samples) % _FRAME :]
        self._levels = levels = np.concatenate([self._levels, levels_db(samples)])
        seconds = len(levels) / _FRAMES_PER_SECOND
        if seconds < _CLOSING_PAUSE_SECONDS:
            return False
        speech, background = _speech_db(levels), float(np.percentile(levels, 20))
        if speech < max(background + _LEAST_RISE_DB, _SILENT_DB):
            return seconds >= _LONGEST_WAIT_SECONDS
        lately = levels[-_CLOSING_PAUSE_SECONDS * _FRAMES_PER_SECOND :]
        threshold = max((speech + background) / 2, speech - 25)
        return seconds >= LONGEST_TAKE_SECONDS or not (lately > threshold).any()


def _speech_db(levels: Floats) -> float:
    return float(np.sort(levels)[-_LOUD_FRAMES]) if len(levels) >= _LOUD_FRAMES else -100.0
