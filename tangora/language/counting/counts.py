"""Sentences to n-gram counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tangora.arrays import Flags, Ints
from tangora.compiled import kernel
from tangora.language.counting.trie import ABSENT, Trie
from tangora.language.tokens import BEGIN, END, Sentences, encode
from tangora.text.commands import is_command


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each n-gram of a text occurs.

    Attributes
    ----------
    words
        The token of each id.
    counts : (n_nodes,)
        For each node of `trie`. "<s>" is never predicted, so by itself it counts 0.
    has_markers
        Whether the beginnings and ends of sentences were counted.
    """

    words: Sequence[str]
    trie: Trie
    counts: Ints
    has_markers: bool = True

    @cached_property
    def is_longest(self) -> Flags:
        """(n_nodes,) The n-grams that cannot grow leftwards: each word of the text ends one."""
        longest = np.zeros(len(self.counts), np.bool_)
        longest[1 + self.words.index(BEGIN)] = True
        for level in self.trie.levels[2:-1]:
            longest[level] = longest[self.trie.parents[level]]
        longest[self.trie.n_contexts :] = True
        return longest & (self.counts > 0)

    @cached_property
    def is_predicted(self) -> Flags:
        """(n_words,) The tokens that a model of these counts should give some probability."""
        predicted = np.ones(len(self.words), np.bool_)
        predicted[self.words.index(BEGIN)] = False
        predicted[self.words.index(END)] = self.has_markers
        return predicted


def without_commands(sentences: Sentences) -> list[list[str]]:
    """The sentences as said by someone who leaves out the punctuation."""
    return [[token for token in sentence if not is_command(token)] for sentence in sentences]


def count_ngrams(
    sentences: Sentences, words: Sequence[str], order: int, *, markers: bool = True
) -> Counts:
    """Count every n-gram up to `order` over the vocabulary `words`, which has the markers.

    A speaker may say the punctuation or leave it out. So each sentence is counted without its
    commands, and then those of its n-grams that hold a command are added. Counting both forms
    whole would double every singleton, and smoothing depends on those.

    Without `markers`, no n-gram holds "<s>" or "</s>"; still none spans two sentences.
    """
    ids = {word: number for number, word in enumerate(words)}
    stream = encode(sentences, ids)
    commands = np.array([is_command(word) for word in words])[stream]
    # Whether to count the n-gram that ends at each position.
    counted = np.ones(len(stream) - np.count_nonzero(commands), np.bool_)
    if len(counted) < len(stream):
        stream, counted = np.append(stream[~commands], stream), np.append(counted, commands)
    predicted = stream != ids[BEGIN]
    nodes = 1 + stream
    if not markers:
        predicted &= stream != ids[END]
        nodes[~predicted] = ABSENT

    trie = Trie.of_words(len(words))
    counts = [tally(nodes, counted & predicted, 0, len(trie.words))]
    for shorter in range(1, order):
        # No n-gram ends before its own length, so each level starts a position later.
        parents, first_new = nodes[:-1], len(trie.words)
        parents[~predicted[shorter:]] = ABSENT
        trie, nodes = trie.extended(parents, stream[shorter:])
        counted = counted[1:] | counted[:-1]  # a longer n-gram reaches back to an earlier command
        counts.append(tally(nodes, counted, first_new, len(trie.words)))
    return Counts(words, trie, np.concatenate(counts), markers)


@kernel
def tally(nodes: Ints, counted: Flags, first: int, stop: int) -> Ints:
    """How often each node from `first` to `stop` is among the `counted` of `nodes`.

    `np.bincount` would first copy them all to 64 bits.
    """
    counts = np.zeros(stop - first, np.int32)
    for entry, node in enumerate(nodes):
        if counted[entry] and node != ABSENT:
            counts[node - first] += 1
    return counts
