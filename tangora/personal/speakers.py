"""Listing, describing and removing the speakers who have enrolled."""

from dataclasses import dataclass
from pathlib import Path

from tangora.errors import TangoraError
from tangora.profile.lessons import lessons
from tangora.profile.store import Profile, speaker_names, unfinished_names
from tangora.profile.words import stored_words


@dataclass(frozen=True)
class Speaker:
    name: str
    folder: Path
    recipe: str
    n_recordings: int
    seconds: float
    held_back_words: int
    errors_before: int
    errors_after: int
    n_own_words: int
    n_lessons: int


def list_speakers() -> list[str]:
    """The names of all who have enrolled."""
    return speaker_names()


def list_unfinished_speakers() -> list[str]:
    """The names of those who have begun to record the script, and have not enrolled yet."""
    return unfinished_names()


def describe_speaker(name: str) -> Speaker:
    profile = Profile.open(name)
    facts = profile.summary()
    try:
        return Speaker(
            profile.folder.name,
            profile.folder,
            facts["recipe"],
            len(facts["takes"]),
            facts["seconds"],
            facts["held_back_words"],
            facts["errors_before"],
            facts["errors_after"],
            len(stored_words(profile.words)),
            len(lessons(profile)),
        )
    except KeyError as error:
        raise TangoraError(f"{profile.folder}: damaged: profile.json lacks {error}") from None


def remove_speaker(name: str) -> None:
    """Delete a speaker's model, recordings, words, learned writing and drafts."""
    profile = Profile.at(name)
    (profile if profile.script_progress.exists() else Profile.find(name)).remove()
