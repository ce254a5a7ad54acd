"""How someone wants their letters written: the locale, and replacements for their own phrases."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tangora.document.locales import LOCALES
from tangora.errors import TangoraError
from tangora.profile.records import read_record, write_record
from tangora.profile.store import Profile
from tangora.text.normalise import spoken_words

_VERSION = 1
LONGEST_PHRASE_WORDS, LONGEST_TEXT_CHARACTERS = 12, 100_000
# They would act as keys in a terminal, or in a program that is typed into. Tab and line feed may.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Writing:
    """With no locale, that of the shared profile or else of the system holds."""

    locale: str | None = None
    replacements: Mapping[str, str] = field(default_factory=dict)


def stored_writing(profile: Profile) -> Writing:
    return read_record(profile.writing, _VERSION, _parse) if profile.writing.exists() else Writing()


def store_writing(profile: Profile, writing: Writing) -> None:
    """Under the lock."""
    write_record(profile.writing, _VERSION, **vars(writing))


def checked_phrase(phrase: str) -> str:
    """The words that are said for `phrase`."""
    words = spoken_words(phrase)
    if not 0 < len(words) <= LONGEST_PHRASE_WORDS:
        raise TangoraError(
            f"a phrase has 1 to {LONGEST_PHRASE_WORDS} words; {phrase[:80]!r} has not"
        )
    return " ".join(words)


def checked_text(text: str) -> str:
    text = "\n".join(line.rstrip() for line in text.replace("\r\n", "\n").split("\n"))
    if not text.strip():
        raise TangoraError("a replacement needs some text")
    if len(text) > LONGEST_TEXT_CHARACTERS:
        raise TangoraError(f"a replacement holds {LONGEST_TEXT_CHARACTERS:,} characters at most")
    if control := _CONTROL.search(text):
        raise TangoraError(f"a replacement cannot hold the character {control[0]!a}")
    return text


def _parse(record: dict[str, Any]) -> Writing:
    locale, pairs = record["locale"], dict(record["replacements"]).items()
    if locale not in (None, *LOCALES) or not all(isinstance(text, str) for _, text in pairs):
        raise ValueError("not a locale and texts")
    return Writing(locale, {checked_phrase(phrase): checked_text(text) for phrase, text in pairs})
