"""The fast match: a short list of the words that may be next (Bahl et al. 1993).

A phone shrinks to one state, which scores as the best of all the states that the phone has in any
context. So the match errs in a word's favour, and words that begin alike share their work in a
tree. Frames are taken three at a time, which is also the least that a phone lasts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tangora.acoustic.hmm import CONTEXT_SHAPE, N_PHONES, PhoneHmms, Spans
from tangora.arrays import Doubles, Floats, Ints, Longs
from tangora.compiled import kernel, vector_kernel
from tangora.lexicon.phones import SILENCE
from tangora.search.space import SearchSpace
from tangora.search.tree import WAITING, PrefixTree, build_tree

_STEP = 3
_MOST_FOUND = 50_000


class Candidates(NamedTuple):
    """Entries that may lie between two cuts, and their scaled acoustic scores."""

    entries: Ints
    scores: Doubles


@dataclass(frozen=True)
class _OneStatePhones(PhoneHmms):
    def _spell(self, phones: bytes, starts: Longs, ends: Longs) -> Spans:
        return np.frombuffer(phones, np.uint8).astype(np.int16), starts, ends


class FastMatch:
    """It never changes, so threads may share it."""

    def __init__(self, space: SearchSpace, beam: float) -> None:
        stay_probs = np.full(N_PHONES, 0.5, np.float32)
        phones = _OneStatePhones(space.hmms.tying, stay_probs, accent=space.hmms.accent)
        frequencies = space.language.unigram_log_probs  # it knows no history to back off from
        self._tree = build_tree(space.entries, phones, space.language, space.settings, frequencies)
        contexts = np.arange(len(space.hmms.tying), dtype=np.int32).reshape(CONTEXT_SHAPE)
        states = [space.hmms.states_within(contexts[:, phone].ravel()) for phone in range(N_PHONES)]
        self._states = np.concatenate(states)
        self._first_states = np.cumsum([0, *map(len, states)])
        self._scale, self._beam = space.settings.acoustic_scale, beam

    def phone_scores(self, scores: Floats) -> Floats:
        """(frames, states) -> (frames, phones), scaled, and relative to each frame's best."""
        return _best_of_groups(scores, self._states, self._first_states, self._scale)

    def __call__(self, phone_scores: Floats, cuts: Sequence[int]) -> list[Candidates]:
        """For each cut, the words that begin before the first and end after the one before it."""
        firsts = np.arange(0, len(phone_scores), _STEP)
        steps = np.add.reduceat(phone_scores, firsts)
        ends = np.minimum(-(-np.array(cuts) // _STEP), len(steps))
        places, entries, scores = _pass_tokens(self._tree, steps, ends, self._beam)
        order = np.argsort(-scores, kind="stable")
        lists = []
        for place in range(len(cuts)):
            own = order[places[order] == place]
            best = own[np.unique(entries[own], return_index=True)[1]]
            lists.append(Candidates(entries[best], scores[best]))
        return lists


@vector_kernel
def _best_of_groups(scores: Floats, states: Ints, firsts: Longs, scale: float) -> Floats:
    best = np.full((len(scores), len(firsts) - 1), -1e30, np.float32)
    for t in range(len(scores)):
        peak = scores[t].max()
        for group in range(len(firsts) - 1):
            for state in states[firsts[group] : firsts[group + 1]]:
                best[t, group] = max(best[t, group], scale * (scores[t, state] - peak))
    return best


@kernel
def _pass_tokens(
    tree: PrefixTree, steps: Floats, ends: Longs, beam: float
) -> tuple[Ints, Ints, Doubles]:
    """Each word that ends within the beam: the next cut, its entry, and its score up to that cut.

    Unigram look-ahead steers the pruning, and is refunded when the word ends.
    """
    nodes = tree.nodes
    silence = np.concatenate((np.zeros(1), np.cumsum(steps[:, SILENCE].astype(np.float64))))
    places, entries = np.empty(_MOST_FOUND, np.int32), np.empty(_MOST_FOUND, np.int32)
    found, n_found = np.empty(_MOST_FOUND), 0
    live, scores = [WAITING], [0.0]
    reached = np.full(len(nodes), -np.inf)
    place, finished = 0, -np.inf  # the best path that has ended its word, and is in a pause
    for t in range(ends[-1]):
        best = finished = finished + steps[t, SILENCE]
        moved = []
        for i, number in enumerate(live):
            node = nodes[number]
            for child in range(-1, node.n_children):  # its own loop comes first
                target = number if child < 0 else node.first_child + child
                total = scores[i] + steps[t, nodes[target].state]
                total += nodes[target].unigram - node.unigram
                if total > best - beam and total > reached[target]:
                    if reached[target] == -np.inf:
                        moved.append(target)
                    reached[target], best = total, max(best, total)
        live.clear()
        scores.clear()
        while ends[place] <= t:
            place += 1
        for number in moved:
            node, score, reached[number] = nodes[number], reached[number], -np.inf
            if score <= best - beam or (number == WAITING and t + 1 >= ends[0]):
                continue
            live.append(number)
            scores.append(score)
            for ending in tree.endings[node.first_ending :][: node.n_endings]:
                finished = max(finished, score)
                pause = silence[ends[place]] - silence[t + 1]
                if score + pause > best - beam and n_found < _MOST_FOUND:
                    places[n_found], entries[n_found] = place, ending.entry
                    found[n_found] = score - node.unigram + pause
                    n_found += 1
    return places[:n_found], entries[:n_found], found[:n_found]
