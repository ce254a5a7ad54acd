"""Words that the recognizer knows in two spellings, which no sound tells apart."""

from collections.abc import Iterable

_IN_FULL = {
    "mr": "mister",
    "mrs": "missus",
    "dr": "doctor",
    "a.m.": "a m",
    "p.m.": "p m",
    "pm": "p m",
}


def in_full(phrases: Iterable[str]) -> list[str]:
    """The words of spoken phrases, in the one spelling by which they are compared."""
    return " ".join(_IN_FULL.get(word, word) for word in " ".join(phrases).split()).split()
