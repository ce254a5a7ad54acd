"""Scoring other words in the place of those that were heard, as the search would have."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from tangora.arrays import Floats, Symbols
from tangora.explanation.orders import shares_by_order
from tangora.language.cache import with_cache
from tangora.recognition.recognizer import Recognizer
from tangora.recognition.stream import Recognition
from tangora.search.lattice import SENTENCE_END_ARC, best_path
from tangora.search.objective import Objective, Past
from tangora.search.tempo import weighed

_LONGEST_PHRASE = 6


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
        arcs = result.lattice.arcs
        self.arcs = arcs[result.lattice.best_words]
        self.heard: list[int] = self.arcs["entry"].tolist()
        cache = recognizer.expecting()[1]
        self.objective = Objective(self.space, self.arcs, cache, follow=recognizer.follows)
        self._pasts, past = [], self.objective.fresh
        for entry in arcs["entry"][best_path(arcs, arcs["target"][-1])].tolist():
            if entry >= 0:
                self._pasts.append(past)
                past = self.objective.word(past, entry, 0)[1]
            elif entry == SENTENCE_END_ARC:
                past = self.objective.fresh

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

    def language(self, place: int, entry: int) -> tuple[float, list[float]]:
        """log P(entry) after the words before a place; and each order's share, then the cache's."""
        past, frame = self._pasts[place], self._last_frame(place)
        log_prob = self.objective.word(past, entry, frame)[0] - self.space.settings.word_log_prob
        cache = self.objective.cache(frame)
        cached = with_cache(cache.table, past.before_last, past.last, entry, -math.inf)
        share = math.exp(cached - log_prob) if cached > -math.inf else 0.0
        orders = shares_by_order(self.space.language, past.history, self.objective.word_id(entry))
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
        start, stop = self.frames(low, high)
        frames = self._weighed(start, stop)
        reach = end + self.space.language.order - 1
        totals = []
        for middle in (choices, [[entry] for entry in self.heard[first:end]]):
            after = [[entry] for entry in self.heard[end:reach]]
            before = [[entry] for entry in self.heard[low:first]]
            log_prob, entries = self._predict(low, [*before, *middle, *after], reach)
            said = [*entries[: len(before) + len(middle)], *self.heard[end:high]]
            totals.append((self.objective.sound(said, frames, start), log_prob))
        return Margin(*(0.0 if new == old else new - old for new, old in zip(*totals, strict=True)))

    def _predict(
        self, place: int, choices: Sequence[Sequence[int]], reach: int
    ) -> tuple[float, tuple[int, ...]]:
        """The best string of choices, with sentence ends wherever they suit."""
        objective, fresh = self.objective, self.objective.fresh
        paths: dict[Past, tuple[float, tuple[int, ...]]]
        paths = {self._pasts[place] if self._pasts else fresh: (0.0, ())}
        for later, entries in enumerate(choices, place):
            longer, frame = [], self._last_frame(later)
            for past, (total, string) in paths.items():
                for entry in entries:
                    log_prob, following = objective.word(past, entry, frame)
                    ended = log_prob + objective.sentence_end(following)
                    longer.append((total + log_prob, (*string, entry), following))
                    longer.append((total + ended, (*string, entry), fresh))
            paths = {past: (total, string) for total, string, past in sorted(longer)}
        return paths[fresh] if reach >= len(self.heard) else max(paths.values())

    def _last_frame(self, place: int) -> int:
        """Another word in this place is taken to end when the one that was heard did."""
        return int(self.arcs["end"][: place + 1].max(initial=1)) - 1
