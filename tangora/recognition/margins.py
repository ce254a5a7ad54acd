"""How much of each word's time is silence.

A word's first and last states reach into the pauses beside it, by anything up to a third of a
second. That is too uncertain for telling a long pause from a short one, so the sound is asked.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tangora.arrays import Floats
from tangora.frontend.spectrum import FRAMES_PER_SECOND, HOP
from tangora.transcript import Word

_FRAMES_KEPT = 600 * FRAMES_PER_SECOND
# The background is the level that a tenth of the last three seconds lie below.
_BACKGROUND_FRAMES, _BACKGROUND_SHARE = 300, 0.1
_TIMES_THE_BACKGROUND, _SHARE_OF_THE_PEAK = 2.0, 1e-4


class Margins:
    """Follows one recording, in chunks of any size."""

    def __init__(self) -> None:
        self._rest = self._powers = np.empty(0, np.float32)
        self._first_frame = 0

    def push(self, samples: Floats) -> None:
        samples = np.concatenate([self._rest, samples], dtype=np.float32)
        whole, self._rest = np.split(samples, [len(samples) - len(samples) % HOP])
        slopes = np.diff(whole.reshape(-1, HOP))  # in which a faint "f" outweighs a hum
        n_old = max(len(self._powers) - _FRAMES_KEPT, 0)
        self._powers = np.concatenate([self._powers[n_old:], np.einsum("ij,ij->i", slopes, slopes)])
        self._first_frame += n_old

    def measured(self, words: Iterable[Word]) -> list[Word]:
        return list(map(self._measured, words))

    def _measured(self, word: Word) -> Word:
        first = round(word.start_seconds * FRAMES_PER_SECOND) - self._first_frame
        end = round(word.end_seconds * FRAMES_PER_SECOND) - self._first_frame
        own = self._powers[first:end]
        if first < 0 or not len(own):
            return word
        lately = np.sort(self._powers[max(end - _BACKGROUND_FRAMES, 0) : end])
        background = lately[int(_BACKGROUND_SHARE * len(lately))]
        is_sound = own > max(_TIMES_THE_BACKGROUND * background, _SHARE_OF_THE_PEAK * own.max())
        before, after = int(is_sound.argmax()), int(is_sound[::-1].argmax())
        return replace(word, margins=(before / FRAMES_PER_SECOND, after / FRAMES_PER_SECOND))
