"""Lists of a user's own words: one a line, then a tab and its phones."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tangora.errors import TangoraError
from tangora.lexicon.phones import (
    CONSONANTS,
    SILENCE,
    VOWELS,
    Baseform,
    format_baseform,
    parse_baseform,
)
from tangora.paths import AnyPath
from tangora.storage import read_text, write_atomically

_MOST_CHARACTERS, _MOST_PHONES = 100, 200
# As in CMUdict: a word, perhaps a number in brackets, then phones, a vowel among them.
_VOWEL = f"(?:{'|'.join(VOWELS)})[012]?"
_PHONE = f"(?:{_VOWEL}|{'|'.join(CONSONANTS)})"
_SPACED = re.compile(rf"(\S+?)(?:\(\d+\))?(?=.* {_VOWEL}\b)((?: +{_PHONE}\b)+)")


@dataclass(frozen=True)
class OwnWord:
    """A word or phrase as it is to be written, and the ways in which it is said."""

    written: str
    baseforms: tuple[Baseform, ...] = ()

    @property
    def has_own_case(self) -> bool:
        """Whether its capitals are more than the style of a list, as in "McKay"."""
        return self.written not in (
            self.written.lower(),
            self.written.upper(),
            self.written.capitalize(),
        )

    def __str__(self) -> str:
        return "\t".join([self.written, *map(format_baseform, self.baseforms)])


def checked_spelling(written: str) -> str:
    written = unicodedata.normalize("NFC", " ".join(written.split()))
    if not any(map(str.isalnum, written)) or not written.isprintable():
        raise TangoraError(f"{written!r} is not a word")
    if len(written) > _MOST_CHARACTERS:
        raise TangoraError(f"{written[:20]!r}...: a word has at most {_MOST_CHARACTERS} characters")
    return written


def checked_baseform(phones: str) -> Baseform:
    try:
        baseform = parse_baseform(phones).strip(bytes([SILENCE]))
    except KeyError as error:
        raise TangoraError(f"{error} is not a phone; use CMUdict's, as in 'Z OW1 IY0'") from None
    if not 0 < len(baseform) <= _MOST_PHONES:
        raise TangoraError(f"a pronunciation has 1 to {_MOST_PHONES} phones, not {len(baseform)}")
    return baseform


def read_words(path: Path) -> list[OwnWord]:
    """Read a list in our form or CMUdict's. A word that is given no phones has no baseforms."""
    found: dict[str, list[Baseform]] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip() or line.startswith(";;;"):
            continue
        written, *sounds = _fields(line.strip())
        try:
            baseforms = found.setdefault(checked_spelling(written), [])
            baseforms += [checked_baseform(phones) for phones in sounds if phones.strip()]
        except TangoraError as error:
            raise TangoraError(f"{path}, line {number}: {error}") from None
    return [OwnWord(written, tuple(dict.fromkeys(forms))) for written, forms in found.items()]


def _fields(line: str) -> Sequence[str]:
    spaced = _SPACED.fullmatch(line) if len(line) < 1000 else None
    # "Ernst EY" is a name, and not "Ernst" said as one vowel.
    if spaced and (spaced[1].islower() or spaced[2].strip() not in VOWELS):
        return spaced.groups()
    return line.split("\t")


def read_vocabulary(path: AnyPath) -> dict[str, OwnWord]:
    """The words of a list, by their lower case."""
    words = {word.written.lower().replace("’", "'"): word for word in read_words(Path(path))}
    if not words:
        raise TangoraError(f"{path}: no words in this list")
    return words


def stored_words(path: Path) -> list[OwnWord]:
    return read_words(path) if path.exists() else []


def write_words(path: Path, words: Iterable[OwnWord]) -> None:
    ordered = sorted(words, key=lambda word: word.written.lower())
    write_atomically(path, "".join(f"{word}\n" for word in ordered).encode())
