"""Bringing a voice up to date from its stored recordings: for a new starter, or for `best`."""

import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tangora.errors import EnrolmentError, TangoraError
from tangora.model import starter_fingerprint
from tangora.personal.speakers import has_other_starter
from tangora.profile.heads import lacks_head
from tangora.profile.store import Profile
from tangora.progress import Progress, silent

# A voice whose recordings have been lost must not give way to one made from the few that are left.
_LEAST_SHARE_USABLE = 0.9

_log = logging.getLogger(__name__)
# Those that met a full disk or another writer. A server must not try again at every request.
_put_off: set[Path] = set()


def renew_voice(
    name: str, *, quality: str | None = None, jobs: int | None = None, progress: Progress = silent
) -> None:
    """Learn a voice again if this release has another starter, or `best` does not know it yet.

    If that fails, a warning is logged and the old models stay. They are whole, and work as before.
    """
    profile = Profile.open(name)
    has_failed = profile.voice().failed_starter == starter_fingerprint()
    if profile.folder not in _put_off and has_other_starter(name) and not has_failed:
        _enrol_again(name, profile, jobs, progress)
    if quality != "fast" and profile.folder not in _put_off and lacks_head(profile):
        from tangora.personal.heads import learn_head_or_warn  # training is slow to import

        _log.warning("Learning %s's voice for quality best, this once...", name)
        if not learn_head_or_warn(profile, jobs=jobs, progress=progress):
            _put_off.add(profile.folder)


def _enrol_again(name: str, profile: Profile, jobs: int | None, progress: Progress) -> None:
    from tangora.personal.voice_training import LEAST_SECONDS, train_voice  # slow to import

    _log.warning("Learning %s's voice again with this release's starter, this once...", name)
    least_seconds = max(_LEAST_SHARE_USABLE * profile.voice().seconds, LEAST_SECONDS)
    try:
        train_voice(name, (), least_seconds=least_seconds, jobs=jobs, progress=progress)
    except TangoraError as error:
        _log.warning("Warning: %s's earlier model stays in use: %s", name, error)
        _put_off.add(profile.folder)
        if isinstance(error, EnrolmentError):
            with suppress(TangoraError), profile.editing():
                failed = replace(profile.voice(), failed_starter=starter_fingerprint())
                profile.store_summary(profile.summary().with_voice(failed))
