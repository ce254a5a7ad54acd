"""Named transcripts from a text file, a folder or a manifest."""

from collections.abc import Iterator
from pathlib import Path

from tangora.audio.recordings import AUDIO_SUFFIXES, read_manifest
from tangora.errors import TangoraError
from tangora.storage import read_text
from tangora.text.documents import UNREADABLE, unpacked_name

# Their times and markup would be scored as if someone had said them.
_NOT_PLAIN_TEXT = AUDIO_SUFFIXES | UNREADABLE | {
    ".arpa", ".csv", ".ctm", ".docx", ".eml", ".html", ".json", ".srt", ".stm", ".textgrid",
    ".trn", ".vtt", ".xlsx",
}  # fmt: skip


def is_collection(path: Path) -> bool:
    """Whether `path` is a folder or a manifest, as opposed to one transcript."""
    return path.is_dir() or unpacked_name(path).suffix.lower() == ".tsv"


def read_transcripts(path: Path) -> dict[str, str]:
    """Map each recording's name, the stem of any output made from it, to its text."""
    if not is_collection(path):
        if unpacked_name(path).suffix.lower() in _NOT_PLAIN_TEXT:
            raise TangoraError(f"{path}: only plain text, folders and .tsv manifests are scored")
        return {unpacked_name(path).stem: read_text(path)}
    transcripts: dict[str, str] = {}
    for name, text in _in_folder(path) if path.is_dir() else _in_manifest(path):
        if name in transcripts:
            raise TangoraError(f"{path}: two transcripts are named {name!r}; score them apart")
        transcripts[name] = text
    if not transcripts:
        raise TangoraError(f"{path}: no .txt files in this folder")
    return transcripts


def _in_folder(folder: Path) -> Iterator[tuple[str, str]]:
    for file in sorted(folder.rglob("*")):
        name = unpacked_name(file)
        if name.suffix.lower() == ".txt" and not name.name.startswith("."):
            yield name.stem, read_text(file)


def _in_manifest(manifest: Path) -> Iterator[tuple[str, str]]:
    recordings = read_manifest(manifest)
    if all(recording.text is None for recording in recordings):
        raise TangoraError(f"{manifest}: no column is named 'text'")
    return ((recording.name, recording.text or "") for recording in recordings)
