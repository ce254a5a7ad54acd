"""A user's own words: names, jargon and phrases. With no speaker they serve everyone."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.audio.recordings import Recording
from tangora.audio.samples import checked_samples
from tangora.errors import TangoraError
from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.letter_to_sound import default_letter_to_sound
from tangora.model import AcousticModel
from tangora.paths import AnyPath
from tangora.personal.from_spoken_sample import baseform_heard
from tangora.profile.sounds import Source, set_sources
from tangora.profile.store import Profile
from tangora.profile.words import (
    OwnWord,
    checked_baseform,
    checked_spelling,
    read_words,
    stored_words,
    write_words,
)
from tangora.recognition.entries import sounds_of, spelled_sounds
from tangora.recognition.recognizer import Recognizer
from tangora.text.normalise import spoken_words

_N_READINGS = 30
_MOST_SAMPLE_SECONDS = 15


def add_word(
    written: str,
    *,
    sounds_like: str | None = None,
    phones: str | Iterable[str] = (),
    audio: AnyPath | Floats | None = None,
    heard_as: str = "",
    speaker: str | None = None,
) -> OwnWord:
    """Add a word or phrase, or give one that was added before its new sound, if one is given.

    Parameters
    ----------
    written
        As it is to be written, such as "McKinsey". Its spelling alone is enough.
    sounds_like
        Other spelling that says how it sounds, such as "shiv awn" for "Siobhan".
    phones
        Its pronunciations in CMUdict's phones, each such as "SH AH0 V AO1 N".
    audio
        A recording of the word alone, or its 16 kHz samples, to refine the pronunciation by.
    heard_as
        What `audio` was mistaken for, which may be nearer to its sound than the spelling is.
    """
    profile, written = Profile.open(speaker), checked_spelling(written)
    baseforms = [
        checked_baseform(each) for each in ([phones] if isinstance(phones, str) else phones)
    ]
    if not baseforms and sounds_like is None and audio is None:
        for word in stored_words(profile.words):
            if word.written == written:
                return word
    if sounds_like is not None or not baseforms:
        baseforms += spelled_sounds(sounds_like or written)
    word = OwnWord(written, tuple(dict.fromkeys(baseforms)))
    if audio is not None:
        model = Recognizer(speaker, quality="fast").model
        word = with_sample(word, audio, sounds_like or written, heard_as, model)
    store_words(profile, [word], Source(sounds_like or "", audio is not None))
    return word


def list_words(speaker: str | None = None) -> list[OwnWord]:
    return stored_words(Profile.open(speaker).words)


def remove_word(written: str, *, speaker: str | None = None) -> None:
    """Forget a word. Its capitals matter only where two words differ in nothing else."""
    profile, written = Profile.open(speaker), checked_spelling(written)
    with profile.editing():
        words = stored_words(profile.words)
        alike = [word for word in words if word.written.casefold() == written.casefold()]
        doomed = [word for word in alike if word.written == written] or alike
        if not doomed:
            raise TangoraError(f"{written!r} is not among the words of {speaker or 'everyone'}")
        write_words(profile.words, (word for word in words if word not in doomed))
        set_sources(profile, {word.written: Source() for word in doomed})


def import_words(path: AnyPath, *, speaker: str | None = None) -> list[OwnWord]:
    """Add the words of a list, or none if one is bad, and return those that are new or changed.

    A word that was added before keeps its sound unless the list gives phones for it.
    """
    profile, listed = Profile.open(speaker), read_words(Path(path))
    known = {word.written for word in stored_words(profile.words)}
    try:
        words = [
            OwnWord(word.written, word.baseforms or spelled_sounds(word.written))
            for word in listed
            if word.baseforms or word.written not in known
        ]
    except TangoraError as error:
        raise TangoraError(f"{path}: {error}") from None
    store_words(profile, words, Source())
    return words


def store_words(profile: Profile, words: Sequence[OwnWord], source: Source) -> None:
    with profile.editing():
        merged = {word.written: word for word in [*stored_words(profile.words), *words]}
        write_words(profile.words, merged.values())
        set_sources(profile, {word.written: source for word in words})


def with_sample(
    word: OwnWord, audio: AnyPath | Floats, text: str, heard_as: str, model: AcousticModel
) -> OwnWord:
    """The word with the pronunciation that is heard in `audio` first. `text` spells its sound."""
    if isinstance(audio, np.ndarray):
        samples, audio = checked_samples(audio), "the sample"
    else:
        samples = read_samples(Recording(Path(audio)))
    if len(samples) > _MOST_SAMPLE_SECONDS * SAMPLE_RATE:
        raise TangoraError(f"{audio}: a sample is the word alone, at most {_MOST_SAMPLE_SECONDS} s")
    readings = dict.fromkeys([*word.baseforms, *sounds_of(heard_as)], 0.0)
    spoken = spoken_words(text)
    if len(spoken) == 1 and spoken[0] not in cmudict() and sounds_of(text):
        readings = dict(default_letter_to_sound().pronounce(spoken[0], _N_READINGS)) | readings
    baseform = baseform_heard(samples, readings, model)
    if baseform is None:
        raise TangoraError(f"{audio}: no word can be heard in it")
    return OwnWord(word.written, tuple(dict.fromkeys([baseform, *word.baseforms])))
