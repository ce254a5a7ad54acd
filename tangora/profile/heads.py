"""Where a speaker's own head is kept, for quality `best`.

It can always be made again from the recordings, so no record names it and no export holds it. Its
name is a hash of all that it was made from: when any of that changes, it is simply not there.
"""

import hashlib
from functools import lru_cache
from pathlib import Path

from tangora.best import HEAD, HeadModel
from tangora.errors import TangoraError
from tangora.model import fingerprint, starter_fingerprint
from tangora.paths import version_of
from tangora.profile.store import Profile
from tangora.whisper.files import has_best


def head_file(profile: Profile) -> Path:
    made_from = " ".join([fingerprint(HEAD), *sorted(profile.summary().takes)])
    return (
        profile.folder / f"head-{hashlib.sha256(made_from.encode()).hexdigest()[:16]}.safetensors"
    )


def own_head(profile: Profile) -> HeadModel | None:
    """A damaged one counts as none, and so is made again."""
    try:
        path = head_file(profile)
        return _loaded(path, version_of(path))
    except TangoraError:
        return None


@lru_cache(maxsize=1)
def _loaded(path: Path, version: object) -> HeadModel:
    """A command first asks whether the head is whole, and then listens with it."""
    return HeadModel.load(path)


def lacks_head(profile: Profile) -> bool:
    """Whether `best` could be had, and has yet to learn the voice in use."""
    voice = profile.summary().voice()
    can_learn = has_best() and voice is not None and voice.starter == starter_fingerprint()
    return can_learn and not own_head(profile)


def store_head(profile: Profile, head: HeadModel, path: Path) -> None:
    """This belongs under the lock. `path` is the `head_file` of when training began."""
    head.save(path)
    for stale in set(profile.folder.glob("head-*.safetensors")) - {head_file(profile)}:
        stale.unlink()
