"""Writing a user's own words to a file of theirs."""

from pathlib import Path

from tangora.outputs import check_replaceable, record_outputs
from tangora.paths import AnyPath
from tangora.profile.store import Profile
from tangora.profile.words import stored_words, write_words


def export_words(path: AnyPath, *, speaker: str | None = None, force: bool = False) -> None:
    """Write the words with their phones. Without `force`, only their last export is replaced."""
    profile = Profile.open(speaker)
    maker = "tangora words export" + (f" --speaker {profile.name}" if profile.name else "")
    if not force:
        check_replaceable(path, maker)
    write_words(Path(path), stored_words(profile.words))
    record_outputs(path, maker)
