"""What every search maximises: the score of a string of words, laid over a recording.

    sound     the frames as `tempo` weighs them, and the HMMs' transitions, times the acoustic scale
    language  each word's log probability, with the cache; and that of each sentence's end
    pauses    where two words have too little silence between them, what `pacing` charges

The beam and stack searches take these terms a token at a time. `Objective` adds them up plainly,
for the exact search and for explanations. In it, an array over time has a score for each number of
frames that a path has used, from none to all.
"""

import copy
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tangora.acoustic.hmm import PAUSE
from tangora.arrays import Doubles, Floats, Records
from tangora.language.cache import NO_WORD, Cache
from tangora.language.tokens import UNKNOWN
from tangora.search.lattice import ARC
from tangora.search.pacing import FRAMES_BETWEEN_LESSONS, Pacing, learned_by
from tangora.search.prediction import predict
from tangora.search.space import SearchSpace
from tangora.search.tree import transitions

_IMPOSSIBLE = -1e6  # for one frame; running sums could not be subtracted if they were infinite


class Past(NamedTuple):
    """All that the language model knows of what came before a word."""

    history: int
    before_last: int = NO_WORD
    last: int = NO_WORD


class Objective:
    """`frames` are a recording's weighed scores, or those from its frame `first`.

    The search learns from its own words as it goes, so this is told the arcs that were `heard`.
    `cache` and `follow` are as for `Decoder`.
    """

    def __init__(
        self,
        space: SearchSpace,
        heard: Records | None = None,
        cache: Cache | None = None,
        *,
        follow: bool = False,
    ) -> None:
        self.space, self.fresh = space, Past(space.language.start)
        self._stay, self._leave = transitions(space.hmms, space.settings)
        self._heard = np.empty(0, ARC) if heard is None else heard
        self._first_cache, self._follow = cache or Cache(len(space.entries)), follow
        self._cache_after = lru_cache(maxsize=4)(self._make_cache)
        pacing, self._no_pause = Pacing(space.settings), []
        last_lesson = self._heard["end"].max(initial=0) + 2 * FRAMES_BETWEEN_LESSONS
        for frame in range(0, last_lesson, FRAMES_BETWEEN_LESSONS):
            pacing.observe(learned_by(frame, self._heard, pacing.last_end))
            self._no_pause.append(pacing.no_pause_log_prob)

    def cache(self, frame: int) -> Cache:
        """As it is while this frame is searched."""
        return self._cache_after(len(learned_by(frame, self._heard)) if self._follow else 0)

    def word_id(self, entry: int) -> int:
        ids = self.space.language.ids
        return ids.get(self.space.entries[entry].token, ids[UNKNOWN])

    def word(self, past: Past, entry: int, frame: int) -> tuple[float, Past]:
        """The language term of an entry whose last frame this is, and the past that it leaves."""
        tables = self.space.language.table, self.cache(frame).table
        lift = float(self.space.entries[entry].log_prob)
        log_prob, history = predict(*tables, *past, self.word_id(entry), entry, lift)
        return log_prob + self.space.settings.word_log_prob, Past(history, past.last, entry)

    def sentence_end(self, past: Past) -> float:
        is_empty = past.history == self.fresh.history
        return 0.0 if is_empty else self.space.language.finish(past.history)

    def silence(self, frames: Floats) -> Doubles:
        """The paths that have said nothing."""
        return self._running(frames, PAUSE, 0.0)

    def said(self, entry: int, frames: Floats, ready: Doubles) -> Doubles:
        """From the paths that are ready for a word, those that have just ended this one."""
        hmms, best = self.space.hmms, np.full_like(ready, -np.inf)
        for baseform, weight in hmms.accent.variants(self.space.entries[entry].baseforms).items():
            paths = ready + weight
            for state in hmms.chain(baseform).states.tolist():
                stay, leave = float(self._stay[state]), float(self._leave[state])
                paths = _dwell(paths, self._running(frames, state, stay), 1) + (leave - stay)
            best = np.maximum(best, paths)
        return best

    def paused(self, frames: Floats, ended: Doubles, first: int = 0) -> Doubles:
        """From the paths that have just ended a word, those that are ready for the next."""
        lessons = (first + np.arange(len(ended))) // FRAMES_BETWEEN_LESSONS
        run_on = ended + np.take(self._no_pause, lessons, mode="clip")
        apart = _dwell(ended, self.silence(frames), self.space.settings.pause_frames)
        ready: Doubles = np.maximum(run_on, apart)
        return ready

    def sound(self, entries: Sequence[int], frames: Floats, first: int = 0) -> float:
        """All but the language terms of a string, which has silence of any length at each end."""
        ended = ready = silence = self.silence(frames)
        for entry in entries:
            ended = self.said(entry, frames, ready)
            ready = self.paused(frames, ended, first)
        return float(_dwell(ended, silence, 0)[-1])

    def _running(self, frames: Floats, state: int, stay: float) -> Doubles:
        each = self.space.settings.acoustic_scale * frames[:, state].astype(np.float64) + stay
        return np.append(0.0, np.maximum(each, _IMPOSSIBLE).cumsum())

    def _make_cache(self, n_words: int) -> Cache:
        cache = copy.deepcopy(self._first_cache)
        cache.add(self._heard["entry"][:n_words])
        return cache


def _dwell(entering: Doubles, running: Doubles, least_frames: int) -> Doubles:
    """The best paths out of a state, in which `running` is the sum of the frames' scores so far."""
    best_entry = np.append(
        np.full(least_frames, -np.inf), np.maximum.accumulate(entering - running)
    )
    leaving: Doubles = best_entry[: len(running)] + running
    return leaving
