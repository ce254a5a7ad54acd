"""Frames -> steps, at the speaker's tempo: how often another state has lately taken the lead.

A slow speaker's frames repeat one another, so each is less evidence than a quick speaker's. They
can also be pooled into longer steps, which saves two thirds of the search's work. A path passes at
most one state a step, so quick speech keeps every frame.
"""

import numpy as np

from tangora.acoustic.hmm import PAUSE
from tangora.arrays import Floats, Ints, Longs, Record, Records
from tangora.compiled import vector_kernel
from tangora.search.settings import SearchSettings

_TEMPO = np.dtype([("best_state", np.int64), ("n_frames", np.int64), ("changes", np.float64)])
_CLEAR_LEAD = 4.0  # nats by which a state must take over, or noise would count as haste
# In changes a frame. Dictation has about 0.14, and fluent speech 0.24.
_SLOWEST, _USUAL_TEMPO, _FIRST_TEMPO, _QUICKEST = 0.125, 0.17, 0.2, 0.235
_PRIOR_FRAMES, _MEMORY_FRAMES = 100, 400
_MOST_CHANGES_A_STEP = 0.37
_TOLERANCE = np.float32(1)  # nats


class Stepper:
    """Each frame is scored relative to its best state.

    All paths lose the same by that, and what a word still lacks tells how well it fits.
    """

    def __init__(self, n_states: int, settings: SearchSettings) -> None:
        self._settings = settings.longest_step, float(settings.tempo_exponent)
        self._open_scores, self._open_length = np.zeros(n_states, np.float32), 0
        self._tempo = np.array([(PAUSE, _PRIOR_FRAMES, _FIRST_TEMPO)], _TEMPO)

    def push(self, scores: Floats) -> tuple[Floats, Ints]:
        """The summed scores and the lengths of the steps that these frames complete."""
        sums = np.empty((len(scores) + 1, len(self._open_scores)), np.float32)
        lengths = np.empty(len(sums), np.int32)
        sums[0], lengths[0] = self._open_scores, self._open_length
        n_done = _pool(scores, scores.argmax(axis=1), sums, lengths, self._tempo, *self._settings)
        self._open_scores, self._open_length = sums[n_done], int(lengths[n_done])
        return sums[:n_done], lengths[:n_done]

    def flush(self) -> tuple[Floats, Ints]:
        """The step that was waiting to see whether it goes on, if there is one."""
        lengths, self._open_length = np.array([self._open_length], np.int32), 0
        return self._open_scores[None][lengths > 0], lengths[lengths > 0]


@vector_kernel
def _pool(
    scores: Floats,
    leaders: Longs,
    sums: Floats,
    lengths: Ints,
    tempos: Records,
    longest: int,
    exponent: float,
) -> int:
    """Go on from the open step in row 0, and return the row of the one that is left open.

    A frame joins a step only if one state can take them all, and lose little to each frame's best.
    """
    step, tempo = 0, tempos[0]
    for t, leader in enumerate(leaders):
        peak, weight = scores[t, leader], np.float32((tempo.changes / _USUAL_TEMPO) ** exponent)
        is_slow, joins = (lengths[step] + 1) * tempo.changes <= _MOST_CHANGES_A_STEP, False
        if 0 < lengths[step] < longest and is_slow:
            for state in range(scores.shape[1]):
                joins |= sums[step, state] + weight * (scores[t, state] - peak) >= -_TOLERANCE
        if joins:
            lengths[step] += 1
            for state in range(scores.shape[1]):
                sums[step, state] += weight * (scores[t, state] - peak)
        else:
            step += lengths[step] > 0
            lengths[step] = 1
            for state in range(scores.shape[1]):
                sums[step, state] = weight * (scores[t, state] - peak)
        if scores[t, PAUSE] < peak:
            _follow_tempo(tempo, leader, scores[t, tempo.best_state] < peak - _CLEAR_LEAD)
    return step


@vector_kernel
def _follow_tempo(tempo: Record, leader: int, takes_over: bool) -> None:
    tempo.n_frames = min(tempo.n_frames + 1, _MEMORY_FRAMES)
    tempo.changes += (takes_over - tempo.changes) / tempo.n_frames
    tempo.changes = min(max(tempo.changes, _SLOWEST), _QUICKEST)
    if takes_over:
        tempo.best_state = leader
