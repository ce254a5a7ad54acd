"""The HMMs of a whole vocabulary, with their common beginnings shared.

Node 0, the root, stands between two words and takes no time. From it a path goes either straight
into a word or first through the nodes of a pause: one for each frame, counting down to WAITING.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tangora.acoustic.hmm import PAUSE, Chains, PhoneHmms
from tangora.arrays import Floats, Longs, Records
from tangora.compiled import inline_kernel, kernel, lean_kernel
from tangora.language.counting.model import NgramModel
from tangora.language.tokens import number
from tangora.search.settings import SearchSettings
from tangora.search.vocabulary import Entry, Vocabulary

ROOT = 0
WAITING = 1  # the last node of the pause, where a path may stay

_LEAST_LOG_PROB = -30.0  # nats
_ENDED = -1  # the state of a chain past its end

NODE = np.dtype([
    ("unigram", np.float32),  # the log probability of the likeliest word at or below it
    ("first_child", np.uint32),
    ("first_ending", np.uint32),  # its own endings come first, and then its descendants'
    ("end_below", np.uint32),
    ("n_endings", np.uint32),
    ("n_children", np.uint16),
    ("state", np.uint16),
], align=True)  # fmt: skip
# A baseform's last node ends its entry, known to the language model as `word`.
ENDING = np.dtype([
    ("entry", np.int32),
    ("word", np.int32),
    ("lift", np.float32),  # the entry's and the variant's log weight, before the cache
], align=True)  # fmt: skip


class PrefixTree(NamedTuple):
    """The nodes of words begin at `first_spoken`, after the root and the pause.

    `stay` and `leave` are the `transitions`.
    """

    nodes: Records
    endings: Records
    stay: Floats
    leave: Floats
    first_spoken: int


def build_tree(
    entries: Sequence[Entry],
    hmms: PhoneHmms,
    language: NgramModel,
    settings: SearchSettings,
    word_log_probs: Floats,
) -> PrefixTree:
    """`word_log_probs` say what to expect of each of the model's words, whatever its history."""
    vocabulary = Vocabulary.of(entries)
    chains = hmms.chains(vocabulary.all_sounds)
    owners = chains.owners
    endings = np.empty(len(owners), ENDING)
    endings["entry"] = owners
    endings["word"] = number(vocabulary.tokens, language.ids)[owners]
    lifts = [entry.log_prob for entry in vocabulary.others]
    endings["lift"] = np.append(np.zeros(len(vocabulary.words)), lifts)[owners] + chains.log_weights
    unigrams = word_log_probs.clip(_LEAST_LOG_PROB)[endings["word"]] + endings["lift"]

    first_spoken = 1 + settings.pause_frames
    nodes = np.zeros(first_spoken + len(chains.states), NODE)
    nodes["state"][:first_spoken] = PAUSE
    order = np.arange(len(owners))[::-1].copy()  # of equals, the later must win
    n_nodes = _grow(nodes, first_spoken, chains, order, unigrams, hmms.n_states)
    nodes[WAITING] = nodes[ROOT]
    nodes["unigram"][ROOT] = unigrams.max()
    return PrefixTree(nodes[:n_nodes], endings[order], *transitions(hmms, settings), first_spoken)


def transitions(hmms: PhoneHmms, settings: SearchSettings) -> tuple[Floats, Floats]:
    """Each state's scaled log probabilities of staying and of leaving."""
    stay, leave = settings.acoustic_scale * np.log([hmms.stay_probs, 1 - hmms.stay_probs])
    return stay.astype(np.float32), leave.astype(np.float32)


@kernel
def _grow(
    nodes: Records, n_nodes: int, chains: Chains, order: Longs, unigrams: Floats, n_states: int
) -> int:
    """Hang the chains below the root, with each node's children side by side.

    `order` is rearranged so that each subtree's chains are together.
    """
    room = np.zeros(n_states + 1, np.int64), np.empty(n_states + 1, np.int64), np.empty_like(order)
    pending = [(ROOT, 0, 0, len(order))]  # a node, its depth and its chains
    while pending:
        parent, depth, first, end = pending.pop()
        if end - first == 1:  # most nodes lie on such a tail
            for place in range(chains.starts[order[first]] + depth, chains.ends[order[first]]):
                node, child = nodes[parent], nodes[n_nodes]
                node.first_child, node.first_ending, node.end_below = n_nodes, first, end
                node.n_children = 1
                child.state, child.unigram = chains.states[place], unigrams[order[first]]
                parent, n_nodes, depth = n_nodes, n_nodes + 1, depth + 1
        else:
            _group(order[first:end], chains, depth, *room)
        node = nodes[parent]
        node.first_child, node.first_ending, node.end_below = n_nodes, first, end
        while first < end and _state(chains, order[first], depth) == _ENDED:
            first += 1
        node.n_endings = first - node.first_ending
        while first < end:
            state, last, best = _state(chains, order[first], depth), first, -np.inf
            while last < end and _state(chains, order[last], depth) == state:
                best = max(best, unigrams[order[last]])
                last += 1
            nodes[n_nodes].state, nodes[n_nodes].unigram = state, best
            pending.append((n_nodes, depth + 1, first, last))
            n_nodes, first = n_nodes + 1, last
        node.n_children = n_nodes - node.first_child
    return n_nodes


@lean_kernel
def _group(
    order: Longs, chains: Chains, depth: int, places: Longs, found: Longs, spare: Longs
) -> None:
    """A stable counting sort by the state at `depth`, ended chains first. `places` stays zero."""
    found[0], n_found = _ENDED, 1
    for chain in order:
        state = _state(chains, chain, depth)
        if places[state] == 0 and state != _ENDED:
            found[n_found] = state
            n_found += 1
        places[state] += 1
    total = 0
    for state in found[:n_found]:
        places[state], total = total, total + places[state]
    for chain in order:
        state = _state(chains, chain, depth)
        spare[places[state]] = chain
        places[state] += 1
    for i in range(len(order)):
        order[i] = spare[i]
    for state in found[:n_found]:
        places[state] = 0


@inline_kernel
def _state(chains: Chains, chain: int, depth: int) -> int:
    place = chains.starts[chain] + depth
    return int(chains.states[place]) if place < chains.ends[chain] else _ENDED
