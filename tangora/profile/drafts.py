"""Letters in progress, each with its sound, so that any word can be heard and corrected."""

import re
import secrets
import shutil
import textwrap
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.document.letter import Letter, Piece
from tangora.errors import TangoraError
from tangora.profile.records import locked, read_record, write_record
from tangora.profile.store import Profile, home
from tangora.storage import clear_scratch, move_into_place, writing
from tangora.transcript import Alternative, Word

SAMPLE_TYPE = np.dtype("<i2")

_VERSION = 1
DRAFT_ID = re.compile(r"[0-9]{8}-[0-9]{6}-[0-9a-f]{6}")
_RECORD, _REMOVED = "draft.json", ".removed-"
# Long enough for a dictation whose connection has just dropped to be finished and saved.
_LOCK_SECONDS = 3
_TITLE_LENGTH = 48


@dataclass
class Draft:
    """A letter that can be continued and corrected. Its times are seconds in its own sound.

    Attributes
    ----------
    last_words
        The end of what was said, commands included, from which further dictation goes on.
    revision
        Counts the saves, so that a change to an outdated copy can be refused.
    """

    id: str
    speaker: str | None
    pieces: list[Piece] = field(default_factory=list)
    last_words: list[Word] = field(default_factory=list)
    revision: int = 0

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
    def letter(self) -> Letter:
        words = tuple(word for piece in self.pieces for word in piece.words if word.spoken)
        return Letter(words, words, tuple(self.pieces))

    @property
    def title(self) -> str:
        """Its first words."""
        opening = Letter(pieces=tuple(self.pieces[:_TITLE_LENGTH])).text
        return textwrap.shorten(opening, _TITLE_LENGTH, placeholder="…")

    @property
    def saved_at(self) -> float:
        """In seconds since the epoch."""
        return (self.folder / _RECORD).stat().st_mtime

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

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Keep other writers out, and bring this copy up to date. `save` belongs inside."""
        with self._locked():
            self._load()
            with writing(self.folder):
                clear_scratch(self.folder)
            yield

    def save(self) -> None:
        if self.revision:
            self._require_saved()  # its speaker may have been removed meanwhile
        content = {"pieces": self.pieces, "last_words": self.last_words}
        write_record(self.folder / _RECORD, _VERSION, revision=self.revision + 1, **content)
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
        if not (self.folder / _RECORD).is_file():
            raise TangoraError(f"there is no draft {self.id!r}")

    def _load(self) -> None:
        self._require_saved()
        content = read_record(self.folder / _RECORD, _VERSION, _parse)
        self.pieces, self.last_words, self.revision = content


def list_drafts(speaker: str | None = None) -> list[str]:
    """The ids of a speaker's drafts, newest first."""
    records = Profile.open(speaker).drafts.glob(f"*/{_RECORD}")
    return sorted(filter(DRAFT_ID.fullmatch, (path.parent.name for path in records)), reverse=True)


def _parse(record: dict[str, Any]) -> tuple[list[Piece], list[Word], int]:
    pieces = [
        Piece(str(each["text"]), tuple(map(_word, each["words"])), str(each["space_before"]))
        for each in record["pieces"]
    ]
    if not all(piece.words for piece in pieces):
        raise ValueError("a piece has no words")
    return pieces, list(map(_word, record["last_words"])), int(record["revision"])


def _word(each: dict[str, Any]) -> Word:
    return Word(
        str(each["spoken"]),
        str(each["token"]),
        float(each["start_seconds"]),
        float(each["end_seconds"]),
        float(each["confidence"]),
        tuple(Alternative(str(a["spoken"]), float(a["confidence"])) for a in each["alternatives"]),
        each["written"] and str(each["written"]),
    )
