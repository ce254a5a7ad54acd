"""The search over one stream: log-likelihoods in, a lattice out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tangora.acoustic.hmm import PhoneHmms
from tangora.arrays import Floats, Records
from tangora.language.cache import NO_WORD, Cache
from tangora.language.ngram import END, NgramModel
from tangora.search import beam
from tangora.search.lattice import (
    ARC,
    FIRST_NODE,
    SENTENCE_END_ARC,
    Lattice,
    best_path,
    path_deficits,
)
from tangora.search.pacing import Pacing
from tangora.search.settings import SearchSettings
from tangora.search.tree import WAITING, PrefixTree, build_tree
from tangora.search.vocabulary import Entry

# Housekeeping is done at fixed frames, so that the result does not depend on the chunks.
_FRAMES_BETWEEN_PRUNINGS = 300
_FRAMES_UNTIL_TRUSTED = 150
_FRAMES_UNTIL_SETTLED = 1500
_FIRST_CAPACITY = 1 << 12


@dataclass(frozen=True)
class SearchSpace:
    """All that decoders share. It never changes, so threads may share it too."""

    entries: Sequence[Entry]
    hmms: PhoneHmms
    language: NgramModel
    settings: SearchSettings

    @cached_property
    def tree(self) -> PrefixTree:
        return build_tree(self.entries, self.hmms, self.language, self.settings)


class Decoder:
    """`cache` holds numbers of entries. With `follow`, recognised words are added to it."""

    def __init__(self, space: SearchSpace, cache: Cache | None = None, *, follow: bool = False):
        settings, self._language, start = space.settings, space.language, space.language.start
        self._cache, self._follow = cache or Cache(len(space.entries)), follow
        self._task = beam.Task(
            space.tree,
            space.language.table,
            self._cache.table,
            start,
            space.language.ids[END],
            float(settings.acoustic_scale),
            float(settings.beam),
            float(settings.word_beam),
            float(settings.lattice_beam),
            settings.most_tokens,
        )
        self._work = _workspace(_FIRST_CAPACITY)
        self._work.tokens[0, 0] = (0, WAITING, start, FIRST_NODE, 0, NO_WORD, NO_WORD)
        self._work.cursor[0] = (
            0,
            1,
            0,
            FIRST_NODE + 1,
            0,
            0,
            settings.beam,
            settings.no_pause_log_prob,
        )
        self._settled: list[Records] = []  # arcs too old to be worth pruning again
        self._pacing = Pacing(settings)

    @property
    def n_frames(self) -> int:
        return int(self._work.cursor["frame"][0])

    def advance(self, scores: Floats) -> None:
        """Take log-likelihoods of shape (frames, states).

        Each frame is scored relative to its best state. All paths lose the same by that, and what
        a word still lacks tells how well it fits.
        """
        scores = scores - scores.max(axis=1, keepdims=True)
        while len(scores):
            block = scores[: _FRAMES_BETWEEN_PRUNINGS - self.n_frames % _FRAMES_BETWEEN_PRUNINGS]
            n_taken = beam.advance(self._task, self._work, block)
            scores = scores[n_taken:]
            if n_taken < len(block):
                self._enlarge()
            elif self.n_frames % _FRAMES_BETWEEN_PRUNINGS == 0:
                self._prune()

    def partial(self) -> Records:
        """The arcs of the whole words on the best path so far."""
        return self._best_words(np.concatenate([*self._settled, self._recent]))

    def finish(self) -> Lattice:
        """End the last sentence. A word that the recording cuts short is left out."""
        tokens = self._tokens
        between_words = tokens["node"] < self._task.tree.first_spoken
        if between_words.any():
            tokens = tokens[between_words]
        last = np.zeros(len(tokens), ARC)
        last["source"], last["target"] = tokens["origin"], self._work.cursor["n_lattice_nodes"]
        last["entry"], last["start"], last["end"] = SENTENCE_END_ARC, self.n_frames, self.n_frames
        last["language"] = [
            0 if history == self._language.start else self._language.finish(history)
            for history in tokens["history"].tolist()
        ]
        last["forward"] = tokens["score"] + np.maximum(last["language"], -1e3)
        last["loss"] = last["forward"].max() - last["forward"]
        arcs = np.concatenate([*self._settled, self._recent, last])
        return Lattice.pruned(arcs, self._task.lattice_beam)

    @property
    def _tokens(self) -> Records:
        return self._work.tokens[self.n_frames % 2, : self._work.cursor["n_tokens"][0]]

    @property
    def _recent(self) -> Records:
        return self._work.arcs[: self._work.cursor["n_arcs"][0]]

    def _best_words(self, arcs: Records) -> Records:
        leader = self._tokens[self._tokens["score"].argmax()]
        words: Records = arcs[best_path(arcs, leader["origin"]) & (arcs["entry"] >= 0)]
        return words

    def _prune(self) -> None:
        """Drop the arcs that no live path can use, and set the old ones aside."""
        goals = self._tokens["origin"].copy()
        deficits = path_deficits(self._recent, goals, self._task.lattice_beam)
        arcs = self._recent[np.isfinite(deficits)]
        self._learn_from(self._best_words(arcs))
        n_old = np.searchsorted(arcs["end"], self.n_frames - _FRAMES_UNTIL_SETTLED)
        if n_old:
            self._settled.append(arcs[:n_old].copy())
        self._work.cursor["n_arcs"] = len(arcs) - n_old
        self._recent[:] = arcs[n_old:]

    def _learn_from(self, words: Records) -> None:
        """Let the words that are new, but no longer likely to change, shape what is expected."""
        is_new = words["start"] >= self._pacing.last_end
        words = words[is_new & (words["end"] <= self.n_frames - _FRAMES_UNTIL_TRUSTED)]
        if len(words):
            self._pacing.observe(words)
            self._work.cursor["no_pause_log_prob"] = self._pacing.no_pause_log_prob
            if self._follow:
                self._cache.add(words["entry"])

    def _enlarge(self) -> None:
        tokens, arcs, cursor = self._tokens, self._recent, self._work.cursor
        self._work = _workspace(2 * self._work.tokens.shape[1])._replace(cursor=cursor)
        self._tokens[:], self._recent[:] = tokens, arcs


def _workspace(n_tokens: int) -> beam.Workspace:
    return beam.Workspace(
        np.zeros(1, beam.CURSOR),
        np.empty((2, n_tokens), beam.TOKEN),
        np.zeros(2 * n_tokens, np.int64),
        np.empty(16 * n_tokens, ARC),
    )
