"""Kaldi's data directories: wav.scp, and perhaps segments, text and utt2spk."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from tangora.audio.corpora.fields import (
    decoded_by,
    keyed_lines,
    speaker_name,
    stretch,
    toolkit_file,
    without_noises,
)
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError
from tangora.folders import warn_left_out

_IN_AN_ARCHIVE = re.compile(r"\.ark:\d+$")
# An end of -1 is the end of the file.
_SEGMENT = re.compile(
    r"(?P<of>\S+)\s+(?P<start>\S+)\s+(?:-1(?:\.0*)?|(?P<end>\S+))(?:\s+(?P<channel>[0-9]{1,4}))?"
)


def folder_at(path: Path) -> Path | None:
    """The data directory that `path` is, or is the wav.scp of."""
    folder = path.parent if path.name == "wav.scp" else path
    has = {name for name in ("wav.scp", "text", "utt2spk") if (folder / name).is_file()}
    return folder if "wav.scp" in has or has == {"text", "utt2spk"} else None


def read(folder: Path, needs_sound: bool) -> list[Recording]:
    texts = {id: without_noises(text) for id, text in _column(folder / "text").items()}
    speakers = _column(folder / "utt2spk")
    if needs_sound or not texts:
        sounds = {id: _sound(folder, name, at) for id, name, at in keyed_lines(folder / "wav.scp")}
        if (folder / "segments").is_file():
            sounds = dict(_segments(folder / "segments", sounds))
        warn_left_out([id for id in texts if id not in sounds], f"{folder} has only their texts")
    else:
        sounds = dict.fromkeys(texts, Recording(folder))
    if not sounds:
        raise TangoraError(f"{folder}: no utterances in this data directory")
    return [
        replace(sound, id=id, text=texts.get(id), speaker=speaker_name(speakers.get(id)))
        for id, sound in sounds.items()
    ]


def _column(path: Path) -> dict[str, str]:
    return {id: rest for id, rest, _ in keyed_lines(path)} if path.is_file() else {}


def _sound(folder: Path, name: str, place: str) -> Recording:
    """`name` is what Kaldi calls an extended filename."""
    channel = None
    if name.endswith("|"):
        name, channel = decoded_by(name[:-1], place)
    elif not name:
        raise TangoraError(f"{place}: no audio file is named")
    elif _IN_AN_ARCHIVE.search(name):
        raise TangoraError(f"{place}: Kaldi's archives are not read; name an audio file")
    return Recording(toolkit_file(name, folder / "wav.scp", place), channel=channel)


def _segments(path: Path, sounds: Mapping[str, Recording]) -> Iterator[tuple[str, Recording]]:
    for id, rest, place in keyed_lines(path):
        if not (row := _SEGMENT.fullmatch(rest)):
            raise TangoraError(f"{place}: it must have an id, a recording, a start and an end")
        if not (sound := sounds.get(row["of"])):
            raise TangoraError(f"{place}: wav.scp has no recording {row['of']!r}")
        start, end = stretch(row["start"], row["end"], place)
        channel = int(row["channel"]) if row["channel"] and sound.channel is None else sound.channel
        yield id, replace(sound, start_seconds=start, end_seconds=end, channel=channel)
