"""Where profiles are kept, and what is in one. docs/profiles.md describes the files."""

import json
import os
import re
import shutil
import unicodedata
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from tangora.errors import TangoraError
from tangora.profile.records import locked, read_record
from tangora.storage import write_atomically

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
    def corrections(self) -> Path:
        return self.folder / "corrections.json"

    @property
    def drafts(self) -> Path:
        return self.folder / "drafts"

    @property
    def waiting(self) -> Path:
        """Takes that the voice has not learned from yet."""
        return self.folder / "waiting"

    @property
    def script_progress(self) -> Path:
        return self.folder / "script.json"

    @property
    def _summary(self) -> Path:
        return self.folder / "profile.json"

    def summary(self) -> dict[str, Any]:
        """What profile.json says. A damaged file or a newer format is refused."""
        if not self.exists:
            return {"version": _VERSION}
        return read_record(self._summary, _VERSION, dict)

    def update_summary(self, **facts: Any) -> None:
        content = json.dumps(self.summary() | facts, indent=2, ensure_ascii=False)
        write_atomically(self._summary, f"{content}\n".encode())

    def locked(self) -> AbstractContextManager[None]:
        """Keep other writers out. Readers need no lock, as each file changes in one step."""
        busy = f"{self.folder}: another command is changing it; try again"
        return locked(self.folder, home(), _LOCK_SECONDS, busy)

    def remove(self) -> None:
        with self.locked():
            self._summary.unlink(missing_ok=True)
            shutil.rmtree(self.folder)


def speaker_names() -> list[str]:
    return sorted(path.parent.name for path in (home() / "speakers").glob("*/profile.json"))


def unfinished_names() -> list[str]:
    """Those who have begun to read the script, but have no model yet."""
    begun = {path.parent.name for path in (home() / "speakers").glob("*/script.json")}
    return sorted(begun.difference(speaker_names()))
