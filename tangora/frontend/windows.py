"""Where to cut a stream for an encoder that hears a whole window at once.

Cuts depend only on the frames so far, never on how they came in chunks. The longer a window has
grown, the shorter the pause that ends it.
"""

import numpy as np

from tangora.arrays import Flags

LONGEST_WINDOW_FRAMES = 1400

# The share of the longest window that has passed, and the frames of pause that then end it.
_PATIENCE = (0.2, 0.45, 0.72, 0.86, 1.0), (52, 42, 30, 10, 0)
_MOST_STEP_BACK = 20  # frames; the cut goes late in the pause, since a word fades slowly
_LONGEST_BLIP = 3  # frames of sound that do not end a pause
_LEAST_SPEECH_FRAMES = 8


class WindowCutter:
    def __init__(self, longest_frames: int = LONGEST_WINDOW_FRAMES) -> None:
        shares = np.arange(longest_frames + 1) / longest_frames
        self._needed = np.interp(shares, *_PATIENCE).astype(int).tolist()
        self._frame = self._last_cut = self._pause_length = self._sound_length = self._n_speech = 0

    def push(self, pauses: Flags) -> list[int]:
        """Take whether each new frame is silent, and return the new cuts, which are even frames."""
        cuts = []
        for is_pause in pauses.tolist():
            self._frame += 1
            self._sound_length = 0 if is_pause else self._sound_length + 1
            is_speech = self._sound_length > _LONGEST_BLIP
            self._pause_length = 0 if is_speech else self._pause_length + is_pause
            self._n_speech += is_speech
            length = self._frame - self._last_cut
            is_due = self._n_speech >= _LEAST_SPEECH_FRAMES or length > len(self._needed) // 2
            if is_due and self._pause_length >= self._needed[length]:
                back = min(self._pause_length // 3, _MOST_STEP_BACK)
                self._last_cut, self._n_speech = (self._frame - back) // 2 * 2, 0
                cuts.append(self._last_cut)
        return cuts
