"""A back-off n-gram model of any order, as a trie in flat arrays.

Every n-gram is a node. Node 0 is the empty n-gram, node ``1 + w`` is the word ``w``, and the
rest follow by length, then parent, then last word; so a node's children are a sorted run.

A state is the node of the longest end of the history that can still change a probability.
Histories that differ only before that point share a state, and the search merges them.
"""

from typing import NamedTuple

import numpy as np

from tangora.arrays import Floats, Ints
from tangora.compiled import lean_kernel

ROOT = 0


class NgramTable(NamedTuple):
    """The trie. Its contexts are the nodes shorter than the model's order; they come first.

    Attributes
    ----------
    words : (n_nodes,)
        Each n-gram's last word.
    log_probs : (n_nodes,)
        Log probability of that word after the others.
    first_children : (n_contexts + 1,)
        The children of ``c`` are ``first_children[c]:first_children[c + 1]``.
    backoffs : (n_contexts,)
        Log weight paid for a word that is not among the children.
    suffixes : (n_contexts,)
        The context to try next: the longest node that this one ends with.
    """

    words: Ints
    log_probs: Floats
    first_children: Ints
    backoffs: Floats
    suffixes: Ints


@lean_kernel
def find_child(words: Ints, first_children: Ints, context: int, word: int) -> int:
    """The node for `context` followed by `word`, or -1."""
    if context == ROOT:
        return 1 + word
    node = np.int64(first_children[context])
    size = first_children[context + 1] - node
    if size == 0:
        return -1
    while size > 1:  # a bisection with no branch to mispredict
        half = size >> 1
        node += half * (words[node + half] <= word)
        size -= half
    return int(node) if words[node] == word else -1


@lean_kernel
def lookup(table: NgramTable, state: int, word: int) -> tuple[float, int]:
    """Natural log of P(word | state), and the state that follows."""
    words, log_probs, first_children, backoffs, suffixes = table
    log_prob = np.float32(0)
    scored = False
    while True:
        node = find_child(words, first_children, state, word)
        if node >= 0:
            if not scored:
                log_prob += log_probs[node]
                scored = True
            if node < len(backoffs) and (
                backoffs[node] != 0 or first_children[node] < first_children[node + 1]
            ):
                return float(log_prob), int(node)
            if state == ROOT:
                return float(log_prob), ROOT
        elif not scored:
            log_prob += backoffs[state]
        state = suffixes[state]


def trie_levels(first_children: Ints) -> list[slice]:
    """The nodes of each length, beginning with the root."""
    levels = [slice(0, 1)]
    while levels[-1].stop < len(first_children) and levels[-1].start < levels[-1].stop:
        levels.append(slice(levels[-1].stop, int(first_children[levels[-1].stop])))
    return [level for level in levels if level.start < level.stop]
