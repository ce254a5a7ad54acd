"""The HMMs of a whole vocabulary, with their common beginnings shared.

Node 0, the root, stands between two words and takes no time. From it a path goes either straight
into a word or first through the nodes of a pause.

A word is not known until its end, so its probability is paid in instalments: on reaching a node, a
path has paid the unigram probability of the commonest word below it. The end of the word refunds
that, and the search charges the true probability instead.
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


NODE = np.dtype([
    ("state", np.int32),
    ("enter", np.float32),  # log probabilities
    ("stay", np.float32),
    ("leave", np.float32),
    ("first_child", np.int32),
    ("end_child", np.int32),
    ("first_ending", np.int32),
    ("end_ending", np.int32),
], align=True)  # fmt: skip
# A baseform's last node ends its entry, known to the language model as `word`.
ENDING = np.dtype([
    ("entry", np.int32),
    ("word", np.int32),
    ("lift", np.float32),  # the entry's own log probability, which comes before the cache
    ("log_prob", np.float32),
], align=True)  # fmt: skip


class PrefixTree(NamedTuple):
    """The nodes of words begin at `first_spoken`, after the root and the pause."""

    nodes: Records
    endings: Records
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
    unigrams = np.maximum(language.unigram_log_probs[endings["word"]], -30) + endings["lift"]
    endings["log_prob"] = settings.word_log_prob

    top = settings.pause_frames
    nodes = np.zeros(1 + top + lengths.sum(), NODE)
    stay, leave = (
        (settings.acoustic_scale * np.log(probs)).astype(np.float32)
        for probs in (hmms.stay_probs, 1 - hmms.stay_probs)
    )
    n_nodes = _grow(nodes, endings, top, chains, lengths, unigrams, stay, leave)
    onsets = nodes[nodes[top]["first_child"] : nodes[top]["end_child"]]
    onsets[:] = onsets[np.argsort(-onsets["enter"], kind="stable")]  # so the search can stop early
    _link_pause(nodes[: top + 1])
    return PrefixTree(nodes[:n_nodes], endings, top + 1)


def _sorting(chains: NDArray[np.int16]) -> Longs:
    """Puts each subtree's chains together. Of equals the later wins, so they are reversed."""
    keys = chains.astype(">u2").view(f"S{2 * chains.shape[1]}").ravel()
    return len(keys) - 1 - np.argsort(keys[::-1], kind="stable")


def _link_pause(nodes: Records) -> None:
    """Join the root and the pause's nodes. The words already hang below the last of these.

    The pause runs backwards, from its highest number to WAITING, so that its first node lies beside
    the words' first nodes and the root's children are one run.
    """
    first = len(nodes) - 1
    words = nodes[first][["first_child", "end_child"]].item()
    nodes["state"], nodes["stay"] = PAUSE, -np.inf
    nodes["first_child"], nodes["end_child"] = np.arange(-1, first), np.arange(first + 1)
    nodes[["stay", "first_child", "end_child"]][WAITING] = (0, *words)
    nodes[["first_child", "end_child"]][ROOT] = (first, words[1])


@kernel
def _grow(
    nodes: Records,
    endings: Records,
    top: int,
    chains: NDArray[np.int16],
    lengths: Longs,
    unigrams: Floats,
    stay: Floats,
    leave: Floats,
) -> int:
    """Hang the sorted chains below node `top`, with each node's children side by side."""
    n_nodes = top + 1
    pending = [(top, 0, 0, len(chains), 0.0)]  # a node, its depth, its chains and what it has paid
    while pending:
        parent, depth, first, end, paid = pending.pop()
        node = nodes[parent]
        node.first_ending = first
        while first < end and lengths[first] == depth:
            endings[first].log_prob -= paid
            first += 1
        node.end_ending = first
        node.first_child = n_nodes
        while first < end:
            state, last, best = chains[first, depth], first, -np.inf
            while last < end and chains[last, depth] == state:
                best = max(best, unigrams[last])
                last += 1
            child = nodes[n_nodes]
            child.state, child.enter = state - 1, best - paid
            child.stay, child.leave = stay[state - 1], leave[state - 1]
            pending.append((n_nodes, depth + 1, first, last, best))
            n_nodes, first = n_nodes + 1, last
        node.end_child = n_nodes
    return n_nodes
