"""Enrolment as the command, the page and Python all do it."""

from pathlib import Path

from tangora.document.locales import locale_named
from tangora.errors import TangoraError
from tangora.paths import Paths, as_paths
from tangora.personal.enrolment_report import EnrolmentReport
from tangora.personal.voice_training import train_voice
from tangora.personal.writing import get_locale, set_locale
from tangora.profile.store import Profile
from tangora.profile.waiting import drop_take, waiting_takes
from tangora.progress import Progress, silent
from tangora.training.classic import ClassicRecipe


def enroll(
    name: str,
    paths: Paths = (),
    *,
    recipe: str | ClassicRecipe | None = None,
    speaker: str | None = None,
    starter: Path | str | None = None,
    locale: str | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> EnrolmentReport:
    """Learn a voice from these recordings, those learned before, and those that wait.

    Sentences of the script, and the sound of corrections, wait in the profile until this is called.

    Parameters
    ----------
    paths
        Folders of recordings with same-name .txt files, single recordings, manifests or corpora.
    recipe
        "learned" adapts the starter model. "classic" trains on this speaker alone, and a
        `ClassicRecipe` says how. By default, that of the voice in use, or "learned". Another
        recipe's voice is kept beside the one in use, and takes over only if it is no worse.
    speaker
        Whose rows to take from a manifest of several speakers; by default, those of `name`.
    starter
        A model to adapt in place of the shipped one. It also checks recordings against texts.
    locale
        "en-GB" or "en-US", to keep for this speaker. By default, the one in force now is kept.
    """
    profile, locale = Profile.for_enrolling(name), locale and locale_named(locale).name
    waiting = {take: take.stat().st_mtime_ns for take in waiting_takes(profile)}
    if not (offered := [*as_paths(paths), *waiting]) and not profile.summary().takes:
        raise TangoraError(f"nothing new has been recorded for {name}")
    report = train_voice(
        name, offered, recipe=recipe, speaker=speaker, starter=starter, jobs=jobs, progress=progress
    )
    with profile.locked():
        for take in waiting_takes(profile):
            if waiting.get(take) == take.stat().st_mtime_ns:  # and not recorded again meanwhile
                drop_take(profile, take.stem)
    set_locale(locale or get_locale(name), speaker=name)
    return report


adapt_voice = enroll
