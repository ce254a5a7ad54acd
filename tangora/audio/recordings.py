"""Finding recordings, and the texts that go with them, in folders and manifests."""

import math
import os
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tangora.audio.pcm import has_sound_header
from tangora.audio.tables import read_table
from tangora.errors import TangoraError
from tangora.folders import files_in, warn_left_out
from tangora.paths import Paths, as_paths
from tangora.textfiles import read_text, unpacked_name

AUDIO_SUFFIXES = frozenset(
    ".3g2 .3ga .3gp .3gpp .aac .ac3 .adts .aif .aifc .aiff .amr .ape .asf .au .avi .awb .bwf .caf "
    ".ds2 .dss .eac3 .flac .flv .m2ts .m4a .m4b .m4r .m4v .mka .mkv .mov .mp2 .mp3 .mp4 .mpeg "
    ".mpg .mpga .mts .oga .ogg .ogv .opus .qta .rf64 .sph .spx .w64 .wav .weba .webm .wma .wmv "
    ".wv".split()
)
# Transcripts, manifests and results lie among recordings, and nobody expects them to be heard.
_COMPANIONS = {".csv", ".ctm", ".docx", ".json", ".srt", ".textgrid", ".tsv", ".txt", ".vtt"}

LARGEST_TRANSCRIPT_MEGABYTES = 1

_LATEST_SECONDS = 1e9
# Before exactly three digits, a comma may as well group thousands.
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?!\d{3}\b)|(?<=^0),")


@dataclass(frozen=True)
class Recording:
    """An audio file or a stretch of one, with what it says where that is known.

    `part` numbers the manifest rows that share a file, from 1.
    """

    path: Path
    start_seconds: float = 0.0
    end_seconds: float | None = None
    text: str | None = None
    speaker: str | None = None
    part: int | None = None

    @property
    def name(self) -> str:
        """The stem of any output made from this recording."""
        return self.path.stem if self.part is None else f"{self.path.stem}-{self.part:04d}"

    def __str__(self) -> str:
        return str(self.path) if self.part is None else f"{self.path} (part {self.part})"


def find_recordings(paths: Paths, *, with_texts: bool = False) -> list[Recording]:
    """List the recordings in audio files, folders (and their subfolders) and manifests.

    With `with_texts`, an audio file takes its text from the .txt file of the same name, if any.
    """
    recordings: list[Recording] = []
    for path in as_paths(paths):
        if unpacked_name(path).suffix.lower() in (".csv", ".tsv"):
            recordings += read_manifest(path)
            continue
        for file in _audio_files(path) if path.is_dir() else [path]:
            text = None
            if with_texts and (transcript := transcript_of(file)).is_file():
                text = read_text(transcript, LARGEST_TRANSCRIPT_MEGABYTES)
            recordings.append(Recording(file, text=text))
    return recordings


def transcript_of(audio: Path) -> Path:
    """The .txt file beside a recording, whether or not it exists."""
    usual, upper = (audio.parent / f"{audio.stem}{suffix}" for suffix in (".txt", ".TXT"))
    return upper if not usual.is_file() and upper.is_file() else usual


def _audio_files(folder: Path) -> list[Path]:
    files = {
        file: file.suffix.lower() in AUDIO_SUFFIXES or _begins_as_sound(file)
        for file in files_in(folder)
        if file.suffix.lower() not in _COMPANIONS
    }
    warn_left_out([file for file in files if not files[file]], "not known to be recordings")
    if not any(files.values()):
        raise TangoraError(f"{folder}: no recordings in this folder")
    return [file for file in files if files[file]]


def _begins_as_sound(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return has_sound_header(file.read(12))
    return False


def read_manifest(path: Path) -> list[Recording]:
    """Read a table with the columns audio and, if wanted, start, end, speaker and text."""
    rows = read_table(path, "audio")
    if not rows:
        raise TangoraError(f"{path}: no recordings in this manifest")
    uses = Counter(row.get("audio") for row in rows.values())
    parts: Counter[str] = Counter()
    recordings = []
    for number, row in rows.items():
        place = f"{path}, line {number}"
        if not (audio := row.get("audio")):
            raise TangoraError(f"{place}: no audio file is named")
        start, end = _seconds(row.get("start"), place) or 0.0, _seconds(row.get("end"), place)
        if end is not None and end <= start:
            raise TangoraError(f"{place}: the end, {end} s, is not after the start, {start} s")
        parts[audio] += 1
        part = parts[audio] if uses[audio] > 1 else None
        speaker = unicodedata.normalize("NFC", row.get("speaker", "")) or None
        recordings.append(
            Recording(_located(path.parent, audio), start, end, row.get("text"), speaker, part)
        )
    return recordings


def _located(folder: Path, name: str) -> Path:
    """A Mac stores an accent apart from its letter, and a keyboard types the two as one."""
    if name.isascii():
        return folder / name
    forms = name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)
    return next(filter(os.path.exists, (folder / form for form in forms)), folder / name)


def _seconds(cell: str | None, place: str) -> float | None:
    if not cell:
        return None
    try:
        seconds = float(_DECIMAL_COMMA.sub(".", cell))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < _LATEST_SECONDS:
        raise TangoraError(f"{place}: {cell!r} is not a time in seconds, such as 12.5")
    return seconds
