"""The speaker's tempo: how often another state has lately taken the lead.

A slow speaker's frames repeat one another, so each is less evidence than a quick speaker's.
"""

from collections.abc import Callable

import numpy as np

from tangora.acoustic.hmm import PAUSE
from tangora.arrays import Floats, Longs, Records
from tangora.compiled import lean_kernel
from tangora.search.settings import SearchSettings

# Gives log-likelihoods of shape (frames, states), from one frame up to another.
Scores = Callable[[int, int], Floats]

# A frame counts as `weight * (scores - peak)`. All paths lose the same by the peak, and what a word
# still lacks tells how well it fits.
WEIGHING = np.dtype([("peak", np.float32), ("weight", np.float32), ("tempo", np.float64)])

_RUNNING = np.dtype([("best_state", np.int64), ("n_frames", np.int64), ("tempo", np.float64)])
_CLEAR_LEAD = 4.0  # nats by which a state must take over, or noise would count as haste
# In changes a frame. Dictation has about 0.14, and fluent speech 0.24.
_SLOWEST, _USUAL, _FIRST, _QUICKEST = 0.125, 0.17, 0.2, 0.235
_PRIOR_FRAMES, _MEMORY_FRAMES = 100, 400
_BLOCK_FRAMES = 1000


class Tempo:
    """That of one stream."""

    def __init__(self, settings: SearchSettings) -> None:
        self._exponent = float(settings.tempo_exponent)
        self._running = np.array([(PAUSE, _PRIOR_FRAMES, _FIRST)], _RUNNING)

    def push(self, scores: Floats) -> Records:
        """The WEIGHING of each of the next frames."""
        weighings = np.empty(len(scores), WEIGHING)
        _follow(scores, scores.argmax(axis=1), self._running, self._exponent, weighings)
        return weighings


def weighed(scores: Scores, n_frames: int, settings: SearchSettings) -> Scores:
    """A whole recording's scores as the search counts them, to be read in any order."""
    tempo, firsts = Tempo(settings), range(0, n_frames + 1, _BLOCK_FRAMES)
    weighings = np.concatenate([tempo.push(scores(at, at + _BLOCK_FRAMES)) for at in firsts])

    def between(start: int, end: int) -> Floats:
        each = weighings[start:end, None]
        counted: Floats = each["weight"] * (scores(start, end) - each["peak"])
        return counted

    return between


@lean_kernel
def _follow(
    scores: Floats, leaders: Longs, running: Records, exponent: float, weighings: Records
) -> None:
    now = running[0]
    for t, leader in enumerate(leaders):
        frame, peak = weighings[t], scores[t, leader]
        frame.peak, frame.weight, frame.tempo = peak, (now.tempo / _USUAL) ** exponent, now.tempo
        if scores[t, PAUSE] < peak:
            takes_over = scores[t, now.best_state] < peak - _CLEAR_LEAD
            now.n_frames = min(now.n_frames + 1, _MEMORY_FRAMES)
            now.tempo += (takes_over - now.tempo) / now.n_frames
            now.tempo = min(max(now.tempo, _SLOWEST), _QUICKEST)
            if takes_over:
                now.best_state = leader
