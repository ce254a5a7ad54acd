"""Scoring other words in the place of those that were heard, as the search would have."""

import copy
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tangora.acoustic.graph import Graph, text_graph
from tangora.acoustic.trellis import in_blocks, viterbi
from tangora.arrays import Floats, Records, Symbols
from tangora.errors import AlignmentError
from tangora.explanation.orders import shares_by_order
from tangora.language.cache import NO_WORD, Cache, with_cache
from tangora.language.tokens import UNKNOWN
from tangora.recognition.recognizer import Recognizer
from tangora.recognition.stream import Recognition
from tangora.search.lattice import SENTENCE_END_ARC, best_path
from tangora.search.pacing import Pacing
from tangora.search.weighing import weighed

_FRAMES_UNTIL_TRUSTED = 300  # on average: the search learns from its words in batches
_LONGEST_PHRASE = 6
WIDE_BEAM = 3000.0  # words that were not said must be aligned too


class Past(NamedTuple):
    """All that the language model knows of what came before a word."""

    history: int
    before_last: int = NO_WORD
    last: int = NO_WORD


class Margin(NamedTuple):
    """How much better other words score than those heard, in the search's scaled nats."""

    sound: float
    language: float


class Substituter:
    """A *place* is the number of a word that was heard. `arcs` are those words."""

    def __init__(self, recognizer: Recognizer, result: Recognition, symbols: Symbols) -> None:
        self.space, self.n_frames = result.space, len(symbols)
        self._tables, self._symbols = recognizer.listener.tables, symbols
        self._weighed = weighed(self.scores, len(symbols), self.space.settings)
        self._first_cache, self._follows = recognizer.expecting()[1], recognizer.follows
        self._cache_at = lru_cache(maxsize=2)(self._make_cache)
        self._fresh = Past(self.space.language.start)
        arcs = result.lattice.arcs
        self.arcs = arcs[result.lattice.best_words]
        self.heard: list[int] = self.arcs["entry"].tolist()
        self._pasts, past = [], self._fresh
        for entry in arcs["entry"][best_path(arcs, arcs["target"][-1])].tolist():
            if entry >= 0:
                self._pasts.append(past)
                past = self._step(past, entry, self._first_cache)[1]
            elif entry == SENTENCE_END_ARC:
                past = self._fresh

    def scores(self, start: int, end: int) -> Floats:
        return self._tables.score(self._symbols[start:end])

    @cached_property
    def entries_by_sound(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, entry in enumerate(self.space.entries):
            numbers[entry.spoken].append(number)
        return dict(numbers)

    def frames(self, first: int, end: int) -> tuple[int, int]:
        """Those of some places, with the pauses on each side."""
        return (
            int(self.arcs["end"][first - 1]) if first else 0,
            int(self.arcs["start"][end]) if end < len(self.arcs) else self.n_frames,
        )

    def graph(self, place: int, entries: Sequence[int]) -> Graph:
        """As in the search, a pause costs only its outputs, and its absence what is usual here."""
        pacing, scale = Pacing(self.space.settings), self.space.settings.acoustic_scale
        if len(trusted := self._trusted(place)):
            pacing.observe(trusted)
        text = [self.space.entries[entry].baseforms for entry in entries]
        graph = text_graph(text, self.space.hmms, acoustic_scale=scale)
        before = np.append(graph.words, -1)[graph.sources]  # the start, being -1, is the last
        after = np.repeat(graph.words, np.diff(graph.first_arc))
        graph.log_probs[before < 0] = 0
        graph.log_probs[(before >= 0) & (after > before)] += pacing.no_pause_log_prob / scale
        graph.final_log_probs[(graph.words < 0) & np.isfinite(graph.final_log_probs)] = 0
        return graph

    def sound(self, place: int, entries: Sequence[int], scores: Floats) -> float:
        """log P(A|W) along the best path; impossible if the frames are too few for the words."""
        try:
            return viterbi(self.graph(place, entries), in_blocks(scores), WIDE_BEAM).log_prob
        except AlignmentError:
            return -math.inf if entries else 0.0

    def language(self, place: int, entry: int) -> tuple[float, list[float]]:
        """log P(entry) after the words before a place; and each order's share, then the cache's."""
        past, cache = self._pasts[place], self._cache_at(place)
        log_prob = self._step(past, entry, cache)[0]
        cached = with_cache(cache.table, past.before_last, past.last, entry, -math.inf)
        share = math.exp(cached - log_prob) if cached > -math.inf else 0.0
        orders = shares_by_order(self.space.language, past.history, self._word(entry))
        return log_prob, [*((1 - share) * each for each in orders), share]

    def spell(self, words: Sequence[str]) -> list[list[int]]:
        """For each word or phrase of a text, the entries that are said so; none if unknown."""
        choices, first = [], 0
        while first < len(words):
            ends = range(first + 1, min(first + _LONGEST_PHRASE, len(words)) + 1)
            known = (end for end in ends if " ".join(words[first:end]) in self.entries_by_sound)
            end = max(known, default=first + 1)
            choices.append(self.entries_by_sound.get(" ".join(words[first:end]), []))
            first = end
        return choices

    def margin(self, first: int, end: int, choices: Sequence[Sequence[int]]) -> Margin:
        """For one of each of `choices`, in place of the words from `first` up to `end`.

        The words on each side are aligned again, and those that follow are predicted again.
        """
        low, high = max(first - 1, 0), min(end + 1, len(self.heard))
        scores = self._weighed(*self.frames(low, high))
        reach = end + self.space.language.order - 1
        totals, scale = [], self.space.settings.acoustic_scale
        for middle in (choices, [[entry] for entry in self.heard[first:end]]):
            after = [[entry] for entry in self.heard[end:reach]]
            before = [[entry] for entry in self.heard[low:first]]
            log_prob, entries = self._predict(low, [*before, *middle, *after], reach)
            said = [*entries[: len(before) + len(middle)], *self.heard[end:high]]
            totals.append((scale * self.sound(low, said, scores), log_prob))
        return Margin(*(0.0 if new == old else new - old for new, old in zip(*totals, strict=True)))

    def _predict(
        self, place: int, choices: Sequence[Sequence[int]], reach: int
    ) -> tuple[float, tuple[int, ...]]:
        """The best string of choices, with sentence ends wherever they suit."""
        cache, finish = self._cache_at(place), self.space.language.finish
        paths: dict[Past, tuple[float, tuple[int, ...]]]
        paths = {self._pasts[place] if self._pasts else self._fresh: (0.0, ())}
        for entries in choices:
            longer = []
            for past, (total, string) in paths.items():
                for entry in entries:
                    log_prob, following = self._step(past, entry, cache)
                    log_prob += total + self.space.settings.word_log_prob
                    longer.append((log_prob, (*string, entry), following))
                    ended = log_prob + finish(following.history)
                    longer.append((ended, (*string, entry), self._fresh))
            paths = {past: (total, string) for total, string, past in sorted(longer)}
        return paths[self._fresh] if reach >= len(self.heard) else max(paths.values())

    def _step(self, past: Past, entry: int, cache: Cache) -> tuple[float, Past]:
        static, history = self.space.language.score(past.history, self._word(entry))
        static += self.space.entries[entry].log_prob
        log_prob = with_cache(cache.table, past.before_last, past.last, entry, static)
        return log_prob, Past(history, past.last, entry)

    def _word(self, entry: int) -> int:
        ids = self.space.language.ids
        return ids.get(self.space.entries[entry].token, ids[UNKNOWN])

    def _make_cache(self, place: int) -> Cache:
        cache = copy.deepcopy(self._first_cache)
        if self._follows:
            cache.add(self._trusted(place)["entry"])
        return cache

    def _trusted(self, place: int) -> Records:
        """The words that the search had learned from, by the end of this one."""
        ends = self.arcs["end"]
        now = ends[place] if len(ends) else 0
        return self.arcs[: np.searchsorted(ends, now - _FRAMES_UNTIL_TRUSTED, "right")]
