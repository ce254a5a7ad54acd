"""Rescoring one recording."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tangora.arrays import Doubles
from tangora.language.interface import LanguageModel
from tangora.language.tokens import Sentences
from tangora.recognition.rescoring.strings import SENTENCE_END, score_strings
from tangora.recognition.stream import Recognition
from tangora.search.decoder import SearchSpace
from tangora.search.expansion import NO_STRING, expand
from tangora.search.lattice import FIRST_NODE, SENTENCE_END_ARC, Lattice, best_path
from tangora.search.pieces import Cutter, joined
from tangora.search.vocabulary import Entry

# A node of the lattice is split for so many paths that differ in so many last words. More is
# slower, and nearer to scoring every path in full.
N_COPIES, N_RECENT = 4, 4
_HISTORY_WORDS = 100
_GREATEST_FALL = 50.0  # nats; a model that rules out every path must leave one standing
_ROUNDING = 1e-5


class SecondPass:
    """It goes a piece at a time, with the words chosen so far for history."""

    def __init__(
        self,
        space: SearchSpace,
        models: Sequence[LanguageModel],
        weights: Sequence[float],
        context: Sentences,
    ) -> None:
        self._space, self._models = space, models
        with np.errstate(divide="ignore"):
            self._log_weights = np.log([max(1 - sum(weights), 0), *weights])[:, None]
        self._cutter = Cutter(space.settings.lattice_beam)
        self._history = [SENTENCE_END]
        for sentence in context[-_HISTORY_WORDS:]:
            self._remember([*(Entry(token, token, ()) for token in sentence), SENTENCE_END])
        self._last: Lattice | None = None

    def push(self, lattice: Lattice, final_frame: float = math.inf) -> list[Lattice]:
        """Like `Cutter.push`, with new scores. The pieces can be `joined`."""
        return [self._rescored(piece) for piece in self._cutter.push(lattice, final_frame)]

    def finish(self, heard: Recognition) -> Recognition:
        """Rescore all that is left of the recording."""
        return replace(heard, lattice=joined(self.push(heard.lattice)))

    def _rescored(self, piece: Lattice) -> Lattice:
        beam, last = self._space.settings.lattice_beam, self._last
        expansion = expand(
            piece,
            beam,
            N_RECENT,
            N_COPIES,
            first_node=int(last.arcs["target"][-1]) if last else FIRST_NODE + 1,
            is_open=self._history[-1] is not SENTENCE_END,
        )
        arcs, is_said = expansion.arcs, expansion.string_of_arc != NO_STRING
        static, mixed = self._scores(expansion.strings)[:, expansion.string_of_arc[is_said]]
        gains = np.zeros(len(arcs))
        gains[is_said] = _gains(arcs["language"][is_said].astype(np.float64), static, mixed)
        arcs["language"] += gains
        if last:
            arcs["forward"] += last.log_prob - arcs["forward"][0]
        self._last, kept = Lattice.reweighed(arcs, gains, beam)
        chosen = best_path(self._last.arcs, arcs["target"][-1]) & is_said[kept]
        self._remember([self._entry(entry) for entry in self._last.arcs["entry"][chosen]])
        return self._last

    def _scores(self, strings: list[tuple[int, int]]) -> Doubles:
        """(2, n_strings) Each one's last entry, under the search's model and under the mixture.

        Where either model lacks a word, the rescorer has no opinion, and repeats the search's.
        """
        steps = [(earlier, self._entry(entry)) for earlier, entry in strings[1:]]
        static = score_strings(self._space.language, self._history, steps, is_searched=True)
        is_known = ~np.isnan(static)
        static[~is_known] = 0
        rows = [static]
        for model in self._models:
            own = score_strings(model, self._history, steps, is_searched=False)
            rows.append(np.where(is_known & ~np.isnan(own), own.clip(max=0), static))
        return np.array([static, np.logaddexp.reduce(rows + self._log_weights)])

    def _entry(self, number: int) -> Entry:
        return SENTENCE_END if number == SENTENCE_END_ARC else self._space.entries[number]

    def _remember(self, entries: list[Entry]) -> None:
        self._history = [*self._history, *entries][-_HISTORY_WORDS:]


def _gains(heard: Doubles, static: Doubles, mixed: Doubles) -> Doubles:
    """What to add to the log probabilities that the search gave, to put `mixed` for `static`.

    What it gave beyond the static model came from the cache, a hint or the user's word list, and
    stays. Where it gave less, the cache took a share, which it now takes from the mixture.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        beyond = np.log1p(-np.exp(np.minimum(static - heard, 0)))
        gains = np.logaddexp(beyond, mixed - np.maximum(static, heard))
    is_unchanged = np.isclose(mixed, static, rtol=0, atol=_ROUNDING)
    return np.where(is_unchanged, 0, gains.clip(-_GREATEST_FALL))
