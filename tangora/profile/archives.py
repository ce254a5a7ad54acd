"""A speaker as one zip file, for a backup or another machine."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tangora.errors import TangoraError
from tangora.language.ngram import NgramModel
from tangora.model import AcousticModel
from tangora.paths import AnyPath
from tangora.profile.corrections import stored_corrections
from tangora.profile.drafts import DRAFT_ID
from tangora.profile.lessons import lessons
from tangora.profile.store import Profile
from tangora.profile.voice import MODEL_NAMES, TAKE_NAME
from tangora.profile.words import stored_words
from tangora.storage import move_into_place, replacing, writing

LARGEST_ARCHIVE_GIGABYTES = 32
MOST_ARCHIVE_FILES = 100_000

# Only these names are packed or unpacked, and none of them can lead out of the folder.
_FILE = re.compile(
    "|".join(
        [
            r"(profile|script|corrections)\.json|words\.txt|commands\.toml",
            *map(re.escape, MODEL_NAMES),
            rf"(recordings|waiting)/{TAKE_NAME.pattern}\.(flac|txt)",
            rf"drafts/{DRAFT_ID.pattern}/(draft\.json|sound\.pcm)",
            r"learned/[0-9]{4}/(documents\.json|language\.safetensors|(words|spellings)\.txt)",
        ]
    )
)
# zipfile bounds the memory that these take to unpack, but not that of its other methods.
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED


def export_speaker(name: str, path: AnyPath) -> None:
    """Write all that is stored about a speaker. Only an earlier export of theirs is replaced."""
    profile, path = Profile.open(name), Path(path)
    if path.is_file() and _speaker_in(path) != profile.name:
        raise TangoraError(f"{path}: exists, and is not an export of {name}; write elsewhere")
    with profile.editing(), replacing(path) as file:
        files = {each.relative_to(profile.folder).as_posix() for each in profile.folder.rglob("*")}
        files -= set(MODEL_NAMES) - {profile.voice().model}
        with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
            # A draft's text goes before its sound, which a dictation may still be adding to.
            for each in sorted(filter(_FILE.fullmatch, files)):
                archive.write(profile.folder / each, f"{profile.name}/{each}")


def import_speaker(path: AnyPath, *, name: str | None = None) -> str:
    """Add an exported speaker, whole or not at all, and return their name here."""
    path = Path(path)
    with _opened(path) as archive:
        exported, entries = _contents(archive)
        profile = Profile.at(exported if name is None else name)
        with profile.locked(), writing(profile.folder):
            if profile.folder.exists():
                raise TangoraError(
                    f"there is a speaker called {profile.name!r} already; "
                    "give another --name, or remove them first"
                )
            try:
                _unpack(archive, entries, Profile(profile.name, profile.scratch))
                move_into_place(profile.scratch, profile.folder)
            finally:
                shutil.rmtree(profile.scratch, ignore_errors=True)
    return profile.folder.name


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    """Whatever goes wrong inside is told of the archive."""
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise TangoraError(f"{path}: damaged, or not an exported speaker") from None
    except OSError as error:
        raise TangoraError(f"{path}: {error.strerror}") from None
    except TangoraError as error:
        raise TangoraError(f"{path}: {error}") from None


def _speaker_in(path: Path) -> str | None:
    try:
        with _opened(path) as archive:
            return _contents(archive)[0]
    except TangoraError:
        return None


def _contents(archive: zipfile.ZipFile) -> tuple[str, dict[str, zipfile.ZipInfo]]:
    """The speaker's name, and the entries by their place in the profile."""
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    # zipfile never gives more than the size that an entry declares.
    n_bytes = sum(entry.file_size for entry in entries)
    if len(entries) > MOST_ARCHIVE_FILES or n_bytes > LARGEST_ARCHIVE_GIGABYTES << 30:
        raise TangoraError(
            f"a speaker is at most {LARGEST_ARCHIVE_GIGABYTES} GB in {MOST_ARCHIVE_FILES:,} files"
        )
    name = entries[0].filename.partition("/")[0] if entries else ""
    if f"{name}/profile.json" not in archive.namelist():
        raise TangoraError("not an exported speaker")
    for entry in entries:
        folder, _, place = entry.filename.partition("/")
        if folder != name or not _FILE.fullmatch(place) or entry.compress_type not in _METHODS:
            raise TangoraError(
                f"{entry.filename[:100]!r} is no part of a profile that this release can read"
            )
    return name, {entry.filename.partition("/")[2]: entry for entry in entries}


def _unpack(
    archive: zipfile.ZipFile, entries: dict[str, zipfile.ZipInfo], profile: Profile
) -> None:
    profile.folder.mkdir(0o700)
    if sum(entry.file_size for entry in entries.values()) > shutil.disk_usage(profile.folder).free:
        raise TangoraError("the disk has no room for it")
    for place, entry in entries.items():
        with archive.open(entry) as source, replacing(profile.folder / place) as target:
            shutil.copyfileobj(source, target)
    try:
        _read_through(profile)
    except TangoraError as error:
        raise TangoraError(str(error).removeprefix(str(profile.folder)).lstrip("/\\")) from None


def _read_through(profile: Profile) -> None:
    """Refuse now what recognition would stumble on later."""
    AcousticModel.load(profile.acoustic_model)
    stored_words(profile.words)
    stored_corrections(profile)
    for lesson in lessons(profile):
        lesson.read_documents()
        NgramModel.load(lesson.language_model)
