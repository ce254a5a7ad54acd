"""Named transcripts from a text file, a folder, a manifest or NIST's trn format."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tangora.audio.recordings import AUDIO_SUFFIXES, read_manifest
from tangora.errors import TangoraError
from tangora.text.documents import UNREADABLE, unpacked_name
from tangora.textfiles import read_text

# Their times and markup would be scored as if someone had said them.
_NOT_PLAIN_TEXT = AUDIO_SUFFIXES | UNREADABLE | {
    ".arpa", ".ctm", ".docx", ".eml", ".html", ".json", ".srt", ".stm", ".textgrid", ".vtt",
    ".xlsx",
}  # fmt: skip
_TRN_LINE = re.compile(r"(.*)\(([^()\s]+)\)")


class Transcript(NamedTuple):
    text: str
    speaker: str = ""


def is_trn(path: Path) -> bool:
    return _suffix(path) == ".trn" and not path.is_dir()


def is_collection(path: Path) -> bool:
    """Whether `path` names its transcripts, as opposed to being one."""
    return path.is_dir() or _suffix(path) in (".tsv", ".csv", ".trn")


def read_transcripts(path: Path) -> dict[str, Transcript]:
    """Map each recording's name, the stem of any output made from it, to its transcript."""
    if not is_collection(path):
        if _suffix(path) in _NOT_PLAIN_TEXT:
            raise TangoraError(f"{path}: only plain text, folders, manifests and .trn are scored")
        return {unpacked_name(path).stem: Transcript(read_text(path))}
    read = _in_folder if path.is_dir() else _in_trn if is_trn(path) else _in_manifest
    transcripts: dict[str, Transcript] = {}
    for name, transcript in read(path):
        if name in transcripts:
            raise TangoraError(f"{path}: two transcripts are named {name!r}; score them apart")
        transcripts[name] = transcript
    if not transcripts:
        lacking = ".txt files in this folder" if path.is_dir() else "transcripts in this file"
        raise TangoraError(f"{path}: no {lacking}")
    return transcripts


def _suffix(path: Path) -> str:
    return unpacked_name(path).suffix.lower()


def _in_folder(folder: Path) -> Iterator[tuple[str, Transcript]]:
    for file in sorted(folder.rglob("*")):
        if _suffix(file) == ".txt" and not file.name.startswith("."):
            speaker = "" if file.parent == folder else file.relative_to(folder).parts[0]
            yield unpacked_name(file).stem, Transcript(read_text(file), speaker)


def _in_manifest(manifest: Path) -> Iterator[tuple[str, Transcript]]:
    recordings = read_manifest(manifest)
    if all(recording.text is None for recording in recordings):
        raise TangoraError(f"{manifest}: no column is named 'text'")
    return ((row.name, Transcript(row.text or "", row.speaker or "")) for row in recordings)


def _in_trn(path: Path) -> Iterator[tuple[str, Transcript]]:
    for number, line in enumerate(map(str.strip, read_text(path).split("\n")), 1):
        if not line or line.startswith(";;"):
            continue
        if not (found := _TRN_LINE.fullmatch(line)):
            raise TangoraError(f"{path}, line {number}: it must end with a name, such as (ann-001)")
        text, name = found.groups()
        if "{" in text:
            raise TangoraError(f"{path}, line {number}: alternatives in braces are not scored")
        speaker, separator, _ = name.partition("-" if "-" in name else "_")
        words = (word for word in text.split() if word != "@")  # NIST's sign for no word
        yield name, Transcript(" ".join(words), speaker if separator else "")
