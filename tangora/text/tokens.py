"""Sentences held as numbers: four bytes to a token, where a list of strings takes sixty."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise
from typing import overload

import numpy as np
from numpy.typing import NDArray

from tangora.arrays import Flags, Ints, Longs
from tangora.compiled import lean_kernel

Bytes = NDArray[np.uint8]

_WIDE_SPACE = re.compile(r"[^\S\x00-\x7f]")
_IS_SPACE = np.array([code < 128 and chr(code).isspace() for code in range(256)])
_LINE_FEED = ord("\n")
_FIRST_TABLE_SIZE = 2**18
_BYTES_IN_CODE = 7
_CLASHING = -(2**63)
_SCATTER = 0x2545F4914F6CDD1D


@dataclass(frozen=True, eq=False)
class Text(Sequence[list[str]]):
    """A sequence of sentences, each a list of tokens.

    Attributes
    ----------
    words
        The distinct tokens, in the order in which they first occur.
    tokens : (n_tokens,)
        Indices into `words`.
    bounds : (n_sentences + 1,)
        Sentence ``n`` is ``tokens[bounds[n]:bounds[n + 1]]``.
    """

    words: Sequence[str]
    tokens: Ints
    bounds: Longs

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> "Text":
        if isinstance(sentences, Text):
            return sentences
        ids: dict[str, int] = defaultdict(count().__next__)
        bounds = [0]

        def noting_ends() -> Iterator[Sequence[str]]:
            for sentence in sentences:
                bounds.append(bounds[-1] + len(sentence))
                yield sentence

        tokens = np.fromiter(map(ids.__getitem__, chain.from_iterable(noting_ends())), np.int32)
        return cls(list(ids), tokens, np.array(bounds))

    @classmethod
    def of_lines(cls, text: str) -> "Text":
        """Each line that is not blank, split at white space, with no string made for a token."""
        content = (text if text.isascii() else _WIDE_SPACE.sub(" ", text)).encode() + b"\n"
        characters = np.frombuffer(content, np.uint8)
        # Room for the worst case; memory that is never touched costs nothing.
        tokens = np.empty(len(content) // 2 + 1, np.int32)
        bounds = np.zeros(len(tokens) + 1, np.int64)
        size, n_words = _FIRST_TABLE_SIZE, -1
        while n_words < 0:
            slots, spans = np.zeros((size, 2), np.int64), np.empty((size // 2, 2), np.int64)
            n_words, n_lines = _split(characters, _IS_SPACE, slots, spans, tokens, bounds)
            size *= 8
        places = map(slice, *spans[:n_words].T.tolist())
        words = [content[place].decode() for place in places]
        return cls(words, tokens[: bounds[n_lines]], bounds[: n_lines + 1])

    def commonest(self) -> list[str]:
        """`words` by falling frequency. In a tie the earlier leads."""
        ranks = np.argsort(-np.bincount(self.tokens), kind="stable")
        return [self.words[word] for word in ranks.tolist()]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[list[str]]:
        return (self._between(start, stop) for start, stop in pairwise(self.bounds.tolist()))

    @overload
    def __getitem__(self, index: int) -> list[str]: ...
    @overload
    def __getitem__(self, index: slice) -> list[list[str]]: ...
    def __getitem__(self, index: int | slice) -> list[str] | list[list[str]]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[number] for number in chosen]
        return self._between(self.bounds[chosen], self.bounds[chosen + 1])

    def _between(self, start: int, stop: int) -> list[str]:
        return [self.words[word] for word in self.tokens[start:stop].tolist()]


@lean_kernel
def _split(
    text: Bytes, is_space: Flags, slots: Longs, spans: Longs, tokens: Ints, bounds: Longs
) -> tuple[int, int]:
    """Fill `tokens` and `bounds`, and `spans` with where each word first stands.

    `slots` is an open hash table of (code, word). Returns the numbers of words and of lines, or
    -1 words if `spans` is too short.
    """
    n_words = n_lines = n_tokens = start = code = 0
    for position, character in enumerate(text):
        if not is_space[character]:
            code = code * 257 + character + 1
            continue
        if position > start:
            # The code of a short word is the word itself. Others may clash, so they are marked.
            code = code if position - start <= _BYTES_IN_CODE else code | _CLASHING
            slot = ((code * _SCATTER) >> 32) & (len(slots) - 1)
            while slots[slot, 0] and not (
                slots[slot, 0] == code
                and (code > 0 or _same(text, spans[slots[slot, 1]], start, position))
            ):
                slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot, 0]:
                if n_words == len(spans):
                    return -1, 0
                slots[slot, 0], slots[slot, 1] = code, n_words
                spans[n_words, 0], spans[n_words, 1] = start, position
                n_words += 1
            tokens[n_tokens] = slots[slot, 1]
            n_tokens += 1
        if character == _LINE_FEED and n_tokens > bounds[n_lines]:
            n_lines += 1
            bounds[n_lines] = n_tokens
        start, code = position + 1, 0
    return n_words, n_lines


@lean_kernel
def _same(text: Bytes, span: Longs, start: int, stop: int) -> bool:
    if span[1] - span[0] != stop - start:
        return False
    differences = 0
    for offset in range(stop - start):
        differences |= text[span[0] + offset] ^ text[start + offset]
    return differences == 0
