"""Pronouncing dictionaries, packed so that they load in a moment."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import filterfalse
from pathlib import Path

import numpy as np

from tangora.lexicon.phones import Baseform
from tangora.shipped import MODELS
from tangora.storage import Arrays, load_arrays, read_text, save_arrays

Lexicon = Mapping[str, tuple[Baseform, ...]]

CMUDICT = MODELS / "lexicon" / "cmudict.safetensors"
GENERATED = MODELS / "lexicon" / "generated.safetensors"
MISSPELLINGS = MODELS / "lexicon" / "misspellings.txt"

_KIND, _VERSION = "lexicon", 1
NEXT_BASEFORM, NEXT_WORD = b"\xfe", b"\xff"  # neither is a phone


class Dictionary(Lexicon):
    """`packed` has each word's baseforms joined by NEXT_BASEFORM; most are never split."""

    def __init__(self, arrays: Arrays) -> None:
        words = arrays["words"].tobytes().decode().split("\n")
        self.packed = dict(zip(words, arrays["sounds"].tobytes().split(NEXT_WORD), strict=True))

    def __getitem__(self, word: str) -> tuple[Baseform, ...]:
        return tuple(self.packed[word].split(NEXT_BASEFORM))

    def __contains__(self, word: object) -> bool:
        return word in self.packed

    def __iter__(self) -> Iterator[str]:
        return iter(self.packed)

    def __len__(self) -> int:
        return len(self.packed)


def lexicon_arrays(lexicon: Mapping[str, Sequence[Baseform]]) -> Arrays:
    words = "\n".join(lexicon).encode()
    sounds = NEXT_WORD.join(map(NEXT_BASEFORM.join, lexicon.values()))
    return {"words": np.frombuffer(words, np.uint8), "sounds": np.frombuffer(sounds, np.uint8)}


def save_lexicon(lexicon: Mapping[str, Sequence[Baseform]], path: Path) -> None:
    save_arrays(path, _KIND, _VERSION, lexicon_arrays(lexicon))


@cache
def cmudict() -> Dictionary:
    """The CMU Pronouncing Dictionary: lower-case word -> its baseforms."""
    return Dictionary(load_arrays(CMUDICT, _KIND, _VERSION)[0])


@cache
def generated_lexicon() -> Dictionary:
    """The words of the default vocabulary that CMUdict lacks, or has too few baseforms for."""
    return Dictionary(load_arrays(GENERATED, _KIND, _VERSION)[0])


def without_misspellings(words: Iterable[str]) -> list[str]:
    """Real mail has "accomodate", so a model of it does too. A letter must not."""
    return list(filterfalse(set(read_text(MISSPELLINGS).split()).__contains__, words))
