"""What each use of `learn` left in a profile: a numbered folder, which appears whole or not."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tangora.errors import TangoraError
from tangora.language.files import DEFAULT_PATH
from tangora.model import fingerprint
from tangora.paths import version_of
from tangora.profile.records import read_record, write_record
from tangora.profile.store import Profile
from tangora.storage import read_text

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

    @property
    def basis(self) -> Path:
        return self.folder / "basis.txt"

    def rests_on(self, basis: str) -> bool:
        with suppress(TangoraError):
            return read_text(self.basis) == basis
        return False

    def read_documents(self) -> list[str]:
        return read_record(self.documents, _VERSION, _parse)

    def write_documents(self, documents: list[str]) -> None:
        write_record(self.documents, _VERSION, documents=documents)


def lessons(profile: Profile) -> list[Lesson]:
    """Oldest first."""
    return [Lesson(folder) for folder in sorted(profile.lessons.glob("[0-9]" * 4))]


def joint_lesson(profile: Profile) -> Lesson:
    """Sums up the shared lessons and a speaker's. It has no texts, and is never exported."""
    return Lesson(profile.lessons / "joint")


def lesson_in_use(profile: Profile) -> Lesson | None:
    """A speaker's own stands in for a joint lesson that has yet to be made again."""
    shared, own, joint = lessons(Profile.at(None)), lessons(profile), joint_lesson(profile)
    if profile.name and shared and own and joint.rests_on(basis_of(shared + own)):
        return joint
    return next(reversed(own or shared), None)


def basis_of(joined: Sequence[Lesson] = ()) -> str:
    """Changes with what a summing-up was made from: the shipped trigram, and `joined` lessons."""
    versions = repr([version_of(lesson.documents) for lesson in joined])
    return f"{fingerprint(DEFAULT_PATH)} {hashlib.sha256(versions.encode()).hexdigest()[:16]}\n"


def _parse(record: dict[str, Any]) -> list[str]:
    return list(map(str, record["documents"]))
