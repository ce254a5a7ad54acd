"""Stack search on forward probabilities (Bahl, Jelinek and Mercer 1983): Tangora's own search.

It grows strings a word at a time. Each possible pause has a stack of the strings that end in it,
and the earliest stack is extended first: the fast match proposes words, the language model shortens
the list, and the detailed match scores what is left. Strings that meet in a pause hear the same
sound from then on, so one match of a word serves them all.
"""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache as remember

import numpy as np

from tangora.acoustic.hmm import PAUSE
from tangora.arrays import Doubles, Ints, Records
from tangora.compiled import kernel
from tangora.language.cache import Cache, CacheTable
from tangora.language.counting.table import NgramTable
from tangora.language.tokens import UNKNOWN
from tangora.search.lattice import PAUSE_ARC, Lattice
from tangora.search.prediction import predict
from tangora.search.space import SearchSpace
from tangora.search.stack.detailed_match import DetailedMatch, Stretch
from tangora.search.stack.fast_match import Candidates, FastMatch
from tangora.search.stack.pauses import find_cuts
from tangora.search.stack.stacks import STRING, Stacks
from tangora.search.tempo import Scores, weighed

_LONGEST_WORD_FRAMES = 400  # from cut to cut
_BLOCK_FRAMES = 1000


@dataclass(frozen=True)
class StackSettings:
    """The weights and the lattice's beam are those of `SearchSettings`.

    Attributes
    ----------
    beam
        Strings this far below the best are dropped, in scaled nats.
    fast_beam
        The fast match drops the words that fall this far behind.
    list_length
        The most words that get a detailed match between two pauses.
    depth
        The most strings in one stack.
    """

    beam: float = 10.0
    fast_beam: float = 10.5
    list_length: int = 100
    depth: int = 20


class StackSearch:
    """It never changes, so threads may share it."""

    def __init__(self, space: SearchSpace, settings: StackSettings | None = None) -> None:
        self.space, self.settings = space, settings or StackSettings()
        self.fast_match = FastMatch(space, self.settings.fast_beam)
        self.detailed_match = DetailedMatch(space)
        ids = space.language.ids
        self._words = np.array([ids.get(e.token, ids[UNKNOWN]) for e in space.entries], np.int32)
        self._lifts = np.array([entry.log_prob for entry in space.entries])

    def __call__(
        self, scores: Scores, n_frames: int, cache: Cache | None = None, *, follow: bool = False
    ) -> Lattice:
        """Search a whole recording. With `follow`, recognised words are added to the cache."""
        weights, cache = self.space.settings, cache or Cache(len(self.space.entries))
        scores = weighed(scores, n_frames, weights)
        blocks = (scores(at, at + _BLOCK_FRAMES) for at in range(0, n_frames, _BLOCK_FRAMES))
        pause_scores = np.concatenate([np.empty(0), *(block[:, PAUSE].copy() for block in blocks)])
        pause_scores *= weights.acoustic_scale
        cuts = find_cuts(pause_scores, weights.pause_frames)

        def stretch(start: int, end: int) -> Stretch:
            """Half of the shortest pause lies on each side of a cut."""
            half = weights.pause_frames // 2
            return Stretch.of(scores(start, end), half * (start > 0), half * (end < n_frames))

        stacks = Stacks(self.space, self.settings.beam, self.settings.depth)
        for number, start in enumerate(cuts[:-1]):
            if not len(stack := stacks.pop(start)):
                continue
            if follow:
                cache.add(stacks.newly_trusted(stack[0]))
            stacks.push(_paused(stack, pause_scores, start, cuts[number + 1]))
            ends = cuts[number + 1 : bisect_right(cuts, start + _LONGEST_WORD_FRAMES)]
            if not ends:
                continue
            phones = self.fast_match.phone_scores(scores(start, ends[-1]))
            lists = self.fast_match(phones, [end - start for end in ends])
            for end, candidates in zip(ends, lists, strict=True):
                if len(entries := self.shortlist(stack, candidates, cache)):
                    sounds = self.detailed_match(entries, stretch(start, end))
                    longer = self._extended(stack, entries, cache)
                    longer["score"] += weights.acoustic_scale * sounds
                    longer["start"], longer["end"] = start, end
                    stacks.push(longer.ravel())
        return self._timed(stacks.finish(n_frames), stretch)

    def shortlist(self, stack: Records, candidates: Candidates, cache: Cache) -> Ints:
        """The candidates that best continue any string of the stack, best first."""
        promise = self._extended(stack, candidates.entries, cache)["score"].max(axis=0)
        order = np.argsort(-(promise + candidates.scores), kind="stable")
        return candidates.entries[order[: self.settings.list_length]]

    def _extended(self, stack: Records, entries: Ints, cache: Cache) -> Records:
        """Shape (strings, entries), with all but the sound scored."""
        table, words, lifts = self.space.language.table, self._words[entries], self._lifts[entries]
        longer = np.zeros((len(stack), len(entries)), STRING)
        _extend(table, cache.table, stack, entries, words, lifts, longer)
        longer["score"] += self.space.settings.word_log_prob
        return longer

    def _timed(self, lattice: Lattice, stretch: Callable[[int, int], Stretch]) -> Lattice:
        """Narrow each word's arc from its two cuts to the word itself."""

        @remember
        def span(entry: int, start: int, end: int) -> tuple[int, int]:
            first, last = self.detailed_match.span(entry, stretch(start, end))
            return start + first, start + last

        for arc in lattice.arcs:
            if arc["entry"] >= 0:
                arc["start"], arc["end"] = span(*arc[["entry", "start", "end"]].item())
        return lattice


def _paused(stack: Records, pause_scores: Doubles, start: int, end: int) -> Records:
    """The same strings, with nothing said up to the next cut."""
    later = stack.copy()
    later["score"] += pause_scores[start:end].sum()
    later["entry"], later["language"], later["start"], later["end"] = PAUSE_ARC, 0, end, end
    return later


@kernel
def _extend(
    ngrams: NgramTable,
    cache: CacheTable,
    stack: Records,
    entries: Ints,
    words: Ints,
    lifts: Doubles,
    longer: Records,
) -> None:
    for row in range(len(stack)):
        old = stack[row]
        for column, entry in enumerate(entries):
            new = longer[row, column]
            past = old.history, old.before_last, old.last
            language, new.history = predict(
                ngrams, cache, *past, words[column], entry, lifts[column]
            )
            new.score, new.language = old.score + language, language
            new.node, new.entry, new.last, new.before_last = old.node, entry, entry, old.last
