"""Lists of a user's own words: one a line, then a tab and its phones."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tangora.errors import TangoraError
from tangora.lexicon.phones import SILENCE, Baseform, format_baseform, parse_baseform
from tangora.lexicon.pronouncing import pronounce
from tangora.paths import AnyPath
from tangora.profile.word_lists import fields_of, listed_lines
from tangora.storage import read_text, write_atomically
from tangora.text.normalise import spoken_words

_MOST_CHARACTERS, _MOST_PHONES = 100, 200
_NUMBERED = re.compile(r"(?<=\S)\(\d+\)$")  # as CMUdict marks a word's further pronunciations
_PLAIN_OR_MARKUP = re.compile(r"[a-z']+|<.*>|\[.*\]")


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
    for number, line in listed_lines(path):
        try:
            written, *sounds = fields_of(line)
            written = checked_spelling(written)
            if sounds and (plain := _NUMBERED.sub("", written)) in found:
                written = plain
            found.setdefault(written, []).extend(map(checked_baseform, sounds))
        except TangoraError as error:
            raise _at(path, number, error) from None
    return [OwnWord(written, tuple(dict.fromkeys(forms))) for written, forms in found.items()]


def _at(path: Path, number: int, error: TangoraError) -> TangoraError:
    return TangoraError(f"{path}, line {number}: {error}")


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
    lines = map(str.strip, read_text(path).split("\n")) if path.exists() else ()
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        written, *sounds = line.split("\t")
        try:
            words.append(OwnWord(checked_spelling(written), tuple(map(checked_baseform, sounds))))
        except TangoraError as error:
            raise _at(path, number, error) from None
    return words


def write_words(path: Path, words: Iterable[OwnWord]) -> None:
    ordered = sorted(words, key=lambda word: word.written.lower())
    write_atomically(path, "".join(f"{word}\n" for word in ordered).encode())
