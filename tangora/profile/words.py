"""Lists of a user's own words: one a line, then a tab and its phones."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tangora.errors import TangoraError
from tangora.lexicon.phones import (
    PHONES,
    SILENCE,
    VOWELS,
    Baseform,
    format_baseform,
    parse_baseform,
)
from tangora.paths import AnyPath
from tangora.spelling.pronouncing import pronounce
from tangora.storage import write_atomically
from tangora.text.normalise import spoken_words
from tangora.textfiles import read_text

_MOST_CHARACTERS, _MOST_PHONES = 100, 200
_LARGEST_LIST_MEGABYTES, _LONGEST_LINE = 64, 10_000
# CMUdict numbers a word's further pronunciations, and has remarks after some.
_NUMBERED = re.compile(r"(?<=\S)\(\d+\)$")
_REMARK = " #"
# Kaldi's lexicons list silence and noises among their words.
_NOISE = re.compile(r"[<\[!]\S+\s+(SIL|SPN|NSN)", re.I)
_PLAIN_OR_MARKUP = re.compile(r"[a-z']+|<.*>|\[.*\]")
_STRESSED = re.compile(rf"({'|'.join(VOWELS)})[012]", re.I)
_PHONES = {*PHONES, *VOWELS}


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
    """Read a list in our form or a lexicon's. A word that is given no phones has no baseforms."""
    found: dict[str, list[Baseform]] = {}
    for number, line in _lines(path):
        try:
            if len(line) > _LONGEST_LINE:
                raise TangoraError(f"longer than {_LONGEST_LINE:,} characters")
            if line.startswith(";;;") or _NOISE.fullmatch(line):
                continue
            written, *sounds = _fields(line)
            written = checked_spelling(written)
            if sounds and (plain := _NUMBERED.sub("", written)) in found:
                written = plain
            found.setdefault(written, []).extend(map(checked_baseform, sounds))
        except TangoraError as error:
            raise _at(path, number, error) from None
    return [OwnWord(written, tuple(dict.fromkeys(forms))) for written, forms in found.items()]


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = map(str.strip, read_text(path, _LARGEST_LIST_MEGABYTES).split("\n"))
    return ((number, line) for number, line in enumerate(lines, 1) if line)


def _at(path: Path, number: int, error: TangoraError) -> TangoraError:
    return TangoraError(f"{path}, line {number}: {error}")


def _fields(line: str) -> Sequence[str]:
    """The word, and then each of its pronunciations."""
    word, *rest = line.partition(_REMARK)[0].split()
    written, *sounds = (cell for cell in map(str.strip, line.split("\t")) if cell)
    if not sounds:
        return [word, " ".join(rest)] if _are_phones(word, rest) else [written]
    is_a_phone_a_cell = all(len(cell.split()) == 1 for cell in sounds)
    # Several vowels alone are several ways to say a word such as "a".
    if is_a_phone_a_cell and any(cell.upper()[:2] not in VOWELS for cell in sounds):
        return [written, " ".join(sounds)]
    return [written, *sounds]


def _are_phones(word: str, rest: Sequence[str]) -> bool:
    """Whether what follows a word is meant for its sound, and is not more of a phrase."""
    if any(map(_STRESSED.fullmatch, rest)):
        return True
    # "Ernst EY" is a name, and not "Ernst" said as one vowel. Nor are "uh oh" and "Plan B" sounds.
    phones = [each.upper() for each in rest] if len(rest) > 2 else rest
    is_long_enough = word.islower() or len(rest) > 1
    return is_long_enough and _PHONES.issuperset(phones) and not set(VOWELS).isdisjoint(phones)


def read_vocabulary(path: AnyPath) -> dict[str, OwnWord]:
    """The words of a list, by their lower case."""
    words = {word.written.lower().replace("’", "'"): word for word in read_words(Path(path))}
    if not words:
        raise TangoraError(f"{path}: no words in this list")
    for token, word in words.items():
        if word.baseforms or _PLAIN_OR_MARKUP.fullmatch(token):
            continue
        if not all(map(pronounce, spoken_words(token) or [token])):
            raise TangoraError(f"{path}: cannot tell how {word.written!r} is said; give its phones")
    return words


def stored_words(path: Path) -> list[OwnWord]:
    """Exactly what `write_words` wrote, with none of the guesses that other lists need."""
    words = []
    for number, line in _lines(path) if path.exists() else ():
        written, *sounds = line.split("\t")
        try:
            words.append(OwnWord(checked_spelling(written), tuple(map(checked_baseform, sounds))))
        except TangoraError as error:
            raise _at(path, number, error) from None
    return words


def write_words(path: Path, words: Iterable[OwnWord]) -> None:
    ordered = sorted(words, key=lambda word: word.written.lower())
    write_atomically(path, "".join(f"{word}\n" for word in ordered).encode())
