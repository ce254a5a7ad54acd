"""A model's vocabulary: its markers, its stored form, and sentences as its ids."""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from tangora.arrays import Ints, Longs
from tangora.compiled import kernel
from tangora.text.tokens import Text

BEGIN, END, UNKNOWN = "<s>", "</s>", "<unk>"
MARKERS = (BEGIN, END, UNKNOWN)

Tokens = Sequence[str]
Sentences = Sequence[Sequence[str]]


def with_markers(words: Iterable[str]) -> list[str]:
    """A model's vocabulary: the markers, then `words` without repeats."""
    return list(dict.fromkeys((*MARKERS, *words)))


def running_text(sentences: Sentences) -> list[str]:
    """The tokens of `sentences`, with "<s>" and "</s>" round each."""
    return [token for sentence in sentences for token in (BEGIN, *sentence, END)]


def number(tokens: Tokens, ids: dict[str, int]) -> Ints:
    """The id of each token, and that of "<unk>" for strangers."""
    return np.fromiter(map(ids.get, tokens, repeat(ids[UNKNOWN])), np.int32)


def encode(sentences: Sentences, ids: dict[str, int]) -> Ints:
    """`running_text` as ids, with no string made for a token."""
    text = Text.of(sentences)
    return _enclose(text.tokens, text.bounds, number(text.words, ids), ids[BEGIN], ids[END])


@kernel
def _enclose(tokens: Ints, bounds: Longs, numbers: Ints, begin: int, end: int) -> Ints:
    stream = np.empty(len(tokens) + 2 * (len(bounds) - 1), np.int32)
    for sentence in range(len(bounds) - 1):
        shift = 2 * sentence + 1
        stream[bounds[sentence] + shift - 1], stream[bounds[sentence + 1] + shift] = begin, end
        for position in range(bounds[sentence], bounds[sentence + 1]):
            stream[position + shift] = numbers[tokens[position]]
    return stream


def pack_words(words: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode(errors="replace").split("\n")
