"""Listing, describing and removing the speakers who have enrolled."""

from dataclasses import dataclass
from pathlib import Path

from tangora.model import starter_fingerprint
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
    kept_starter: bool


def list_speakers() -> list[str]:
    """The names of all who have enrolled."""
    return speaker_names()


def list_unfinished_speakers() -> list[str]:
    """The names of those who have begun to record the script, and have not enrolled yet."""
    return unfinished_names()


def describe_speaker(name: str) -> Speaker:
    profile = Profile.open(name)
    voice = profile.voice()
    return Speaker(
        profile.folder.name,
        profile.folder,
        voice.recipe,
        len(voice.takes),
        voice.seconds,
        voice.held_back_words,
        voice.errors_before,
        voice.errors_after,
        len(stored_words(profile.words)),
        len(lessons(profile)),
        voice.kept_starter,
    )


def has_other_starter(name: str) -> bool:
    """Whether the voice was adapted from another release's starter; see `renew_voice`."""
    starter = Profile.open(name).voice().starter
    return starter is not None and starter != starter_fingerprint()


def remove_speaker(name: str) -> None:
    """Delete a speaker's model, recordings, words, learned writing and drafts."""
    profile = Profile.at(name)
    is_begun = profile.folder.exists() or profile.scratch.exists()
    (profile if is_begun else Profile.find(name)).remove()
