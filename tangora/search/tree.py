"""The HMMs of a whole vocabulary, with their common beginnings shared.

Node 0, the root, stands between two words and takes no time. From it a path goes either straight
into a word or first through the nodes of a pause: one for each frame, counting down to WAITING.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangora.acoustic.hmm import PAUSE, PhoneHmms
from tangora.arrays import Floats, Longs, Records
from tangora.compiled import kernel
from tangora.language.ngram import NgramModel
from tangora.language.tokens import UNKNOWN
from tangora.search.settings import SearchSettings
from tangora.search.vocabulary import Entry

ROOT = 0
WAITING = 1  # the last node of the pause, where a path may stay

_MOST_OPTIMISM, _LEAST_LOG_PROB = 4.0, -30.0  # nats

NODE = np.dtype([
    ("unigram", np.float32),  # the log probability of the commonest word at or below it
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
    ("lift", np.float32),  # the entry's own log probability, which comes before the cache
], align=True)  # fmt: skip


class PrefixTree(NamedTuple):
    """The nodes of words begin at `first_spoken`, after the root and the pause.

    `stay` and `leave` are each state's scaled log probabilities of doing so.
    """

    nodes: Records
    endings: Records
    stay: Floats
    leave: Floats
    first_spoken: int


def build_tree(
    entries: Sequence[Entry], hmms: PhoneHmms, language: NgramModel, settings: SearchSettings
) -> PrefixTree:
    owners = np.repeat(np.arange(len(entries)), [len(entry.baseforms) for entry in entries])
    chains, lengths = hmms.chains([b for entry in entries for b in entry.baseforms])
    order = _sorting(chains)
    chains, lengths = chains[order], lengths[order]

    unknown = language.ids[UNKNOWN]
    endings = np.empty(len(owners), ENDING)
    endings["entry"] = owners = owners[order]
    endings["word"] = np.array([language.ids.get(e.token, unknown) for e in entries])[owners]
    endings["lift"] = np.array([entry.log_prob for entry in entries])[owners]
    unigrams = _expected_log_probs(language)[endings["word"]] + endings["lift"]

    first_spoken = 1 + settings.pause_frames
    nodes = np.zeros(first_spoken + lengths.sum(), NODE)
    nodes["state"][:first_spoken] = PAUSE
    n_nodes = _grow(nodes, first_spoken, chains, lengths, unigrams)
    nodes[WAITING] = nodes[ROOT]
    nodes["unigram"][ROOT] = unigrams.max()
    stay, leave = (
        (settings.acoustic_scale * np.log(probs)).astype(np.float32)
        for probs in (hmms.stay_probs, 1 - hmms.stay_probs)
    )
    return PrefixTree(nodes[:n_nodes], endings, stay, leave, first_spoken)


def _expected_log_probs(language: NgramModel) -> Floats:
    """How common each word is, but never much more than backing off to it will give.

    "Francisco" is common only after "San". Elsewhere, a path that look-ahead had charged too
    little for it would crowd out its rivals, and then be unable to pay at the word's end.
    """
    backed_off = language.table.log_probs[language.levels[1]]
    capped: Floats = np.minimum(language.unigram_log_probs, backed_off + _MOST_OPTIMISM)
    return capped.clip(_LEAST_LOG_PROB)


def _sorting(chains: NDArray[np.int16]) -> Longs:
    """Puts each subtree's chains together. Of equals the later wins, so they are reversed."""
    keys = chains.astype(">u2").view(f"S{2 * chains.shape[1]}").ravel()
    return len(keys) - 1 - np.argsort(keys[::-1], kind="stable")


@kernel
def _grow(
    nodes: Records, n_nodes: int, chains: NDArray[np.int16], lengths: Longs, unigrams: Floats
) -> int:
    """Hang the sorted chains below the root, with each node's children side by side."""
    pending = [(ROOT, 0, 0, len(chains))]  # a node, its depth and its chains
    while pending:
        parent, depth, first, end = pending.pop()
        node = nodes[parent]
        node.first_child, node.first_ending, node.end_below = n_nodes, first, end
        while first < end and lengths[first] == depth:
            first += 1
        node.n_endings = first - node.first_ending
        while first < end:
            state, last, best = chains[first, depth], first, -np.inf
            while last < end and chains[last, depth] == state:
                best = max(best, unigrams[last])
                last += 1
            nodes[n_nodes].state, nodes[n_nodes].unigram = state - 1, best
            pending.append((n_nodes, depth + 1, first, last))
            n_nodes, first = n_nodes + 1, last
        node.n_children = n_nodes - node.first_child
    return n_nodes
