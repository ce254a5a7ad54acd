"""Rescoring one recording."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from tangora.arrays import Doubles
from tangora.language.tokens import END, Sentences
from tangora.recognition.rescoring.expansion import NO_STRING, Expansion, expand
from tangora.recognition.rescoring.pieces import Cutter, joined
from tangora.recognition.stream import Recognition
from tangora.search.lattice import FIRST_NODE, SENTENCE_END_ARC, Lattice, best_path
from tangora.search.space import SearchSpace
from tangora.search.vocabulary import Entry

SENTENCE_END = Entry("", END, ())

_HISTORY_WORDS = 100


class Opinion(Protocol):
    @property
    def reach(self) -> int:
        """A node of the lattice is split for so many paths that differ in so many last words.

        More is slower, and nearer to scoring every path in full.
        """

    def gains(self, expansion: Expansion, history: list[Entry]) -> Doubles:
        """What to add to the score of each arc. `history` holds the words chosen before."""


class SecondPass:
    """It goes a piece at a time, with the words chosen so far for history."""

    def __init__(self, space: SearchSpace, opinions: Sequence[Opinion], context: Sentences) -> None:
        self._space, self._opinions = space, opinions
        self._cutter = Cutter(space.settings.lattice_beam)
        self._history = [SENTENCE_END]
        for sentence in context[-_HISTORY_WORDS:]:
            self._remember([*(Entry(token, token, ()) for token in sentence), SENTENCE_END])
        self._last: Lattice | None = None

    def push(self, lattice: Lattice, final_frame: float = math.inf) -> list[Lattice]:
        """Like `Cutter.push`, with new scores. The pieces can be `joined`."""
        return [self.rescored(piece) for piece in self._cutter.push(lattice, final_frame)]

    def finish(self, heard: Recognition) -> Recognition:
        """Rescore all that is left of the recording."""
        return replace(heard, lattice=joined(self.push(heard.lattice)))

    def rescored(self, piece: Lattice, *opinions: Opinion) -> Lattice:
        """The next piece, under the standing opinions and any on this piece alone."""
        beam, last = self._space.settings.lattice_beam, self._last
        asked = (*self._opinions, *opinions)
        reach = max(each.reach for each in asked)
        expansion = expand(
            piece,
            beam,
            reach,
            reach,
            first_node=int(last.arcs["target"][-1]) if last else FIRST_NODE + 1,
            is_open=self._history[-1] is not SENTENCE_END,
        )
        arcs, is_said = expansion.arcs, expansion.string_of_arc != NO_STRING
        gains = np.sum([each.gains(expansion, self._history) for each in asked], axis=0)
        arcs["language"] += gains
        arcs["opinion"] = gains
        if last:
            arcs["forward"] += last.log_prob - arcs["forward"][0]
        self._last, kept = Lattice.reweighed(arcs, gains, beam)
        chosen = best_path(self._last.arcs, arcs["target"][-1]) & is_said[kept]
        self._remember([entry_of(self._space, n) for n in self._last.arcs["entry"][chosen]])
        return self._last

    def _remember(self, entries: list[Entry]) -> None:
        self._history = [*self._history, *entries][-_HISTORY_WORDS:]


def entry_of(space: SearchSpace, number: int) -> Entry:
    return SENTENCE_END if number == SENTENCE_END_ARC else space.entries[number]
