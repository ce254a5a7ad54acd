"""Letters in progress, each with its sound, so that any word can be heard and corrected."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.document.letter import Letter, Piece
from tangora.editing.editor import Editor
from tangora.errors import TangoraError
from tangora.paths import home
from tangora.profile.draft_files import (
    HEADING,
    JOURNAL,
    Contents,
    read_draft,
    read_opening,
    write_draft,
)
from tangora.profile.records import locked
from tangora.profile.store import Profile
from tangora.storage import clear_scratch, move_into_place, writing

SAMPLE_TYPE = np.dtype("<i2")

DRAFT_ID = re.compile(r"[0-9]{8}-[0-9]{6}-[0-9a-f]{6}")
_REMOVED = ".removed-"
# Long enough for a dictation whose connection has just dropped to be finished and saved.
_LOCK_SECONDS = 3
_TITLE_LENGTH = 48
_MARGIN_SECONDS = 0.15


class OutdatedError(TangoraError):
    """A draft is no longer as it was seen."""


class Heading(NamedTuple):
    """What a list shows of a draft. One that is damaged has no `title`."""

    id: str
    title: str | None
    saved_at: float


class Draft:
    """A letter that can be continued and edited. Its times are seconds in its own sound.

    Attributes
    ----------
    editor
        Its text, selection and history. Change it inside `editing`, and then `save`.
    revision
        Counts the saves, so that a change to an outdated copy can be refused.
    """

    revision: int
    _stored: Contents

    def __init__(self, id: str, speaker: str | None) -> None:
        self.id, self.speaker = id, speaker
        self._adopt(Contents())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Draft) and (self.id, self._now()) == (other.id, other._now())

    @classmethod
    def new(cls, speaker: str | None = None) -> "Draft":
        profile = Profile.open(speaker)
        draft = cls(f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}", profile.name)
        with draft._locked():
            draft.save()
        return draft

    @classmethod
    def open(cls, id: str, speaker: str | None = None) -> "Draft":
        draft = cls(id, Profile.open(speaker).name)
        draft._load()
        return draft

    @property
    def pieces(self) -> list[Piece]:
        return self.editor.pieces

    @property
    def letter(self) -> Letter:
        return self.editor.letter

    @property
    def title(self) -> str:
        """Its first words."""
        return _title(Letter(pieces=tuple(self.pieces[:_TITLE_LENGTH])).text)

    @property
    def saved_at(self) -> float:
        """In seconds since the epoch."""
        return _saved_at(self.folder)

    @property
    def is_saved(self) -> bool:
        """Whether it is there on the disk, as it is not once it has been removed."""
        return (self.folder / HEADING).is_file()

    @property
    def folder(self) -> Path:
        if not DRAFT_ID.fullmatch(self.id):
            raise TangoraError(f"there is no draft {self.id!r}")
        return Profile.at(self.speaker).drafts / self.id

    @property
    def sound(self) -> Path:
        """Bare samples, which a crash in the middle of appending cannot damage."""
        return self.folder / "sound.pcm"

    def samples(self, start_seconds: float, end_seconds: float) -> Floats:
        first, end = (max(round(SAMPLE_RATE * t), 0) for t in (start_seconds, end_seconds))
        try:
            stored = np.fromfile(
                self.sound, SAMPLE_TYPE, max(end - first, 0), offset=first * SAMPLE_TYPE.itemsize
            )
        except OSError as error:
            raise TangoraError(f"{self.sound}: {error.strerror}") from None
        return stored.astype(np.float32) / np.float32(1 << 15)

    def samples_around(self, start_seconds: float, end_seconds: float) -> Floats:
        """With a little of the pauses on each side, and none of the words beyond them."""
        start, end = start_seconds - _MARGIN_SECONDS, end_seconds + _MARGIN_SECONDS
        for piece in self.pieces:
            first, last = piece.words[0].start_seconds, piece.words[-1].end_seconds
            if first < last:
                start = last if start < last <= start_seconds else start
                end = first if end_seconds <= first < end else end
        return self.samples(start, end)

    @contextmanager
    def editing(self, revision: int | None = None) -> Iterator[None]:
        """Keep other writers out, and bring this copy up to date. `save` belongs inside.

        With a `revision`, a draft that has gone beyond it is refused.
        """
        with self._locked():
            self._load()
            self.require(revision)
            with writing(self.folder):
                clear_scratch(self.folder)
            yield

    def require(self, revision: int | None) -> None:
        if revision not in (None, self.revision):
            raise OutdatedError("this draft has changed elsewhere; look at it again")

    def save(self) -> None:
        if self.revision:
            self._require_saved()  # its speaker may have been removed meanwhile
        new = replace(self._now(), revision=self.revision + 1)
        self._stored = write_draft(self.folder, self._stored, new, self.title)
        self.revision += 1

    def remove(self) -> None:
        """Delete the letter and its sound. What its corrections taught is kept."""
        self._require_saved()
        drafts = self.folder.parent
        with self._locked(), writing(self.folder):
            move_into_place(self.folder, drafts / f"{_REMOVED}{self.id}")
            # Those too that a killed command left.
            for removed in drafts.glob(f"{_REMOVED}*"):
                shutil.rmtree(removed, ignore_errors=True)
        (drafts / f".{self.id}.lock").unlink(missing_ok=True)

    def _locked(self) -> AbstractContextManager[None]:
        busy = "this draft is being dictated or changed elsewhere"
        return locked(self.folder, home(), _LOCK_SECONDS, busy)

    def _require_saved(self) -> None:
        if not self.is_saved:
            raise TangoraError(f"there is no draft {self.id!r}")

    def _load(self) -> None:
        self._require_saved()
        self._adopt(read_draft(self.folder))

    def _adopt(self, stored: Contents) -> None:
        self._stored, self.revision, self.receipt = stored, stored.revision, stored.receipt
        self.editor = Editor(stored.pieces, stored.selection, stored.undos, stored.redos)

    def _now(self) -> Contents:
        editor = self.editor
        lists = tuple(editor.pieces), tuple(editor.undos), tuple(editor.redos)
        return Contents(*lists, editor.selection, self.receipt, self.revision)


def list_drafts(speaker: str | None = None) -> list[str]:
    """The ids of a speaker's drafts, newest first."""
    folder = Profile.open(speaker).drafts
    ids = filter(DRAFT_ID.fullmatch, os.listdir(folder) if folder.is_dir() else ())  # noqa: PTH208
    return sorted((id for id in ids if (folder / id / HEADING).is_file()), reverse=True)


def list_headings(speaker: str | None = None) -> list[Heading]:
    """As `list_drafts`, without reading them through. Damage to one hides no other."""
    drafts, headings = Profile.open(speaker).drafts, []
    for id in list_drafts(speaker):
        folder, title = drafts / id, None
        with suppress(OSError):  # it has just been removed
            with suppress(TangoraError):
                title = _title(read_opening(folder))
            headings.append(Heading(id, title, _saved_at(folder)))
    return headings


def _title(opening: str) -> str:
    line = " ".join(opening.split())
    if len(line) <= _TITLE_LENGTH:
        return line
    return f"{line[:_TITLE_LENGTH].rsplit(' ', 1)[0][: _TITLE_LENGTH - 1]}…"


def _saved_at(folder: Path) -> float:
    try:
        return (folder / JOURNAL).stat().st_mtime
    except FileNotFoundError:
        return (folder / HEADING).stat().st_mtime
