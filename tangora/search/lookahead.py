"""Language-model look-ahead: the likeliest word below a node of the tree, given a history.

A word is not known until its end, so its probability is paid in instalments. At each fork a path
pays up to the best word that it may still become; the end of the word refunds that, and the search
charges the true probability instead. So look-ahead changes what is pruned, and never a final score.

The endings below a node are one run. With a context's n-grams put in the same order, which
`successors` does, the best of them below a node is the best of one run too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangora.arrays import Longs, Records
from tangora.compiled import choose, hashed, inline_kernel, lean_kernel
from tangora.language.counting.table import ROOT, NgramTable
from tangora.search.successors import (
    COST_BITS,
    MOST_COST,
    Packed,
    Successors,
    cost_of,
    successors_of,
)

_FORK = np.dtype([("key", np.int64), ("place", np.int64)], align=True)
_N_FORKS, _RING = 1 << 14, 1 << 19


class Memo(NamedTuple):
    """What has lately been looked up. It changes no result, so one search may follow another in it.

    `costs` is a ring, in which a fork's children lie side by side; `n_costs[0]` have ever been
    written. `forks` is a hash table that says where, and forgets on a collision.
    """

    forks: Records
    costs: NDArray[np.uint8]
    n_costs: Longs
    successors: Successors

    @classmethod
    def empty(cls, successors: Successors) -> "Memo":
        costs = np.empty(_RING + (1 << 16), np.uint8)  # the last fork may reach beyond the ring
        return cls(np.zeros(_N_FORKS, _FORK), costs, np.array([_RING]), successors)


@inline_kernel
def look_ahead(nodes: Records, ngrams: NgramTable, memo: Memo, history: int, node: int) -> int:
    """Where `memo.costs` has the least cost of a word below each child of `node`."""
    place = _recall(memo, history, node)
    return place if place >= 0 else _work_out(nodes, ngrams, memo, history, node)


@lean_kernel
def _work_out(nodes: Records, ngrams: NgramTable, memo: Memo, history: int, node: int) -> int:
    """Start from the longest end of `history` that is remembered, and add a word at a time."""
    children = nodes[nodes[node].first_child :][: nodes[node].n_children]
    context, place = history, -1
    while context != ROOT and place < 0:
        context = ngrams.suffixes[context]
        place = _recall(memo, context, node)
    if place < 0:
        place = _allot(memo, ROOT, node, len(children))
        for i in range(len(children)):
            memo.costs[place + i] = cost_of(children[i].unigram)
    while context != history:
        longer = history
        while ngrams.suffixes[longer] != context:
            longer = ngrams.suffixes[longer]
        context, shorter = longer, memo.costs[place:]
        place = _allot(memo, context, node, len(children))
        costs, backoff = memo.costs[place:], cost_of(ngrams.backoffs[context])
        for i in range(len(children)):
            costs[i] = min(shorter[i] + backoff, MOST_COST)
        first, end = successors_of(memo.successors, ngrams, context)
        _lower(costs, children, memo.successors.lists[first:end])
    return place


@inline_kernel
def _lower(costs: NDArray[np.uint8], children: Records, run: Packed) -> None:
    """To those of a context's own successors."""
    low, high = children[0].first_ending, children[-1].end_below
    run = run[_seek(run, low) :][: np.int64(high) - low]
    run, first = run[: _seek(run, high)], 0
    for i in range(len(children)):
        if first == len(run):
            break
        if run[first] >> COST_BITS < children[i].end_below:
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
def _seek(run: Packed, ending: int) -> int:
    """The first place in this run that holds `ending` or a later one."""
    place, size, least = 0, len(run), np.int64(ending) << COST_BITS
    while size > 0:
        half = size >> 1
        place += choose(run[np.uint32(place + half)] < least, size - half, 0)
        size = half
    return int(place)


@lean_kernel
def _least_cost(packed: Packed) -> int:
    least = np.uint8(MOST_COST)
    for i in range(len(packed)):
        least = min(least, np.uint8(packed[i]))
    return int(least)
