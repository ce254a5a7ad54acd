"""New words from old: the start of one joined to the end of another, in the middle of a phone.

An enrolment has about a thousand words. A network that sees most of a second at once would learn
them by heart, and hear them in place of the words that they resemble.
"""

import numpy as np

from tangora.acoustic.hmm import CONTEXT_SHAPE, N_PHONES, PAUSE
from tangora.arrays import Ints, Longs


class Recombiner:
    """Takes each frame's context and speaker. Only one speaker's phones are joined."""

    def __init__(self, contexts: Ints, speakers: Longs) -> None:
        self._n_frames = len(contexts)
        entered = np.flatnonzero((np.diff(contexts, prepend=PAUSE) != 0) & (contexts > PAUSE))
        _, phones, _, positions = np.unravel_index(contexts[entered], CONTEXT_SHAPE)
        self._joints = entered[positions == 1]
        keys = speakers[self._joints] * N_PHONES + phones[positions == 1]
        _, self._groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        self._alike = np.split(np.argsort(self._groups, kind="stable"), np.cumsum(sizes))

    def frames(self, start: int, n_frames: int, chance: float, rng: np.random.Generator) -> Longs:
        """Frames from `start` on. At each phone, by `chance`, they go on from another like it."""
        runs, n_left = [], n_frames
        joint = int(np.searchsorted(self._joints, start))
        while chance and n_left > 0:
            joint += int(rng.geometric(chance))
            if joint >= len(self._joints):
                break
            runs.append(np.arange(start, self._joints[joint]))
            n_left -= len(runs[-1])
            alike = self._alike[self._groups[joint]]
            joint = alike[rng.integers(len(alike))]
            start = self._joints[joint]
        runs.append((start + np.arange(n_left)) % self._n_frames)
        return np.concatenate(runs)[:n_frames]
