"""A whole recording's scores as the beam search weighs them, to be read in any order."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tangora.arrays import Floats
from tangora.search.settings import SearchSettings
from tangora.search.steps import Stepper

# Gives log-likelihoods of shape (frames, states), from one frame up to another.
Scores = Callable[[int, int], Floats]

_BLOCK_FRAMES = 1000


def weighed(scores: Scores, n_frames: int, settings: SearchSettings) -> Scores:
    """Relative to each frame's best state, and times that frame's weight for tempo."""
    stepper = Stepper(scores(0, 0).shape[1], replace(settings, longest_step=1))
    plain, heavy = [], []
    for first in range(0, n_frames, _BLOCK_FRAMES):
        block = scores(first, first + _BLOCK_FRAMES)
        plain.append(block.min(axis=1) - block.max(axis=1))
        heavy.append(stepper.push(block)[0].min(axis=1))
    heavy.append(stepper.flush()[0].min(axis=1))
    weights = np.concatenate(heavy) / np.concatenate([heavy[-1][:0], *plain]).clip(max=-1e-9)

    def between(start: int, end: int) -> Floats:
        block = scores(start, end)
        relative: Floats = (block - block.max(axis=1, keepdims=True)) * weights[start:end, None]
        return relative

    return between
