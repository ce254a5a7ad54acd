"""What Whisper's encoder is given: a short window of mel power, at the level of the voice.

Whisper expects 30 s, padded with silence, and leans on that padding. Here a few steps spread over
the missing time stand for all of it, each weighing in attention as much as those it replaces. That
costs a twentieth of the real padding, and gives nearly the same output.
"""

from typing import NamedTuple

import numpy as np

from tangora.arrays import Floats, Longs

N_BANDS, WIDTH, N_HEADS, N_LAYERS = 80, 512, 8, 6
FRAMES_PER_STEP = 2
TAPPED_LAYERS = (1, 3, 5)  # counted from 0; the head reads their outputs

# The decoder rests two thirds of its attention on the last positions, and goes deaf without them.
_LAST_EDGES = np.arange(1470, 1501, 3)
_N_SPREAD, _N_SILENT_STEPS = 24, 2  # stand-ins before those; and steps that part them from sound
_LOWEST_BAND = 4  # below 150 Hz, rumble would pass for a voice
_LOUD_FRAMES = 15  # longer than a click
_USUAL_LEVEL, _FLOOR = 30.0, np.float32(10**-6.5)


class Window(NamedTuple):
    """Shapes: (frames, bands), and one position and one log weight for each step of two frames."""

    features: Floats
    positions: Longs
    log_weights: Floats


def level_of(power: Floats) -> float:
    """The power of the loudest stretch of these frames."""
    loudness = np.sort(power[:, _LOWEST_BAND:].sum(axis=1))
    return float(loudness[-_LOUD_FRAMES:][0]) if len(power) else 0.0


def window_of(power: Floats, voice_level: float = 0.0) -> Window:
    """Anything far quieter than `voice_level` stays so, which tells the room from the speaker."""
    n_steps = -(-len(power) // FRAMES_PER_STEP) + _N_SILENT_STEPS
    edges = np.append(np.linspace(n_steps, _LAST_EDGES[0], _N_SPREAD, endpoint=False), _LAST_EDGES)
    stand_ins = ((edges[:-1] + edges[1:]) / 2).astype(np.int64)
    padded = np.zeros(((n_steps + len(stand_ins)) * FRAMES_PER_STEP, N_BANDS), np.float32)
    padded[: len(power)] = power * (_USUAL_LEVEL / max(level_of(power), voice_level, 1e-12))
    return Window(
        (np.log10(np.maximum(padded, _FLOOR)) + 4) / 4,
        np.concatenate([np.arange(n_steps), stand_ins]),
        np.concatenate([np.zeros(n_steps), np.log(np.diff(edges))], dtype=np.float32),
    )
