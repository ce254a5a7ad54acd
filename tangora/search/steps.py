"""Frames -> steps. The search takes a run of frames that say the same thing as one step.

A careful speaker holds most states for several frames, and a pause for dozens. Pooling them saves
most of the search's work, and saves less where the speech is quick and needs every frame. The steps
of a pause double in length, so the word before it still ends promptly.
"""

import numpy as np

from tangora.acoustic.hmm import PAUSE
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
        self._n_paused = 0

    def push(self, scores: Floats) -> tuple[Floats, Ints]:
        """The summed scores and the lengths of the steps that these frames complete."""
        sums = np.empty((len(scores) + 1, len(self._open_scores)), np.float32)
        lengths = np.empty(len(sums), np.int32)
        sums[0], lengths[0] = self._open_scores, self._open_length
        settings = self._settings
        limits = settings.longest_step, settings.longest_pause_step, float(settings.step_tolerance)
        n_done, self._n_paused = _pool(scores, sums, lengths, self._n_paused, *limits)
        self._open_scores, self._open_length = sums[n_done], int(lengths[n_done])
        return sums[:n_done], lengths[:n_done]

    def flush(self) -> tuple[Floats, Ints]:
        """The step that was waiting to see whether it goes on, if there is one."""
        lengths, self._open_length = np.array([self._open_length], np.int32), 0
        return self._open_scores[None][lengths > 0], lengths[lengths > 0]


@vector_kernel
def _pool(
    scores: Floats,
    sums: Floats,
    lengths: Ints,
    n_paused: int,
    longest: int,
    longest_pause: int,
    tolerance: float,
) -> tuple[int, int]:
    """Go on from the open step in row 0. Return the row left open, and the pause's length."""
    step = 0
    for t in range(len(scores)):
        frame, total = scores[t], sums[step]
        peak = joint_peak = np.float32(-1e30)
        for state in range(len(frame)):
            peak = max(peak, frame[state])
            joint_peak = max(joint_peak, frame[state] + total[state])
        n_paused = n_paused + 1 if frame[PAUSE] == peak else 0
        limit = max(longest, min(n_paused // 2, longest_pause))
        if 0 < lengths[step] < limit and joint_peak - peak >= -tolerance:
            lengths[step] += 1
            for state in range(len(frame)):
                total[state] += frame[state] - peak
        else:
            step += lengths[step] > 0
            lengths[step], total = 1, sums[step]
            for state in range(len(frame)):
                total[state] = frame[state] - peak
    return step, n_paused
