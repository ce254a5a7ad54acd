"""Where profiles are kept, and what is in one. docs/profiles.md describes the files."""

import os
import shutil
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from tangora.errors import TangoraError
from tangora.paths import home
from tangora.profile.names import GUEST, folder_for, key_in, key_of
from tangora.profile.records import locked, read_record, write_record
from tangora.profile.voice import Origin, Summary, Voice
from tangora.storage import clear_scratch, move_into_place, read_text, write_atomically, writing

_VERSION = 2
_LOCK_SECONDS = 20
_NAME, _SCRIPT, _SUMMARY = "name.txt", "script.json", "profile.json"


class Model(Protocol):
    def save(self, path: Path) -> None: ...


@dataclass(frozen=True)
class Profile:
    """One speaker's folder or, with no name, that of the words and writing that all share."""

    name: str | None = field(compare=False)
    folder: Path

    @classmethod
    def at(cls, name: str | None) -> "Profile":
        """The profile of this name, whether or not it exists yet. A name stays as first written."""
        if name is None:
            return cls(None, home() / "everyone")
        key, speakers = key_of(name), home() / "speakers"
        # Format 1 escaped no names.
        folder = speakers / (key if (speakers / key).is_dir() else folder_for(key))
        return cls(_name_in(folder) or unicodedata.normalize("NFC", name), folder)

    @classmethod
    def for_enrolling(cls, name: str) -> "Profile":
        """Like `at`, but refusing a name that nobody may take."""
        profile = cls.at(name)
        if key_of(name) == GUEST and not profile.folder.exists():
            raise TangoraError(f"{name!r} stands for anyone who has not enrolled; use another name")
        return profile

    @classmethod
    def find(cls, name: str | None) -> "Profile":
        """The profile of a speaker who has at least begun to enrol, or the shared one."""
        profile = cls.at(name)
        if name is not None and not profile.is_begun:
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
        """Whether there is a trained voice."""
        return self._summary.is_file()

    @property
    def is_begun(self) -> bool:
        """Until there is a voice, the starter listens for someone who has begun the script."""
        return self.exists or self.script_progress.is_file()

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
    def writing(self) -> Path:
        return self.folder / "writing.json"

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
        return self.folder / _SCRIPT

    @property
    def _summary(self) -> Path:
        return self.folder / _SUMMARY

    @property
    def scratch(self) -> Path:
        """Beside the folder: where the lock's holder builds or takes apart a whole profile."""
        return self.folder.with_name(f".{self.folder.name}.scratch")

    def summary(self) -> Summary:
        """Blank before enrolment. A damaged profile.json or a newer format is refused."""
        if not self.exists:
            return Summary()
        parse = Summary.parse if self.name else lambda _: Summary()
        return read_record(self._summary, _VERSION, parse)

    def voice(self) -> Voice:
        """The one in use."""
        return self.summary().voice() or Voice()

    def store_voice(
        self,
        model: Model,
        voice: Voice,
        takes: Mapping[str, Origin] | None = None,
        *,
        use: bool = True,
    ) -> None:
        """Add a voice, or replace the one of its name, in one step.

        This belongs under the lock. `takes` are all the recordings from now on, already written.
        """
        summary = self.summary()
        voice = replace(voice, model=summary.free_model_file())
        self.store_name()
        model.save(self.folder / voice.model)
        in_use = voice.name if use else summary.in_use
        takes = summary.takes if takes is None else takes
        self.store_summary(replace(summary.with_voice(voice), takes=dict(takes), in_use=in_use))

    def store_summary(self, summary: Summary) -> None:
        """Under the lock, and after the files that it names. Takes that it drops are deleted."""
        dropped = self.summary().takes.keys() - summary.takes
        write_record(self._summary, _VERSION, **vars(summary))
        with writing(self.recordings):
            for stem in dropped:
                for suffix in ".flac", ".txt":
                    (self.recordings / f"{stem}{suffix}").unlink(missing_ok=True)

    def store_name(self) -> None:
        """Under the lock, and before the first record."""
        if self.name != _name_in(self.folder):
            write_atomically(self.folder / _NAME, f"{self.name}\n".encode())

    def training(self) -> AbstractContextManager[None]:
        """Keep other enrolments out, while words and drafts may still change."""
        busy = f"{self.name}'s voice is being trained already; try again when that has ended"
        return locked(self.folder.with_name(f"{self.folder.name}+training"), home(), 0, busy)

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
            if self.name is None and not self.exists:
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
    return sorted(_names_with(_SUMMARY), key=str.lower)


def unfinished_names() -> list[str]:
    """Those who have begun to read the script, but have no model yet."""
    return sorted(_names_with(_SCRIPT) - _names_with(_SUMMARY), key=str.lower)


def _names_with(file: str) -> set[str]:
    folders = (path.parent for path in (home() / "speakers").glob(f"[!.]*/{file}"))
    return set(filter(None, map(_name_in, folders)))


def _name_in(folder: Path) -> str | None:
    """None if nobody has begun there. Without a name that fits the folder, it is the folder's."""
    if not any(map(os.path.exists, (folder / _SUMMARY, folder / _SCRIPT))):
        return None
    with suppress(TangoraError):
        written = read_text(folder / _NAME).strip()
        if key_of(written) == key_in(folder.name):
            return written
    return key_in(folder.name)
