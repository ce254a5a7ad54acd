"""A speaker as one zip file, for a backup or another machine."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tangora.errors import TangoraError
from tangora.paths import AnyPath
from tangora.profile.checking import check_for_listening, damage_in
from tangora.profile.drafts import DRAFT_ID
from tangora.profile.names import key_in, key_of
from tangora.profile.store import Profile
from tangora.profile.voice import MODEL_FILE, TAKE_NAME
from tangora.storage import move_into_place, replacing, writing

LARGEST_ARCHIVE_GIGABYTES = 32
MOST_ARCHIVE_FILES = 100_000

# Only these names are packed or unpacked, and none of them can lead out of the folder.
_FILE = re.compile(
    "|".join(
        [
            r"(profile|script|corrections|sounds|writing)\.json|(name|words)\.txt|commands\.toml",
            MODEL_FILE.pattern,
            rf"(recordings|waiting)/{TAKE_NAME.pattern}\.(flac|txt)",
            rf"drafts/{DRAFT_ID.pattern}/(changes\.jsonl|draft\.json|sound\.pcm)",
            r"learned/[0-9]{4}/(documents\.json|language\.safetensors)",
            r"learned/[0-9]{4}/(basis|spellings|words)\.txt",
        ]
    )
)
# zipfile bounds the memory that these take to unpack, but not that of its other methods.
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED


def export_speaker(name: str, path: AnyPath, *, force: bool = False) -> None:
    """Write all that is stored about a speaker, or nothing if any of it is damaged or missing.

    Without `force`, only an earlier export of theirs is replaced.
    """
    Profile.open(name)
    path = Path(path)
    is_taken = path.is_file() and path.stat().st_size and _speaker_in(path) != key_of(name)
    if is_taken and not force:
        raise TangoraError(
            f"{path}: exists, and is not an export of {name}; write elsewhere, or give --force"
        )
    with replacing(path) as file:
        pack_speaker(name, file)


def pack_speaker(name: str, file: IO[bytes]) -> None:
    """`export_speaker`, into an open file."""
    profile = Profile.open(name)
    with profile.editing():
        if damage := damage_in(profile):
            raise TangoraError("\n".join([*damage, f"{name} is not whole, so nothing is exported"]))
        places = _places(profile)
        _check_size([(profile.folder / place).stat().st_size for place in places])
        with zipfile.ZipFile(file, "w", strict_timestamps=False) as zipped:
            for place in places:
                zipped.write(profile.folder / place, f"{profile.folder.name}/{place}")


def import_speaker(path: AnyPath, *, name: str | None = None) -> str:
    """Add an exported speaker, whole or not at all, and return their name here."""
    return unpack_speaker(Path(path), str(path), name)


def unpack_speaker(file: Path | IO[bytes], called: str, name: str | None) -> str:
    """`import_speaker`, from a file that may be open already, and is `called` so in messages."""
    with _opened(file, called) as archive:
        exported, entries = _contents(archive)
        profile = Profile.at(exported) if name is None else Profile.for_enrolling(name)
        with profile.locked(), writing(profile.folder):
            if profile.folder.exists():
                raise TangoraError(
                    f"there is a speaker called {profile.name!r} already; "
                    "import them under another name, or remove that one first"
                )
            try:
                unpacked = Profile(profile.name, profile.scratch)
                _unpack(archive, entries, unpacked)
                if name is not None:
                    unpacked.store_name()
                move_into_place(profile.scratch, profile.folder)
            finally:
                shutil.rmtree(profile.scratch, ignore_errors=True)
    return str(Profile.at(profile.name).name)


def _places(profile: Profile) -> list[str]:
    """Sorted, so a draft's text goes before its sound, which a dictation may still be adding to."""
    summary = profile.summary()
    models = {voice.model for voice in summary.voices}

    def is_left_over(file: Path) -> bool:
        if file.parent == profile.recordings:
            return file.stem not in summary.takes
        return bool(MODEL_FILE.fullmatch(file.name)) and file.name not in models

    files = (file for file in profile.folder.rglob("*") if not is_left_over(file))
    places = (file.relative_to(profile.folder).as_posix() for file in files)
    return sorted(filter(_FILE.fullmatch, places))


def _check_size(sizes: Sequence[int]) -> None:
    if len(sizes) > MOST_ARCHIVE_FILES or sum(sizes) > LARGEST_ARCHIVE_GIGABYTES << 30:
        raise TangoraError(
            f"a speaker is at most {LARGEST_ARCHIVE_GIGABYTES} GB in {MOST_ARCHIVE_FILES:,} files"
        )


@contextmanager
def _opened(file: Path | IO[bytes], called: str) -> Iterator[zipfile.ZipFile]:
    """Whatever goes wrong inside is told of the archive."""
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise TangoraError(f"{called}: damaged, or not an exported speaker") from None
    except OSError as error:
        raise TangoraError(f"{called}: {error.strerror}") from None
    except TangoraError as error:
        raise TangoraError(f"{called}: {error}") from None


def _speaker_in(path: Path) -> str | None:
    try:
        with _opened(path, str(path)) as archive:
            return _contents(archive)[0]
    except TangoraError:
        return None


def _contents(archive: zipfile.ZipFile) -> tuple[str, dict[str, zipfile.ZipInfo]]:
    """The speaker's name, and the entries by their place in the profile."""
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    # zipfile never gives more than the size that an entry declares.
    _check_size([entry.file_size for entry in entries])
    name = entries[0].filename.partition("/")[0] if entries else ""
    if {f"{name}/profile.json", f"{name}/script.json"}.isdisjoint(archive.namelist()):
        raise TangoraError("not an exported speaker")
    for entry in entries:
        folder, _, place = entry.filename.partition("/")
        if folder != name or not _FILE.fullmatch(place) or entry.compress_type not in _METHODS:
            raise TangoraError(
                f"{entry.filename[:100]!r} is no part of a profile that this release can read"
            )
    return key_in(name), {entry.filename.partition("/")[2]: entry for entry in entries}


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
        check_for_listening(profile)
    except TangoraError as error:
        raise TangoraError(str(error).removeprefix(str(profile.folder)).lstrip("/\\")) from None
