"""Where profiles are kept, and what is in one. docs/profiles.md describes the files."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs

from tangora.errors import TangoraError
from tangora.model import AcousticModel
from tangora.profile.records import locked, read_record, write_record
from tangora.profile.voice import MODEL_NAMES, Voice
from tangora.storage import clear_scratch, move_into_place, writing

_VERSION = 1
_NAME = re.compile(r"\w([\w .'-]{0,62}\w)?")
_MOST_NAME_BYTES = 200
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
        # In lower case, so that "Anna" is "anna" on every file system.
        stored = unicodedata.normalize("NFC", name.lower())
        # Many scripts write their vowels as marks, which `\w` leaves out.
        letters = "".join("a" if unicodedata.category(c)[0] == "M" else c for c in stored)
        if not _NAME.fullmatch(letters) or len(stored.encode()) > _MOST_NAME_BYTES:
            raise TangoraError(
                f"{name!r} cannot be a speaker's name: use up to 64 letters and digits, "
                "with spaces, dots or hyphens between them"
            )
        return cls(stored, home() / "speakers" / stored)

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
        profile.voice()
        return profile

    @property
    def exists(self) -> bool:
        return self._summary.is_file()

    @property
    def acoustic_model(self) -> Path:
        return self.folder / self.voice().model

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

    @property
    def scratch(self) -> Path:
        """Beside the folder: where the lock's holder builds or takes apart a whole profile."""
        return self.folder.with_name(f".{self.folder.name}.scratch")

    def voice(self) -> Voice:
        """Blank before enrolment. A damaged profile.json or a newer format is refused."""
        if not self.exists:
            return Voice()
        return read_record(self._summary, _VERSION, Voice.parse if self.name else lambda _: Voice())

    def store_voice(self, model: AcousticModel, voice: Voice) -> None:
        """Under the lock, and after the recordings that `voice` names."""
        is_first_in_use = self.exists and self.voice().model == MODEL_NAMES[0]
        voice = replace(voice, model=MODEL_NAMES[is_first_in_use])
        model.save(self.folder / voice.model)
        self.store_summary(voice)

    def store_summary(self, voice: Voice) -> None:
        """Under the lock, and after the model that `voice` names."""
        write_record(self._summary, _VERSION, **vars(voice))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out. Readers need no lock, as each file changes in one step."""
        busy = f"{self.folder}: another command is changing it; try again"
        with locked(self.folder, home(), _LOCK_SECONDS, busy):
            with writing(self.folder):
                self._clear_leftovers()
            yield

    @contextmanager
    def editing(self) -> Iterator[None]:
        """The lock, for a change to a speaker who must still be there once it is ours."""
        with self.locked():
            Profile.open(self.name)
            if not self.exists:
                with writing(self.folder):
                    self.folder.mkdir(0o700, exist_ok=True)
                write_record(self._summary, _VERSION)
            yield

    def remove(self) -> None:
        """In one step, so that nothing is left for a later speaker of this name to inherit."""
        with self.locked(), writing(self.folder):
            if self.folder.exists():
                move_into_place(self.folder, self.scratch)
            self._clear_leftovers()

    def _clear_leftovers(self) -> None:
        if self.scratch.is_symlink():
            self.scratch.unlink()
        elif self.scratch.exists():
            shutil.rmtree(self.scratch)
        for folder in self.folder, self.recordings, self.waiting:
            clear_scratch(folder)


def speaker_names() -> list[str]:
    return sorted(_names_with("profile.json"))


def unfinished_names() -> list[str]:
    """Those who have begun to read the script, but have no model yet."""
    return sorted(_names_with("script.json") - _names_with("profile.json"))


def _names_with(file: str) -> set[str]:
    return {path.parent.name for path in (home() / "speakers").glob(f"[!.]*/{file}")}
