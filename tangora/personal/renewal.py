"""Making a voice again from its stored recordings, when a release brings another starter."""

import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tangora.errors import EnrolmentError, TangoraError
from tangora.model import AcousticModel, starter_fingerprint
from tangora.personal.speakers import has_enrolled, has_other_starter
from tangora.profile.store import Profile
from tangora.progress import Progress, silent
from tangora.recognition import recognizer

# A voice whose recordings have been lost must not give way to one made from the few that are left.
_LEAST_SHARE_USABLE = 0.9

_log = logging.getLogger(__name__)
# Those that met a full disk or another writer. A server must not try again at every request.
_put_off: set[Path] = set()


def renew_voice(name: str, *, jobs: int | None = None, progress: Progress = silent) -> None:
    """Make a voice again, if it was adapted from another release's starter.

    If that fails, a warning is logged and the old model stays. It is whole, and works as before.
    """
    profile = Profile.open(name)
    voice = profile.voice()
    has_failed = voice.failed_starter == starter_fingerprint() or profile.folder in _put_off
    if has_failed or not has_other_starter(name):
        return
    from tangora.personal.enrolment import LEAST_SECONDS, enroll  # training is slow to import

    _log.warning("Learning %s's voice again with this release's starter, this once...", name)
    least_seconds = max(_LEAST_SHARE_USABLE * voice.seconds, LEAST_SECONDS)
    try:
        enroll(name, (), least_seconds=least_seconds, jobs=jobs, progress=progress)
    except TangoraError as error:
        _log.warning("Warning: %s's earlier model stays in use: %s", name, error)
        _put_off.add(profile.folder)
        if isinstance(error, EnrolmentError):
            with suppress(TangoraError), profile.editing():
                failed = replace(profile.voice(), failed_starter=starter_fingerprint())
                profile.store_summary(profile.summary().with_voice(failed))


class Recognizer(recognizer.Recognizer):
    # The public one. Enrolment is built on its parent, which therefore cannot renew a voice.
    __doc__ = recognizer.Recognizer.__doc__

    def _voice(self) -> AcousticModel | Path:
        if self.speaker is None or not has_enrolled(self.speaker):
            return super()._voice()
        renew_voice(self.speaker)
        return Profile.open(self.speaker).acoustic_model
