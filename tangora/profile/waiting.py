"""Takes that wait for the next adaptation: sentences of the script, and corrected words."""

from pathlib import Path

from tangora.arrays import Floats
from tangora.audio.reading import encode_flac
from tangora.profile.store import Profile
from tangora.storage import write_atomically


def waiting_takes(profile: Profile) -> list[Path]:
    """Oldest first. Each has its text beside it."""
    return sorted(profile.waiting.glob("*.flac"), key=lambda path: path.stat().st_mtime_ns)


def keep_take(profile: Profile, name: str, samples: Floats, text: str) -> None:
    """A name must go with one text only. The sound is written last, so it never lacks its text."""
    write_atomically(profile.waiting / f"{name}.txt", text.encode())
    write_atomically(profile.waiting / f"{name}.flac", encode_flac(samples))


def drop_take(profile: Profile, name: str) -> None:
    for suffix in ".flac", ".txt":
        (profile.waiting / f"{name}{suffix}").unlink(missing_ok=True)
