"""Sentences to n-gram counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tangora.arrays import Flags, Longs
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
    counts: Longs
    has_markers: bool = True

    @cached_property
    def is_longest(self) -> Flags:
        """(n_nodes,) The n-grams that cannot grow leftwards: each word of the text ends one."""
        longest = np.zeros(len(self.counts), np.bool_)
        longest[1 + self.words.index(BEGIN)] = True
        for level in self.trie.levels[2:]:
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
    plain = stream[~commands]
    if len(plain) < len(stream):
        stream = np.concatenate([plain, stream])
    # Whether to count the n-gram that ends at each position.
    counted = np.concatenate([np.ones(len(plain), np.bool_), commands])[: len(stream)]
    predicted = stream != ids[BEGIN]
    nodes = 1 + stream
    if not markers:
        predicted &= stream != ids[END]
        nodes[~predicted] = ABSENT

    trie = Trie.of_words(len(words))
    counts = [np.bincount(nodes[counted & predicted], minlength=len(trie.words))]
    for _ in range(1, order):
        first_new = len(trie.words)
        trie, nodes = trie.extended(np.where(predicted, np.roll(nodes, 1), ABSENT), stream)
        counted |= np.roll(counted, 1)  # a longer n-gram reaches back to an earlier command
        found = nodes[counted & (nodes != ABSENT)]
        counts.append(np.bincount(found, minlength=len(trie.words))[first_new:])
    return Counts(words, trie, np.concatenate(counts), markers)
