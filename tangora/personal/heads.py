"""Teaching a voice to quality `best`, from the recordings that its profile holds."""

from tangora.best import shipped_head
from tangora.errors import TangoraError
from tangora.folders import log_warning
from tangora.personal.takes import check_takes, stored_recordings
from tangora.profile.heads import head_file, store_head
from tangora.profile.store import Profile
from tangora.progress import Progress, silent
from tangora.recognition.recognizer import Recognizer
from tangora.training.head import adapt_head


def learn_head_or_warn(profile: Profile, *, jobs: int | None, progress: Progress) -> bool:
    """Tell whether it was learned. A failure is no error, since the shipped head still listens."""
    try:
        with profile.training():
            learn_head(profile, jobs=jobs, progress=progress)
    except TangoraError as error:
        log_warning(f"best hears {profile.name} as a stranger for now: {error}")
        return False
    return True


def learn_head(profile: Profile, *, jobs: int | None = None, progress: Progress = silent) -> None:
    """This belongs under the lock for training. The speaker's built-in model aligns the speech."""
    listener, shipped = Recognizer(profile.name, quality="fast"), shipped_head()
    if not shipped.fits(listener.model):
        return
    path = head_file(profile)
    takes, rejected = check_takes(stored_recordings(profile), (), listener, jobs, progress)
    if not (passages := [passage for take in takes for passage in take.passages]):
        raise TangoraError("\n".join([*rejected, "no stored recording can be used"]))
    head = adapt_head(
        shipped,
        listener.model.hmms,
        [each.utterance(listener.model.labeler.filterbank) for each in passages],
        [each.samples for each in passages],
        [each.labels for each in passages],
        jobs=jobs,
        progress=progress,
    )
    with profile.editing():
        store_head(profile, head, path)
