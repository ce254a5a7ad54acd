"""What each use of `learn` left in a profile: a numbered folder, which appears whole or not."""

import json
from dataclasses import dataclass
from pathlib import Path

from tangora.errors import TangoraError
from tangora.profile.store import Profile
from tangora.storage import read_text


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
        try:
            return [str(text) for text in json.loads(read_text(self.documents))]
        except (ValueError, TypeError):
            raise TangoraError(f"{self.documents}: damaged") from None


def lessons(profile: Profile) -> list[Lesson]:
    """Oldest first."""
    return [Lesson(folder) for folder in sorted(profile.lessons.glob("[0-9]" * 4))]
