"""Which sentences of the enrolment script a speaker has read or skipped, by their keys."""

from collections.abc import Collection, Mapping
from typing import Any, Literal

from tangora.profile.records import read_record, write_record
from tangora.profile.store import Profile

State = Literal["unread", "read", "skipped"]

_VERSION = 1


def stored_states(profile: Profile) -> dict[str, State]:
    path = profile.script_progress
    return read_record(path, _VERSION, _parse) if path.exists() else {}


def write_states(profile: Profile, states: Mapping[str, State]) -> None:
    profile.store_name()
    write_record(profile.script_progress, _VERSION, sentences=states)


def mark_unread(profile: Profile, keys: Collection[str]) -> None:
    states = stored_states(profile)
    if not states.keys().isdisjoint(keys):
        write_states(profile, {key: state for key, state in states.items() if key not in keys})


def _parse(record: dict[str, Any]) -> dict[str, State]:
    states = dict(record["sentences"])
    return {key: "read" if state == "read" else "skipped" for key, state in states.items()}
