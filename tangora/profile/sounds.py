"""How the user gave the sound of each own word. The list of words holds only the phones."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tangora.profile.records import read_record, write_record
from tangora.profile.store import Profile

_VERSION = 1


@dataclass(frozen=True)
class Source:
    """Other spelling that says how a word sounds, and whether a recording of it was heard."""

    sounds_like: str = ""
    is_recorded: bool = False


def stored_sources(profile: Profile) -> dict[str, Source]:
    """By the written word. One that was given by its spelling or its phones has none."""
    path = _path(profile)
    return read_record(path, _VERSION, _parse) if path.exists() else {}


def set_sources(profile: Profile, changes: Mapping[str, Source]) -> None:
    """Under the lock. A blank source takes a word's away."""
    old = stored_sources(profile)
    new = {word: source for word, source in {**old, **changes}.items() if source != Source()}
    if new != old:
        write_record(_path(profile), _VERSION, words=new)


def _path(profile: Profile) -> Path:
    return profile.folder / "sounds.json"


def _parse(record: dict[str, Any]) -> dict[str, Source]:
    return {
        word: Source(str(each["sounds_like"]), bool(each["is_recorded"]))
        for word, each in dict(record["words"]).items()
    }
