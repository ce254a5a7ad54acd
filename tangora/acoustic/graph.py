"""The HMM of a known text: its words in order, in any of their pronunciations, and pauses."""

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tangora.acoustic.hmm import PAUSE, STATES_PER_PHONE, UNKNOWN, Chain, PhoneHmms
from tangora.arrays import Doubles, Ints
from tangora.lexicon.phones import Baseform

# For each word of a text, its baseforms. A word with none matches any sound.
Pronunciations = Sequence[Sequence[Baseform]]

START = -1  # the source of the arcs by which a path may begin
NO_WORD = -1

_HALF = math.log(0.5)
_UNKNOWN_STAY = 0.9
_MOST_SKIPPED = 24  # words in a row: a line of a script


class Graph(NamedTuple):
    """Nodes emit one frame each time they are entered. No arc leads to an earlier node.

    The arcs into node j, its own loop included, are `first_arc[j]` up to `first_arc[j + 1]`.
    """

    contexts: Ints
    states: Ints
    words: Ints  # each node's place in the text, or NO_WORD
    first_arc: Ints
    sources: Ints
    log_probs: Doubles
    final_log_probs: Doubles
    unknown_shortfall: float


@dataclass(frozen=True)
class Slips:
    """How far a reading may depart from its text.

    Attributes
    ----------
    skip, stray
        The log probabilities of leaving out a word, and of saying something else between two.
    unknown_shortfall
        An unknown sound scores this far below each frame's best state, so a word that is said wins.
    """

    skip: float = -math.inf
    stray: float = -math.inf
    unknown_shortfall: float = 5.0


FAULTLESS = Slips()

_Exits = list[tuple[int, float]]  # nodes that a path may come from, and the cost of doing so


def text_graph(
    text: Pronunciations, hmms: PhoneHmms, slips: Slips = FAULTLESS, *, acoustic_scale: float = 1.0
) -> Graph:
    """Variants keep their full weights once a path's score is multiplied by `acoustic_scale`."""
    builder = _Builder(hmms)
    pause = Chain(*np.full((2, STATES_PER_PHONE), PAUSE, np.int32))
    unknown = Chain(*np.full((2, 2 * STATES_PER_PHONE), UNKNOWN, np.int32))

    def between_words(exits: _Exits) -> _Exits:
        exits = _weighted(exits, _HALF) + builder.chain(pause, NO_WORD, _weighted(exits, _HALF))
        if slips.stray == -math.inf:
            return exits
        stray = builder.chain(unknown, NO_WORD, _weighted(exits, slips.stray))
        return exits + stray + builder.chain(pause, NO_WORD, stray)

    exits = between_words([(START, 0.0)])
    for place, baseforms in enumerate(text):
        variants = hmms.accent.variants(baseforms)
        chains = [(hmms.chain(form), weight) for form, weight in variants.items()] or [(unknown, 0)]
        entries, ends = _weighted(exits, -math.log(len(chains))), []
        for chain, log_weight in chains:
            ends += _weighted(builder.chain(chain, place, entries), log_weight / acoustic_scale)
        said = between_words(ends)
        skipped = [e for e in _weighted(exits, slips.skip) if e[1] > _MOST_SKIPPED * slips.skip]
        exits = said + skipped
    return builder.finish(exits, slips.unknown_shortfall)


def _weighted(exits: _Exits, log_prob: float) -> _Exits:
    return [(node, cost + log_prob) for node, cost in exits]


class _Builder:
    def __init__(self, hmms: PhoneHmms) -> None:
        self._stay_probs = np.append(hmms.stay_probs, _UNKNOWN_STAY)  # UNKNOWN indexes the last
        # An hour's text has a million arcs, which as Python objects would take ten times the room.
        self._contexts, self._states, self._words = array("i"), array("i"), array("i")
        self._first_arc, self._sources, self._log_probs = array("i", [0]), array("i"), array("d")

    def chain(self, chain: Chain, word: int, entries: _Exits) -> _Exits:
        for stay in self._stay_probs[chain.states].tolist():
            node = len(self._words)
            self._words.append(word)
            for source, log_prob in (node, math.log(stay)), *entries:
                self._sources.append(source)
                self._log_probs.append(log_prob)
            self._first_arc.append(len(self._sources))
            entries = [(node, math.log1p(-stay))]
        self._contexts.extend(chain.contexts.tolist())
        self._states.extend(chain.states.tolist())
        return entries

    def finish(self, exits: _Exits, unknown_shortfall: float) -> Graph:
        final_log_probs = np.full(len(self._words), -np.inf)
        for node, log_prob in exits:
            if node != START:
                final_log_probs[node] = log_prob
        return Graph(
            np.array(self._contexts, np.int32),
            np.array(self._states, np.int32),
            np.array(self._words, np.int32),
            np.array(self._first_arc, np.int32),
            np.array(self._sources, np.int32),
            np.array(self._log_probs),
            final_log_probs,
            unknown_shortfall,
        )
