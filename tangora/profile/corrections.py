"""The corrections that a user has made, and what they lead the recognizer to expect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tangora.profile.records import read_record, write_record
from tangora.profile.store import Profile
from tangora.profile.words import stored_words

_VERSION = 1
# Their phrases then fill about half of the cache, and leave the rest to the letter in hand.
_MOST_KEPT = 200


@dataclass(frozen=True)
class Correction:
    """Some seconds of a draft, for which `heard` was written in place of what was said.

    Attributes
    ----------
    phrase
        The spoken words, with up to two neighbours on each side.
    names
        The names and rare words in it, as they are written.
    added
        Those of them that this correction made the user's own.
    take
        The name of its sound among the waiting takes.
    is_guests
        Whether a guest made it. Its names are then in no list, and only guests have them.
    """

    draft: str
    start_seconds: float
    end_seconds: float
    heard: str
    phrase: str
    names: tuple[str, ...]
    added: tuple[str, ...]
    take: str
    is_guests: bool = False


def stored_corrections(profile: Profile) -> list[Correction]:
    """Oldest first."""
    path = profile.corrections
    return read_record(path, _VERSION, _parse) if path.exists() else []


def write_corrections(profile: Profile, corrections: Sequence[Correction]) -> None:
    write_record(profile.corrections, _VERSION, corrections=corrections[-_MOST_KEPT:])


def own_names(profile: Profile) -> set[str]:
    """The words of the profile's list, and those that guests have brought."""
    guests = (name for each in stored_corrections(profile) if each.is_guests for name in each.names)
    return {*guests, *(word.written for word in stored_words(profile.words))}


def expectations(profile: Profile) -> tuple[list[str], list[str]]:
    """The names and the phrases that corrections have brought.

    A name counts until it is itself corrected, or is removed from the user's words.
    """
    own = own_names(profile)
    names: set[str] = set()
    kept: list[Correction] = []
    for correction in stored_corrections(profile):
        rejected = set(correction.heard.split()).difference(correction.names)
        if rejected & names:
            kept = [each for each in kept if rejected.isdisjoint(each.names)]
        if own.issuperset(correction.names):
            kept.append(correction)
        names = (names - rejected) | own.intersection(correction.names)
    return sorted(names), [each.phrase for each in kept]


def _parse(record: dict[str, Any]) -> list[Correction]:
    return [
        Correction(
            str(each["draft"]),
            float(each["start_seconds"]),
            float(each["end_seconds"]),
            str(each["heard"]),
            str(each["phrase"]),
            tuple(map(str, each["names"])),
            tuple(map(str, each["added"])),
            f"{int(each['take'], 16):016x}",  # it becomes a file's name
            bool(each.get("is_guests")),
        )
        for each in record["corrections"]
    ]
