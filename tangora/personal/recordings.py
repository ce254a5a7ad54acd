"""The recordings that a speaker's voice learns from: listing them, and taking some out."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import soundfile

from tangora.errors import TangoraError
from tangora.profile.script import mark_unread
from tangora.profile.store import Profile
from tangora.profile.voice import Origin
from tangora.profile.waiting import drop_take, waiting_takes
from tangora.storage import read_text, writing


@dataclass(frozen=True)
class StoredRecording:
    """One recording in a profile.

    Attributes
    ----------
    path
        Its sound, as FLAC.
    seconds, text
        None and "" if their file is missing or damaged.
    source
        The file that it was enrolled from; "" if it was recorded by tangora, or that is not known.
    added
        An ISO time, which the recordings of one enrolment share; "" if it is not known.
    is_doubtful
        Whether it sounded like another person at the last enrolment.
    is_waiting
        Whether no voice has learned from it yet.
    """

    id: str
    path: Path
    seconds: float | None
    text: str
    source: str
    added: str
    is_doubtful: bool
    is_waiting: bool


def list_recordings(name: str) -> list[StoredRecording]:
    """Oldest first, and those that wait for the next enrolment last."""
    profile = Profile.open(name)
    stored = [
        _described(profile, profile.recordings / f"{stem}.flac", origin)
        for stem, origin in profile.summary().takes.items()
    ]
    return stored + [
        _described(profile, path, Origin(added=_time_of(path))) for path in waiting_takes(profile)
    ]


def drop_recordings(name: str, ids: Iterable[str]) -> None:
    """Delete recordings. A voice keeps what it learned from them until `enroll(name)`.

    The id that a recording had while it waited still stands for it.
    """
    profile, given = Profile.open(name), {ids} if isinstance(ids, str) else set(ids)
    with profile.editing(), writing(profile.folder):
        summary, waiting = profile.summary(), {path.stem for path in waiting_takes(profile)}
        waited = {_waited_as(profile, origin): stem for stem, origin in summary.takes.items()}
        dropped = {id if id in waiting or not id else waited.get(id, id) for id in given}
        if unknown := dropped - summary.takes.keys() - waiting:
            raise TangoraError(f"{profile.name} has no recording {min(unknown)!r}")
        kept = {stem: origin for stem, origin in summary.takes.items() if stem not in dropped}
        if kept != summary.takes:
            profile.store_summary(replace(summary, takes=kept))
        for stem in dropped & waiting:
            drop_take(profile, stem)
        left = (waiting - dropped) | {key for key, stem in waited.items() if stem in kept}
        mark_unread(profile, (waiting | waited.keys()) - left)


def _waited_as(profile: Profile, origin: Origin) -> str:
    """Its name among the waiting takes, if it was ever one."""
    folder, _, stem = origin.source.partition("/")
    return stem if folder == profile.waiting.name else ""


def _described(profile: Profile, path: Path, origin: Origin) -> StoredRecording:
    seconds, text = None, ""
    with suppress(soundfile.SoundFileError):
        seconds = soundfile.info(path).duration
    with suppress(TangoraError):
        text = " ".join(read_text(path.with_suffix(".txt")).split())
    source = "" if _waited_as(profile, origin) else origin.source
    is_waiting = path.parent == profile.waiting
    return StoredRecording(
        path.stem, path, seconds, text, source, origin.added, origin.is_doubtful, is_waiting
    )


def _time_of(path: Path) -> str:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat(timespec="seconds")
