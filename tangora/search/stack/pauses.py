"""Where a word may end and the next begin, in speech that has a pause after each word."""

import numpy as np

from tangora.arrays import Doubles

# In scaled nats, for the shortest pause. It is generous: the closure of a stop may pass for a
# pause, and the search then decides whether it was one.
_MOST_PAUSE_COST = 3.5
_LONGEST_PART_FRAMES = 100  # a long pause has a cut in each part, so that one is near each end


def find_cuts(pause_scores: Doubles, pause_frames: int) -> list[int]:
    """The first frame, the stillest frame of each possible pause, and the number of frames.

    `pause_scores` says how far silence scores below the best state, at each frame.
    """
    costs = -_smoothed(pause_scores, np.ones(pause_frames))
    stillness = _smoothed(pause_scores, np.hanning(3 * pause_frames))
    edges = np.flatnonzero(np.diff(costs < _MOST_PAUSE_COST, prepend=False, append=False))
    cuts = {0, len(pause_scores)}
    for start, end in edges.reshape(-1, 2).tolist():
        n_parts = 1 + (end - start) // _LONGEST_PART_FRAMES
        for part in np.array_split(np.arange(start, end), n_parts):
            cuts.add(int(part[stillness[part].argmax()]))
    return sorted(cuts)


def _smoothed(scores: Doubles, window: Doubles) -> Doubles:
    """Beyond its ends, a recording is silent."""
    return np.convolve(np.append(scores, 0), window)[len(window) // 2 :][: len(scores)]
