"""Listing, describing and removing the speakers who have enrolled, and choosing their voice."""

from dataclasses import dataclass, replace
from pathlib import Path

from tangora.errors import TangoraError
from tangora.model import AcousticModel, starter_fingerprint
from tangora.profile.lessons import lessons
from tangora.profile.store import Profile, speaker_names, unfinished_names
from tangora.profile.words import stored_words


@dataclass(frozen=True)
class KeptVoice:
    """`is_outdated` says that recordings have been added or dropped since it was trained."""

    name: str
    is_in_use: bool
    is_outdated: bool
    seconds: float
    held_back_words: int
    held_back_errors: int


@dataclass(frozen=True)
class Speaker:
    """The recipe and the figures are those of the voice in use."""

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
    voices: tuple[KeptVoice, ...]


def list_speakers() -> list[str]:
    """The names of all who have enrolled."""
    return speaker_names()


def has_enrolled(name: str) -> bool:
    """Whether `list_speakers` has this name, however it is typed."""
    return Profile.at(name).exists


def list_unfinished_speakers() -> list[str]:
    """The names of those who have begun to record the script, and have not enrolled yet."""
    return unfinished_names()


def describe_speaker(name: str) -> Speaker:
    profile = Profile.open(name)
    summary, voice = profile.summary(), profile.voice()
    voices = (
        KeptVoice(
            each.name,
            each.name == summary.in_use,
            set(each.takes) != set(summary.takes),
            each.seconds,
            each.held_back_words,
            each.held_back_errors,
        )
        for each in summary.voices
    )
    return Speaker(
        profile.name or name,
        profile.folder,
        voice.recipe,
        len(summary.takes),
        voice.seconds,
        voice.held_back_words,
        voice.errors_before,
        voice.errors_after,
        len(stored_words(profile.words)),
        len(lessons(profile)),
        voice.kept_starter,
        tuple(voices),
    )


def use_voice(name: str, voice: str) -> None:
    """Listen from now on with another of the voices that a speaker has. Nothing is trained."""
    profile = Profile.open(name)
    with profile.editing():
        summary = profile.summary()
        if not (chosen := summary.voice(voice)):
            kept = ", ".join(each.name for each in summary.voices)
            raise TangoraError(f"{profile.name} has no voice called {voice!r}; they have {kept}")
        AcousticModel.load(profile.folder / chosen.model)  # a damaged one must not take over
        profile.store_summary(replace(summary, in_use=chosen.name))


def has_other_starter(name: str) -> bool:
    """Whether the voice was adapted from another release's starter; see `renew_voice`."""
    starter = Profile.open(name).voice().starter
    return starter is not None and starter != starter_fingerprint()


def remove_speaker(name: str) -> None:
    """Delete a speaker's model, recordings, words, learned writing and drafts."""
    profile = Profile.at(name)
    is_begun = profile.folder.exists() or profile.scratch.exists()
    (profile if is_begun else Profile.find(name)).remove()
