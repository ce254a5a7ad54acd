"""Language-model look-ahead: the likeliest word below a node of the tree, given a history.

A word is not known until its end, so its probability is paid in instalments. At each fork a path
pays up to the best word that it may still become; the end of the word refunds that, and the search
charges the true probability instead. So look-ahead changes what is pruned, and never a final score.

The endings below a node are one run. With each context's n-grams put in the same order, the best
of them below a node is the best of one run too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangora.arrays import Ints, Longs, Records
from tangora.compiled import choose, hashed, inline_kernel, kernel, lean_kernel
from tangora.language.counting.model import NgramModel
from tangora.language.counting.table import ROOT, NgramTable
from tangora.language.tokens import UNKNOWN
from tangora.search.tree import PrefixTree

Packed = NDArray[np.uint32]

NATS_PER_COST = 0.125
_COST_BITS, _MOST_COST = 8, 255
_FORK = np.dtype([("key", np.int64), ("place", np.int64)], align=True)
_N_FORKS, _RING = 1 << 14, 1 << 19
_CONTEXTS_AT_ONCE = 1 << 12


class Successors(NamedTuple):
    """`packed[firsts[c] : firsts[c + 1]]` are the endings that context `c` has n-grams for.

    They are in the tree's order. Each is its index, and then a byte for its cost.
    """

    firsts: Ints
    packed: Packed


def list_successors(tree: PrefixTree, language: NgramModel) -> Successors:
    table, words = language.table, tree.endings["word"]
    by_word = np.argsort(words, kind="stable")
    starts = np.searchsorted(words[by_word], np.arange(len(language.words) + 1))
    n_endings = np.diff(starts)
    n_endings[language.ids[UNKNOWN]] = 0  # it may stand for thousands, so it always backs off
    firsts = _count(table, n_endings)
    packed, lifts = np.empty(firsts[-1], np.uint32), tree.endings["lift"][by_word]
    for first in range(ROOT + 1, len(firsts) - 1, _CONTEXTS_AT_ONCE):
        end = min(first + _CONTEXTS_AT_ONCE, len(firsts) - 1)
        keys = np.empty(firsts[end] - firsts[first], np.int64)
        _pack(table, first, end, starts, n_endings, by_word, lifts, keys)
        keys.sort()
        packed[firsts[first] : firsts[end]] = keys
    return Successors(firsts, packed)


class Memo(NamedTuple):
    """What one search has lately looked up.

    `costs` is a ring, in which a fork's children lie side by side; `n_costs[0]` have ever been
    written. `forks` is a hash table that says where, and forgets on a collision.
    """

    forks: Records
    costs: NDArray[np.uint8]
    n_costs: Longs

    @classmethod
    def empty(cls) -> "Memo":
        return cls(np.zeros(_N_FORKS, _FORK), np.empty(2 * _RING, np.uint8), np.array([_RING]))


@inline_kernel
def look_ahead(
    nodes: Records, ngrams: NgramTable, successors: Successors, memo: Memo, history: int, node: int
) -> int:
    """Where `memo.costs` has the least cost of a word below each child of `node`."""
    place = _recall(memo, history, node)
    return place if place >= 0 else _work_out(nodes, ngrams, successors, memo, history, node)


@lean_kernel
def _work_out(
    nodes: Records, ngrams: NgramTable, successors: Successors, memo: Memo, history: int, node: int
) -> int:
    """Start from the longest end of `history` that is remembered, and add a word at a time."""
    children = nodes[nodes[node].first_child :][: nodes[node].n_children]
    context, place = history, -1
    while context != ROOT and place < 0:
        context = ngrams.suffixes[context]
        place = _recall(memo, context, node)
    if place < 0:
        place = _allot(memo, ROOT, node, len(children))
        for i in range(len(children)):
            memo.costs[place + i] = _cost(children[i].unigram)
    while context != history:
        longer = history
        while ngrams.suffixes[longer] != context:
            longer = ngrams.suffixes[longer]
        context, shorter = longer, memo.costs[place:]
        place, backoff = _allot(memo, context, node, len(children)), _cost(ngrams.backoffs[context])
        costs = memo.costs[place:]
        for i in range(len(children)):
            costs[i] = min(shorter[i] + backoff, _MOST_COST)
        _lower(costs, children, successors, context)
    return place


@inline_kernel
def _lower(
    costs: NDArray[np.uint8], children: Records, successors: Successors, context: int
) -> None:
    """To those of the context's own n-grams."""
    run = successors.packed[successors.firsts[context] : successors.firsts[context + 1]]
    low, high = children[0].first_ending, children[-1].end_below
    run = run[_seek(run, low) :][: np.int64(high) - low]
    run, first = run[: _seek(run, high)], 0
    for i in range(len(children)):
        if first == len(run):
            break
        if run[first] >> _COST_BITS < children[i].end_below:
            # Each search covers the whole run, so that none waits for the one before.
            end = _seek(run, children[i].end_below)
            costs[i], first = min(costs[i], _least_cost(run[first:end])), end


@inline_kernel
def _recall(memo: Memo, context: int, node: int) -> int:
    """The place of a fork's costs, or -1. The older half of the ring may soon be written over."""
    key = pair_key(context, node)
    fork = memo.forks[hashed(key, _N_FORKS)]
    is_there = (fork.key == key) & (memo.n_costs[0] - fork.place < _RING // 2)
    return int(fork.place & _RING - 1) if is_there else -1


@inline_kernel
def _allot(memo: Memo, context: int, node: int, n_children: int) -> int:
    key = pair_key(context, node)
    fork = memo.forks[hashed(key, _N_FORKS)]
    fork.key, fork.place = key, memo.n_costs[0]
    memo.n_costs[0] += n_children
    return int(fork.place & _RING - 1)


@inline_kernel
def pair_key(history: int, node: int) -> int:
    return int(np.int64(history) << 32 | np.int64(node))


@inline_kernel
def _cost(log_prob: float) -> int:
    return int(min(max(0.5 - log_prob / NATS_PER_COST, 0), _MOST_COST))


@inline_kernel
def _seek(run: Packed, ending: int) -> int:
    """The first place in this run that holds `ending` or a later one."""
    place, size, least = 0, len(run), np.int64(ending) << _COST_BITS
    while size > 0:
        half = size >> 1
        place += choose(run[np.uint32(place + half)] < least, size - half, 0)
        size = half
    return int(place)


@lean_kernel
def _least_cost(packed: Packed) -> int:
    least = np.uint8(_MOST_COST)
    for i in range(len(packed)):
        least = min(least, np.uint8(packed[i]))
    return int(least)


@kernel
def _count(table: NgramTable, n_endings: Longs) -> Ints:
    firsts = np.zeros(len(table.first_children), np.int32)
    for context in range(ROOT + 1, len(firsts) - 1):
        total = firsts[context]
        for node in range(table.first_children[context], table.first_children[context + 1]):
            total += n_endings[table.words[node]]
        firsts[context + 1] = total
    return firsts


@lean_kernel
def _pack(
    table: NgramTable,
    first_context: int,
    end_context: int,
    starts: Longs,
    n_endings: Longs,
    by_word: Longs,
    lifts: NDArray[np.float32],
    keys: Longs,
) -> None:
    """Keys that sort by context and then by ending. Their low halves are what is kept."""
    n_keys = 0
    for context in range(first_context, end_context):
        for node in range(table.first_children[context], table.first_children[context + 1]):
            word = table.words[node]
            for i in range(starts[word], starts[word] + n_endings[word]):
                cost = _cost(table.log_probs[node] + lifts[i])
                keys[n_keys] = context << 32 | by_word[i] << _COST_BITS | cost
                n_keys += 1
