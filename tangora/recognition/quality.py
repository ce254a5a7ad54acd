"""Which quality a recognizer listens at."""

from tangora.best import BestModel, shipped_head
from tangora.errors import TangoraError
from tangora.model import AcousticModel
from tangora.profile.heads import own_head
from tangora.profile.store import Profile
from tangora.whisper.files import HOW_TO_GET, has_best

QUALITIES = ("fast", "best")


def best_model(model: AcousticModel, speaker: str | None, quality: str | None) -> BestModel | None:
    if quality not in (None, *QUALITIES):
        raise TangoraError(f"no quality is called {quality!r}; there are fast and best")
    if quality == "best" and not has_best():
        raise TangoraError(f"quality best needs Whisper base.en; {HOW_TO_GET}")
    if quality == "fast" or not has_best():
        return None
    head = own_head(Profile.open(speaker)) or shipped_head()
    if quality == "best" and not head.fits(model):
        raise TangoraError("quality best needs the starter, or a voice that was adapted from it")
    return BestModel(model, head) if head.fits(model) else None
