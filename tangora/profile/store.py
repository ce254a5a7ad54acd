"""Where profiles are kept, and what is in one. docs/profiles.md describes the files."""

import json
import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import platformdirs

from tangora.errors import TangoraError
from tangora.storage import read_text, write_atomically

_VERSION = 1
_NAME = re.compile(r"\w([\w .'-]{0,62}\w)?")
_LOCK_SECONDS = 20


def home() -> Path:
    """The folder of all that tangora stores."""
    return Path(os.environ.get("TANGORA_HOME") or platformdirs.user_data_dir("tangora", False))


@dataclass(frozen=True)
class Profile:
    """One speaker's folder or, with no name, that of the words and writing that all share."""

    name: str | None
    folder: Path

    @classmethod
    def at(cls, name: str | None) -> "Profile":
        """The profile of this name, whether or not it exists yet."""
        if name is None:
            return cls(None, home() / "everyone")
        name = unicodedata.normalize("NFC", name)
        if not _NAME.fullmatch(name):
            raise TangoraError(
                f"{name!r} cannot be a speaker's name: use up to 64 letters and digits, "
                "with spaces, dots or hyphens between them"
            )
        # In lower case, so that "Anna" is "anna" on every file system.
        return cls(name.lower(), home() / "speakers" / name.lower())

    @classmethod
    def find(cls, name: str | None) -> "Profile":
        """The profile of a speaker who has enrolled, or the shared one."""
        profile = cls.at(name)
        if name is not None and not profile.exists:
            known = ", ".join(speaker_names()) or "nobody"
            raise TangoraError(f"no speaker is called {name!r}; enrolled so far: {known}")
        return profile

    @classmethod
    def open(cls, name: str | None) -> "Profile":
        """Like `find`, but refusing one that this release cannot read."""
        profile = cls.find(name)
        profile.summary()
        return profile

    @property
    def exists(self) -> bool:
        return self._summary.is_file()

    @property
    def acoustic_model(self) -> Path:
        return self.folder / "acoustic.safetensors"

    @property
    def recordings(self) -> Path:
        return self.folder / "recordings"

    @property
    def words(self) -> Path:
        return self.folder / "words.txt"

    @property
    def commands(self) -> Path:
        return self.folder / "commands.toml"

    @property
    def lessons(self) -> Path:
        return self.folder / "learned"

    @property
    def _summary(self) -> Path:
        return self.folder / "profile.json"

    def summary(self) -> dict[str, Any]:
        """What profile.json says. A damaged file or a newer format is refused."""
        if not self.exists:
            return {"version": _VERSION}
        try:
            summary: dict[str, Any] = json.loads(read_text(self._summary))
            is_newer = summary["version"] > _VERSION
        except (ValueError, KeyError, TypeError):
            raise TangoraError(f"{self._summary}: damaged") from None
        if is_newer:
            raise TangoraError(f"{self.folder}: written by a newer release of tangora; upgrade")
        return summary

    def update_summary(self, **facts: Any) -> None:
        content = json.dumps(self.summary() | facts, indent=2, ensure_ascii=False)
        write_atomically(self._summary, f"{content}\n".encode())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out. Readers need no lock, as each file changes in one step."""
        lock = filelock.FileLock(self.folder.with_name(f".{self.folder.name}.lock"), _LOCK_SECONDS)
        try:
            for folder in home(), self.folder.parent:
                folder.mkdir(0o700, parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout:
            raise TangoraError(
                f"{self.folder}: another command is changing it; try again"
            ) from None
        except OSError as error:
            raise TangoraError(f"{home()}: cannot write here: {error.strerror}") from None
        try:
            yield
        finally:
            lock.release()

    def remove(self) -> None:
        with self.locked():
            self._summary.unlink()
            shutil.rmtree(self.folder)


def speaker_names() -> list[str]:
    return sorted(path.parent.name for path in (home() / "speakers").glob("*/profile.json"))
