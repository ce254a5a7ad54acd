"""Pronouncing dictionaries in CMUdict's format."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from tangora.lexicon.phones import Baseform, parse_baseform
from tangora.shipped import MODELS
from tangora.storage import read_text

Lexicon = Mapping[str, tuple[Baseform, ...]]

_ENTRY = re.compile(r"^([^\s(]+)\S* ([^#\n]+)", re.MULTILINE)


class _Dictionary(Lexicon):
    """Parses a word's phones only when asked, since most words never are."""

    def __init__(self, path: Path) -> None:
        self._phones: dict[str, str] = {}
        for word, phones in _ENTRY.findall(read_text(path)):
            earlier = self._phones.get(word)
            self._phones[word] = f"{earlier}|{phones}" if earlier else phones

    def __getitem__(self, word: str) -> tuple[Baseform, ...]:
        return tuple(map(parse_baseform, self._phones[word].split("|")))

    def __contains__(self, word: object) -> bool:
        return word in self._phones

    def __iter__(self) -> Iterator[str]:
        return iter(self._phones)

    def __len__(self) -> int:
        return len(self._phones)


@cache
def cmudict() -> Lexicon:
    """The CMU Pronouncing Dictionary: lower-case word -> its baseforms."""
    return _Dictionary(MODELS / "lexicon" / "cmudict.dict.gz")


@cache
def generated_lexicon() -> Lexicon:
    """Machine-made baseforms for the words of the default vocabulary that CMUdict lacks."""
    return _Dictionary(MODELS / "lexicon" / "generated.dict")
