"""Building the trie of `table`, a level at a time, in linear time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tangora.arrays import Doubles, Flags, Floats, Ints, Longs
from tangora.compiled import kernel
from tangora.language.counting.table import ROOT, NgramTable, find_child, lookup, trie_levels

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Trie:
    """A set of n-grams with no probabilities yet. The fields are those of `NgramTable`."""

    words: Ints
    first_children: Ints

    @classmethod
    def of_words(cls, n_words: int) -> "Trie":
        words = np.arange(-1, n_words, dtype=np.int32).clip(0)
        return cls(words, np.array([1, 1 + n_words], np.int32))

    @classmethod
    def of_table(cls, table: NgramTable) -> "Trie":
        return cls(table.words, table.first_children)

    @property
    def n_contexts(self) -> int:
        return len(self.first_children) - 1

    @cached_property
    def levels(self) -> list[slice]:
        return trie_levels(self.first_children)

    @cached_property
    def parents(self) -> Ints:
        """(n_nodes,) Each n-gram without its last word."""
        n_children = np.diff(self.first_children, prepend=0)
        return np.repeat(np.arange(-1, self.n_contexts, dtype=np.int32).clip(0), n_children)

    @cached_property
    def suffixes(self) -> Ints:
        """(n_nodes,) The longest other node that each n-gram ends with."""
        return _link_suffixes(self.words, self.first_children)

    def extended(self, parents: Ints, words: Ints) -> tuple["Trie", Ints]:
        """Add a level.

        Parameters
        ----------
        parents, words : (n,)
            The new n-grams, in any order and with repeats. A parent is one of the longest
            nodes so far, or `ABSENT` to pass over that entry.

        Returns
        -------
        The deeper trie, and each entry's node in it (or `ABSENT`).
        """
        n_words = int(words.max(initial=0)) + 1
        nodes, new_words, ends = _intern(parents, words, self.n_contexts, len(self.words), n_words)
        deeper = Trie(np.append(self.words, new_words), np.append(self.first_children, ends))
        return deeper, nodes

    def subset(self, keep: Flags) -> "Trie":
        """Only the nodes marked, which include every unigram and every kept node's parent."""
        n_before = np.concatenate([[0], np.cumsum(keep)]).astype(np.int32)
        starts = self.first_children[np.append(keep[: self.n_contexts], True)]
        return Trie(self.words[keep], n_before[starts])

    def locate(self, other: "Trie") -> Ints:
        """(other's n_nodes,) Where each of `other`'s n-grams is in this trie, or `ABSENT`."""
        return _locate(self.words, self.first_children, other.words, other.parents)

    def sum_children(self, values: Doubles | Ints | Longs) -> Doubles:
        """(n_nodes,) -> (n_contexts,)"""
        return np.bincount(self.parents[1:], values[1:], self.n_contexts).astype(np.float64)

    def table(self, log_probs: Doubles | Floats, backoffs: Doubles | Floats) -> NgramTable:
        return NgramTable(
            self.words,
            log_probs.astype(np.float32),
            self.first_children,
            backoffs.astype(np.float32),
            self.suffixes[: self.n_contexts].copy(),
        )

    def normalised_table(self, log_probs: Doubles | Floats) -> NgramTable:
        """The table whose back-off weights make each context's distribution sum to one."""
        table = self.table(log_probs, np.zeros(self.n_contexts, np.float32))
        _normalise(table)
        return table


@kernel
def _intern(
    parents: Ints, words: Ints, first_parent: int, first_node: int, n_words: int
) -> tuple[Ints, Ints, Ints]:
    """Number the distinct (parent, word) pairs in sorted order, by one counting sort."""
    starts = np.zeros(n_words + 1, np.int32)
    for entry in range(len(words)):
        starts[words[entry] + 1] += parents[entry] != ABSENT
    cursors = np.cumsum(starts)
    by_word = np.empty((cursors[-1], 2), np.int32)
    for entry in range(len(words)):
        if parents[entry] != ABSENT:
            by_word[cursors[words[entry]], 0] = entry
            by_word[cursors[words[entry]], 1] = parents[entry] - first_parent
            cursors[words[entry]] += 1

    # Taken in order of word, each parent meets its children in sorted order.
    latest = np.full(first_node - first_parent, ABSENT, np.int32)
    n_children = np.zeros(first_node - first_parent, np.int32)
    nodes = np.full(len(words), ABSENT, np.int32)
    word = 0
    for position in range(len(by_word)):
        while position >= cursors[word]:
            word += 1
        entry, parent = by_word[position, 0], by_word[position, 1]
        n_children[parent] += latest[parent] != word
        latest[parent] = word
        nodes[entry] = n_children[parent] - 1

    ends = (first_node + np.cumsum(n_children)).astype(np.int32)
    firsts = ends - n_children
    new_words = np.empty(n_children.sum(), np.int32)
    for entry in range(len(words)):
        if parents[entry] != ABSENT:
            nodes[entry] += firsts[parents[entry] - first_parent]
            new_words[nodes[entry] - first_node] = words[entry]
    return nodes, new_words, ends


@kernel
def _link_suffixes(words: Ints, first_children: Ints) -> Ints:
    """The failure links of Aho and Corasick."""
    suffixes = np.full(len(words), ROOT, np.int32)
    for parent in range(1, len(first_children) - 1):
        for node in range(first_children[parent], first_children[parent + 1]):
            context, suffix = parent, ABSENT
            while suffix == ABSENT:
                context = suffixes[context]
                suffix = find_child(words, first_children, context, words[node])
            suffixes[node] = suffix
    return suffixes


@kernel
def _locate(words: Ints, first_children: Ints, other_words: Ints, other_parents: Ints) -> Ints:
    nodes = np.full(len(other_words), ABSENT, np.int32)
    nodes[ROOT] = ROOT
    for node in range(1, len(nodes)):
        context = nodes[other_parents[node]]
        if context != ABSENT and context < len(first_children) - 1:
            nodes[node] = find_child(words, first_children, context, other_words[node])
    return nodes


@kernel
def _normalise(table: NgramTable) -> None:
    # Short contexts come first, so each finds the weights that it needs already set.
    for context in range(1, len(table.backoffs)):
        left = left_below = 1.0
        for node in range(table.first_children[context], table.first_children[context + 1]):
            left -= np.exp(np.float64(table.log_probs[node]))
            below, _ = lookup(table, table.suffixes[context], table.words[node])
            left_below -= np.exp(np.float64(below))
        # Rounding can use up the remainder when the children are nearly the whole vocabulary.
        table.backoffs[context] = np.log(max(left, 1e-7) / max(left_below, 1e-7))
