"""A user's house style: locale and replacements. With no speaker they serve everyone."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tangora.document.letter import Letter, typed_words
from tangora.document.locales import locale_named
from tangora.errors import TangoraError
from tangora.language.counting.model import NgramModel
from tangora.language.files import default_language_model, load_language_model
from tangora.paths import version_of
from tangora.profile.store import Profile
from tangora.profile.writing import checked_phrase, checked_text, store_writing, stored_writing
from tangora.recognition.entries import spelled_sounds
from tangora.recognition.preferences import Preferences
from tangora.text.british import american
from tangora.text.normalise import spoken_words


def get_locale(speaker: str | None = None) -> str:
    """The speaker's own; or else the one set for everyone; or else the system's."""
    return Preferences.of(speaker).locale


def set_locale(locale: str, *, speaker: str | None = None) -> None:
    """Keep "en-GB" or "en-US" for later letters."""
    profile, name = Profile.open(speaker), locale_named(locale).name
    with profile.editing():
        store_writing(profile, replace(stored_writing(profile), locale=name))


def add_replacement(phrase: str, text: str, *, speaker: str | None = None) -> str:
    """Write `text`, which may have many lines, whenever `phrase` is said. Returns its words."""
    profile, said, text = Profile.open(speaker), checked_phrase(phrase), checked_text(text)
    spelled_sounds(said)
    with profile.editing():
        writing = stored_writing(profile)
        store_writing(profile, replace(writing, replacements={**writing.replacements, said: text}))
    return said


def list_replacements(speaker: str | None = None) -> dict[str, str]:
    return dict(sorted(stored_writing(Profile.open(speaker)).replacements.items()))


def remove_replacement(phrase: str, *, speaker: str | None = None) -> None:
    profile, said = Profile.open(speaker), checked_phrase(phrase)
    with profile.editing():
        writing = stored_writing(profile)
        if said not in writing.replacements:
            raise TangoraError(f"{said!r} is not among the replacements of {speaker or 'everyone'}")
        others = {key: text for key, text in writing.replacements.items() if key != said}
        store_writing(profile, replace(writing, replacements=others))


def format_text(
    spoken: str, *, speaker: str | None = None, locale: str | None = None, style: str = "clean"
) -> Letter:
    """The letter that typed words would give if they were dictated, and all heard right.

    Examples
    --------
    >>> print(format_text("it costs nine pounds fifty", locale="en-GB"))  # doctest: +SKIP
    It costs £9.50.
    """
    preferences = Preferences.of(speaker, locale)
    learned = preferences.language_model
    model = _loaded(learned, version_of(learned)) if learned else default_language_model()
    own = {_as_said(word.written): word.written for word in preferences.own_words}
    words = [
        replace(word, written=written) if written not in (None, word.spoken) else word
        for word in typed_words(spoken)
        for written in [own.get(american(word.spoken))]
    ]
    formatter = preferences.formatter(model)
    return formatter.format(formatter.name_strangers(words), style)


@lru_cache(maxsize=1)
def _loaded(path: Path, _version: object) -> NgramModel:
    """Loading takes far longer than formatting a letter."""
    return load_language_model(path)


def _as_said(written: str) -> str:
    return american(" ".join(spoken_words(written)))
