"""Finding recordings, and the texts that go with them, in folders and manifests."""

import csv
import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tangora.errors import TangoraError
from tangora.paths import Paths, as_paths
from tangora.storage import read_text

AUDIO_SUFFIXES = frozenset({
    ".aif", ".aifc", ".aiff", ".au", ".caf", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus",
    ".rf64", ".sph", ".w64", ".wav", ".webm",
})  # fmt: skip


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
    """List the recordings in audio files, folders (and their subfolders) and .tsv manifests.

    With `with_texts`, an audio file takes its text from the .txt file of the same name, if any.
    """
    recordings: list[Recording] = []
    for path in as_paths(paths):
        if path.suffix.lower() == ".tsv":
            recordings += read_manifest(path)
            continue
        for file in _audio_files(path) if path.is_dir() else [path]:
            transcript = file.with_suffix(".txt")
            text = read_text(transcript) if with_texts and transcript.is_file() else None
            recordings.append(Recording(file, text=text))
    return recordings


def _audio_files(folder: Path) -> list[Path]:
    files = sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in AUDIO_SUFFIXES and not file.name.startswith(".")
    )
    if not files:
        raise TangoraError(f"{folder}: no recordings in this folder")
    return files


def read_manifest(path: Path) -> list[Recording]:
    """Read a table with the columns audio and, if wanted, start, end, speaker and text."""
    lines = read_text(path).split("\n")
    rows = [(n, _cells(line)) for n, line in enumerate(lines, 1) if line.strip()]
    header = [cell.lower() for cell in rows[0][1]] if rows else []
    if "audio" not in header:
        raise TangoraError(f"{path}: the first line must name tab-separated columns, one 'audio'")
    if len(rows) == 1:
        raise TangoraError(f"{path}: no recordings in this manifest")
    column = header.index("audio")
    uses = Counter(cells[column] for _, cells in rows[1:] if len(cells) > column)
    parts: Counter[str] = Counter()
    recordings = []
    for number, cells in rows[1:]:
        place = f"{path}, line {number}"
        if any(cells[len(header) :]):
            raise TangoraError(f"{place}: more cells than the first line has columns")
        row = dict(zip(header, cells, strict=False))
        if not (audio := row.get("audio")):
            raise TangoraError(f"{place}: no audio file is named")
        start, end = _seconds(row.get("start"), place) or 0.0, _seconds(row.get("end"), place)
        if end is not None and end <= start:
            raise TangoraError(f"{place}: the end, {end} s, is not after the start, {start} s")
        parts[audio] += 1
        part = parts[audio] if uses[audio] > 1 else None
        speaker = row.get("speaker") or None
        recordings.append(
            Recording(path.parent / audio, start, end, row.get("text"), speaker, part)
        )
    return recordings


def _cells(line: str) -> list[str]:
    # A line at a time, so that a stray quote in one text cannot swallow the rows below it.
    try:
        cells = next(csv.reader([line], delimiter="\t", strict=True))
    except csv.Error:  # then its quotes are the text's own, and not a spreadsheet's
        cells = line.split("\t")
    return [cell.strip() for cell in cells]


def _seconds(cell: str | None, place: str) -> float | None:
    if not cell:
        return None
    try:
        seconds = float(cell)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise TangoraError(f"{place}: {cell!r} is not a time in seconds, such as 12.5")
    return seconds
