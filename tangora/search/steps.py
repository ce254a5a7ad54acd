"""Frames -> steps: like frames of slow speech are searched as one.

That saves half of the search's work or more. A path passes at most one state a step, so quick
speech keeps every frame.
"""

import numpy as np

from tangora.arrays import Floats, Ints, Records
from tangora.compiled import vector_kernel
from tangora.search.settings import SearchSettings
from tangora.search.tempo import Tempo

_MOST_CHANGES_A_STEP = 0.37
_TOLERANCE = np.float32(1)  # nats


class Stepper:
    """A step's score is the sum of its frames', as the speaker's tempo weighs them."""

    def __init__(self, n_states: int, settings: SearchSettings) -> None:
        self._longest, self._tempo = settings.longest_step, Tempo(settings)
        self._open_scores, self._open_length = np.zeros(n_states, np.float32), 0

    def push(self, scores: Floats) -> tuple[Floats, Ints]:
        """The summed scores and the lengths of the steps that these frames complete."""
        sums = np.empty((len(scores) + 1, len(self._open_scores)), np.float32)
        lengths = np.empty(len(sums), np.int32)
        sums[0], lengths[0] = self._open_scores, self._open_length
        n_done = _pool(scores, self._tempo.push(scores), sums, lengths, self._longest)
        self._open_scores, self._open_length = sums[n_done], int(lengths[n_done])
        return sums[:n_done], lengths[:n_done]

    def flush(self) -> tuple[Floats, Ints]:
        """The step that was waiting to see whether it goes on, if there is one."""
        lengths, self._open_length = np.array([self._open_length], np.int32), 0
        return self._open_scores[None][lengths > 0], lengths[lengths > 0]


@vector_kernel
def _pool(scores: Floats, weighings: Records, sums: Floats, lengths: Ints, longest: int) -> int:
    """Go on from the open step in row 0, and return the row of the one that is left open.

    A frame joins a step only if one state can take them all, and lose little to each frame's best.
    """
    step = 0
    for t in range(len(scores)):
        peak, weight, tempo = weighings[t].peak, weighings[t].weight, weighings[t].tempo
        is_slow, joins = (lengths[step] + 1) * tempo <= _MOST_CHANGES_A_STEP, False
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
    return step
