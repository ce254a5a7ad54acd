"""Named transcripts from a text file, a folder, a manifest, a corpus or a speech toolkit's file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tangora.audio.finding import find_utterances, read_manifest
from tangora.audio.recordings import AUDIO_SUFFIXES, Recording
from tangora.errors import TangoraError
from tangora.folders import files_in
from tangora.scoring.layouts import (
    Named,
    TranscriptLayout,
    layout_of,
    named_transcripts,
    numbered_lines,
)
from tangora.text.documents.kinds import CUE_TIMES, HEAD_BYTES, FileKind, kind_of
from tangora.textfiles import decode_text, read_rest, unpacked_name, unpacking

# Their times and markup would be scored as if someone had said them.
_NOT_PLAIN_TEXT = AUDIO_SUFFIXES | {".arpa", ".json", ".jsonl", ".srt", ".textgrid", ".vtt"}
_MARKUP = re.compile(rf'\A\s*(?:\[?\s*\{{\s*"|File type = "oo)|{CUE_TIMES}')
_MANIFEST_HEADER = re.compile(r'(?i)(?:"?\w+"?[\t,;])*"?audio"?(?:[\t,;]"?\w*"?)*\n')


class Transcript(NamedTuple):
    text: str
    speaker: str = ""


@dataclass(frozen=True)
class Transcripts:
    """By each recording's name, the stem of any output made from it.

    A folder, a manifest and a corpus have no `layout`.
    """

    by_name: dict[str, Transcript]
    layout: TranscriptLayout | None


def read_transcripts(path: Path) -> Transcripts:
    if utterances := find_utterances(path):
        layout, named = None, _of_recordings(utterances, path)
    else:
        layout, named = (None, _in_folder(path)) if path.is_dir() else _in_file(path)
    transcripts: dict[str, Transcript] = {}
    for name, text, speaker in named:
        if name in transcripts:
            raise TangoraError(f"{path}: two transcripts are named {name!r}; score them apart")
        transcripts[name] = Transcript(text, speaker)
    if not transcripts:
        lacking = ".txt files in this folder" if path.is_dir() else "transcripts in this file"
        raise TangoraError(f"{path}: no {lacking}")
    return Transcripts(transcripts, layout)


def _in_folder(folder: Path) -> Iterator[Named]:
    for file in files_in(folder):
        if unpacked_name(file).suffix.lower() == ".txt":
            subfolder = "" if file.parent == folder else file.relative_to(folder).parts[0]
            for name, text, speaker in _in_file(file)[1]:
                yield name, text, subfolder or speaker


def _in_file(path: Path) -> tuple[TranscriptLayout | None, Iterator[Named]]:
    name = unpacked_name(path)
    refusal = TangoraError(
        f"{path}: only plain text, folders, manifests, trn, ctm, stm and Kaldi's text are scored"
    )
    with unpacking(path) as file:
        head = file.read(HEAD_BYTES)
        is_plain = kind_of(head, path) in (FileKind.PLAIN, FileKind.MARKDOWN)
        if not is_plain or name.suffix.lower() in _NOT_PLAIN_TEXT:
            raise refusal
        text = decode_text(read_rest(head, file, path), path)
    if _MARKUP.search(text, 0, HEAD_BYTES):
        raise refusal
    if (header := _MANIFEST_HEADER.match(text)) and "text" in header[0].lower():
        return None, _of_recordings(read_manifest(path), path)
    lines = numbered_lines(text)
    if (layout := layout_of(lines, name)) is TranscriptLayout.PLAIN:
        return layout, iter([(name.stem, text, "")])
    return layout, named_transcripts(lines, layout, path)


def _of_recordings(recordings: Sequence[Recording], path: Path) -> Iterator[Named]:
    if all(recording.text is None for recording in recordings):
        raise TangoraError(f"{path}: no column is named 'text', nor any field or file")
    return ((row.name, row.text or "", row.speaker or "") for row in recordings)
