"""Pronouncing dictionaries, packed so that they load in a moment."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from tangora.lexicon.phones import Baseform
from tangora.shipped import MODELS
from tangora.storage import load_arrays, save_arrays

Lexicon = Mapping[str, tuple[Baseform, ...]]

CMUDICT = MODELS / "lexicon" / "cmudict.safetensors"
GENERATED = MODELS / "lexicon" / "generated.safetensors"

_KIND, _VERSION = "lexicon", 1
_NEXT_BASEFORM, _NEXT_WORD = b"\xfe", b"\xff"  # neither is a phone


class _Dictionary(Lexicon):
    """Splits a word's baseforms only when asked, since most words never are."""

    def __init__(self, path: Path) -> None:
        arrays, _ = load_arrays(path, _KIND, _VERSION)
        words = arrays["words"].tobytes().decode().split("\n")
        self._sounds = dict(zip(words, arrays["sounds"].tobytes().split(_NEXT_WORD), strict=True))

    def __getitem__(self, word: str) -> tuple[Baseform, ...]:
        return tuple(self._sounds[word].split(_NEXT_BASEFORM))

    def __contains__(self, word: object) -> bool:
        return word in self._sounds

    def __iter__(self) -> Iterator[str]:
        return iter(self._sounds)

    def __len__(self) -> int:
        return len(self._sounds)


def save_lexicon(lexicon: Mapping[str, Sequence[Baseform]], path: Path) -> None:
    words = "\n".join(lexicon).encode()
    sounds = _NEXT_WORD.join(map(_NEXT_BASEFORM.join, lexicon.values()))
    arrays = {"words": np.frombuffer(words, np.uint8), "sounds": np.frombuffer(sounds, np.uint8)}
    save_arrays(path, _KIND, _VERSION, arrays)


@cache
def cmudict() -> Lexicon:
    """The CMU Pronouncing Dictionary: lower-case word -> its baseforms."""
    return _Dictionary(CMUDICT)


@cache
def generated_lexicon() -> Lexicon:
    """Machine-made baseforms for the words of the default vocabulary that CMUdict lacks."""
    return _Dictionary(GENERATED)
