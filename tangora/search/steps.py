"""Frames -> steps. The search takes a run of frames that say the same thing as one step.

A careful speaker holds most states for several frames, and a pause for dozens. Pooling them saves
most of the search's work, and saves less where the speech is quick and needs every frame.
"""

import numpy as np

from tangora.arrays import Floats, Ints
from tangora.compiled import vector_kernel
from tangora.search.settings import SearchSettings


class Stepper:
    """Each frame is scored relative to its best state.

    All paths lose the same by that, and what a word still lacks tells how well it fits.
    """

    def __init__(self, n_states: int, settings: SearchSettings) -> None:
        self._settings = settings
        self._open_scores, self._open_length = np.zeros(n_states, np.float32), 0

    def push(self, scores: Floats) -> tuple[Floats, Ints]:
        """The summed scores and the lengths of the steps that these frames complete."""
        sums = np.empty((len(scores) + 1, len(self._open_scores)), np.float32)
        lengths = np.empty(len(sums), np.int32)
        sums[0], lengths[0] = self._open_scores, self._open_length
        longest, tolerance = self._settings.longest_step, float(self._settings.step_tolerance)
        n_done = _pool(scores, sums, lengths, longest, tolerance)
        self._open_scores, self._open_length = sums[n_done], int(lengths[n_done])
        return sums[:n_done], lengths[:n_done]

    def flush(self) -> tuple[Floats, Ints]:
        """The step that was waiting to see whether it goes on, if there is one."""
        lengths, self._open_length = np.array([self._open_length], np.int32), 0
        return self._open_scores[None][lengths > 0], lengths[lengths > 0]


@vector_kernel
def _pool(scores: Floats, sums: Floats, lengths: Ints, longest: int, tolerance: float) -> int:
    """Go on from the open step in row 0, and return the row of the one that is left open."""
    step = 0
    for t in range(len(scores)):
        frame, total = scores[t], sums[step]
        peak = joint_peak = np.float32(-1e30)
        for state in range(len(frame)):
            peak = max(peak, frame[state])
            joint_peak = max(joint_peak, frame[state] + total[state])
        if 0 < lengths[step] < longest and joint_peak - peak >= -tolerance:
            lengths[step] += 1
            for state in range(len(frame)):
                total[state] += frame[state] - peak
        else:
            step += lengths[step] > 0
            lengths[step], total = 1, sums[step]
            for state in range(len(frame)):
                total[state] = frame[state] - peak
    return step
