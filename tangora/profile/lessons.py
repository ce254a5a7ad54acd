"""What each use of `learn` left in a profile: a numbered folder, which appears whole or not."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tangora.profile.records import read_record, write_record
from tangora.profile.store import Profile

_VERSION = 1


@dataclass(frozen=True)
class Lesson:
    """`documents` holds this lesson's texts. The other files sum up all lessons so far."""

    folder: Path

    @property
    def documents(self) -> Path:
        return self.folder / "documents.json"

    @property
    def language_model(self) -> Path:
        return self.folder / "language.safetensors"

    @property
    def words(self) -> Path:
        return self.folder / "words.txt"

    @property
    def spellings(self) -> Path:
        return self.folder / "spellings.txt"

    def read_documents(self) -> list[str]:
        return read_record(self.documents, _VERSION, _parse)

    def write_documents(self, documents: list[str]) -> None:
        write_record(self.documents, _VERSION, documents=documents)


def lessons(profile: Profile) -> list[Lesson]:
    """Oldest first."""
    return [Lesson(folder) for folder in sorted(profile.lessons.glob("[0-9]" * 4))]


def _parse(record: dict[str, Any]) -> list[str]:
    return list(map(str, record["documents"]))
