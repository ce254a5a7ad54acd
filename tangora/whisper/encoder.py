"""Whisper's encoder on one window."""

from typing import NamedTuple

import numpy as np

from tangora.arrays import Floats
from tangora.whisper.files import ENCODER, checked, whisper_folder
from tangora.whisper.inputs import FRAMES_PER_STEP, window_of
from tangora.whisper.runtime import session


class Memory(NamedTuple):
    """What the decoder attends to: the encoder's last layer, and each row's weight."""

    rows: Floats
    log_weights: Floats


class Encoding(NamedTuple):
    """`bands` has a row for each frame, and `taps` for each step."""

    bands: Floats
    taps: Floats
    memory: Memory

    def memory_of(self, first_frame: int, end_frame: int) -> Memory:
        """Of these frames and the padding alone, so that the decoder hears no other words."""
        steps = np.r_[
            first_frame // FRAMES_PER_STEP : end_frame // FRAMES_PER_STEP,
            len(self.taps) : len(self.memory.rows),
        ]
        return Memory(self.memory.rows[steps], self.memory.log_weights[steps])


def encode(power: Floats, voice_level: float) -> Encoding:
    """Take mel power of shape (frames, bands); see `window_of`."""
    window = window_of(power, voice_level)
    taps, rows = session(checked(whisper_folder()) / ENCODER).run(None, window._asdict())
    n_steps = -(-len(power) // FRAMES_PER_STEP)
    return Encoding(window.features[: len(power)], taps[:n_steps], Memory(rows, window.log_weights))
