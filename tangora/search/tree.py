"""The HMMs of a whole vocabulary, with their common beginnings shared.

Node 0, the root, stands between two words and takes no time. From it a path goes either straight
into a word or first through the nodes of a pause: one for each frame, counting down to WAITING.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangora.acoustic.hmm import PAUSE, Chains, PhoneHmms
from tangora.arrays import Floats, Longs, Records
from tangora.compiled import kernel, lean_kernel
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
# A chain on its way down the tree: the state that it has reached, and the place of its next.
_GROWING = np.dtype([
    ("chain", np.int32),
    ("place", np.int32),
    ("end", np.int32),
    ("unigram", np.float32),
    ("state", np.int32),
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
    # All that is known of a chain travels with it, since looking it up would miss the cache.
    growing, spare = np.empty(len(order), _GROWING), np.empty(len(order), _GROWING)
    for i, chain in enumerate(order):
        each = growing[i]
        each.chain, each.unigram = chain, unigrams[chain]
        each.place, each.end = chains.starts[chain], chains.ends[chain]
    room = np.zeros(n_states + 1, np.int64), np.empty(n_states + 1, np.int64), spare
    pending = [(ROOT, 0, len(order))]  # a node and its chains
    while pending:
        parent, first, end = pending.pop()
        if end - first == 1:  # most nodes lie on such a tail
            each = growing[first]
            for place in range(each.place, each.end):
                node, child = nodes[parent], nodes[n_nodes]
                node.first_child, node.first_ending, node.end_below = n_nodes, first, end
                node.n_children = 1
                child.state, child.unigram = chains.states[place], each.unigram
                parent, n_nodes = n_nodes, n_nodes + 1
            each.state = _ENDED
        else:
            _group(growing[first:end], chains.states, *room)
        node = nodes[parent]
        node.first_child, node.first_ending, node.end_below = n_nodes, first, end
        while first < end and growing[first].state == _ENDED:
            order[first] = growing[first].chain
            first += 1
        node.n_endings = first - node.first_ending
        while first < end:
            state, last, best = growing[first].state, first, -np.inf
            while last < end and growing[last].state == state:
                best = max(best, growing[last].unigram)
                last += 1
            nodes[n_nodes].state, nodes[n_nodes].unigram = state, best
            pending.append((n_nodes, first, last))
            n_nodes, first = n_nodes + 1, last
        node.n_children = n_nodes - node.first_child
    return n_nodes


@lean_kernel
def _group(
    growing: Records, states: NDArray[np.int16], places: Longs, found: Longs, spare: Records
) -> None:
    """Take each chain's next state, and sort stably by it, ended chains first.

    It is a counting sort, and `places` stays zero.
    """
    found[0], n_found = _ENDED, 1
    for i in range(len(growing)):
        each = growing[i]
        state = each.state = states[each.place] if each.place < each.end else _ENDED
        each.place += 1
        if places[state] == 0 and state != _ENDED:
            found[n_found] = state
            n_found += 1
        places[state] += 1
    if places[growing[0].state] < len(growing):  # mostly they all agree
        total = 0
        for state in found[:n_found]:
            places[state], total = total, total + places[state]
        for i in range(len(growing)):
            spare[places[growing[i].state]] = growing[i]
            places[growing[i].state] += 1
        for i in range(len(growing)):
            growing[i] = spare[i]
    for state in found[:n_found]:
        places[state] = 0
