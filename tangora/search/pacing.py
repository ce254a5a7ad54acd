"""Whether this speaker pauses between words, and when the search learns that from its own."""

import math

from tangora.arrays import Records
from tangora.search.settings import SearchSettings

# Lessons come at fixed frames, so that the result does not depend on the chunks.
FRAMES_BETWEEN_LESSONS = 300
FRAMES_UNTIL_TRUSTED = 150

_PRIOR_WORDS = 2.0
_MEMORY = 0.85  # for each word
_LEAST_LOG_PROB = -3.0  # any lower, and a speaker who stops pausing is not heard to do so


def learned_by(frame: int, words: Records, since: float = -math.inf) -> Records:
    """Those of the words from frame `since` on that were unlikely to change at the last lesson."""
    until = frame - frame % FRAMES_BETWEEN_LESSONS - FRAMES_UNTIL_TRUSTED
    return words[(words["start"] >= since) & (words["end"] <= until)]


class Pacing:
    """A running estimate of how often two words are run together.

    For someone who always pauses, a word with no pause before it is nearly always half of a longer
    one. For someone who never does, the same penalty would cost every short word.
    """

    def __init__(self, settings: SearchSettings) -> None:
        self._pause_frames = settings.pause_frames
        self._n_words = _PRIOR_WORDS
        self._n_run_on = _PRIOR_WORDS * math.exp(settings.no_pause_log_prob)
        self.last_end = -settings.pause_frames

    @property
    def no_pause_log_prob(self) -> float:
        return math.log(max(self._n_run_on / self._n_words, math.exp(_LEAST_LOG_PROB)))

    def observe(self, words: Records) -> None:
        """Take the arcs of the next recognised words."""
        for start, end in words[["start", "end"]].tolist():
            is_run_on, self.last_end = start - self.last_end < self._pause_frames, end
            self._n_words = _MEMORY * self._n_words + 1
            self._n_run_on = _MEMORY * self._n_run_on + is_run_on
