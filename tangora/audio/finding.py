"""Finding recordings, and the texts that go with them, in folders, manifests and corpora."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tangora.audio.corpora import common_voice, kaldi, lhotse, librispeech, manifests
from tangora.audio.pcm import has_sound_header
from tangora.audio.recordings import AUDIO_SUFFIXES, Recording, transcript_of
from tangora.audio.tables import read_table
from tangora.errors import TangoraError
from tangora.folders import files_in, warn_left_out
from tangora.paths import Paths, as_paths
from tangora.textfiles import read_text, unpacked_name

# Transcripts, manifests and results lie among recordings, and nobody expects them to be heard.
_COMPANIONS = set(".csv .ctm .docx .json .srt .textgrid .times .tsv .txt .vtt".split())

_LARGEST_TRANSCRIPT_MEGABYTES = 1


def find_recordings(paths: Paths, *, with_texts: bool = False) -> list[Recording]:
    """List the recordings in audio files, folders (and their subfolders), manifests and corpora.

    A corpus lies as LibriSpeech, Common Voice, Kaldi or Lhotse lays it out. With `with_texts`, an
    audio file takes its text from the .txt file of the same name, if any.
    """
    recordings: list[Recording] = []
    of_lhotse: list[Path] = []  # one may refer to another, so they are read together
    for path in as_paths(paths):
        if found := lhotse.manifests_at(path):
            of_lhotse += found
        else:
            recordings += _listed(path, needs_sound=True) or _lying_loose(path, with_texts)
    return recordings + (lhotse.read(of_lhotse) if of_lhotse else [])


def find_utterances(path: Path) -> list[Recording]:
    """What a corpus or a manifest lists, though its sound be out of reach. Others list nothing."""
    if found := lhotse.manifests_at(path):
        return lhotse.read(found, needs_sound=False)
    if listed := _listed(path, needs_sound=False):
        return listed
    return librispeech.read(files_in(path)) if path.is_dir() else []


def read_manifest(path: Path) -> list[Recording]:
    """Read a table of recordings, with our columns or with Common Voice's."""
    return _in_table(path, needs_sound=True)


def _listed(path: Path, needs_sound: bool) -> list[Recording]:
    if unpacked_name(path).suffix.lower() in (".csv", ".tsv"):
        return _in_table(path, needs_sound)
    if table := common_voice.table_in(path):
        return _in_table(table, needs_sound)
    folder = kaldi.folder_at(path)
    return kaldi.read(folder, needs_sound) if folder else []


def _in_table(path: Path, needs_sound: bool) -> list[Recording]:
    columns, rows = read_table(path, ["audio"], *common_voice.COLUMNS)
    if not rows:
        raise TangoraError(f"{path}: no recordings in this manifest")
    if "audio" in columns:
        return manifests.read(path, rows)
    return common_voice.read(path, rows, needs_sound)


def _lying_loose(path: Path, with_texts: bool) -> list[Recording]:
    files = files_in(path) if path.is_dir() else [path]
    sounds = _audio_files(path, files) if path.is_dir() else files
    listed = {each.path: each for each in librispeech.read(files)}
    recordings = [listed.get(file) or Recording(file) for file in sounds]
    return list(map(_with_text, recordings)) if with_texts else recordings


def _with_text(recording: Recording) -> Recording:
    if recording.text is None and (transcript := transcript_of(recording.path)).is_file():
        return replace(recording, text=read_text(transcript, _LARGEST_TRANSCRIPT_MEGABYTES))
    return recording


def _audio_files(folder: Path, files: Sequence[Path]) -> list[Path]:
    is_sound = {
        file: file.suffix.lower() in AUDIO_SUFFIXES or _begins_as_sound(file)
        for file in files
        if file.suffix.lower() not in _COMPANIONS
    }
    warn_left_out([file for file in is_sound if not is_sound[file]], "not known to be recordings")
    if not any(is_sound.values()):
        raise TangoraError(f"{folder}: no recordings in this folder")
    return [file for file in is_sound if is_sound[file]]


def _begins_as_sound(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return has_sound_header(file.read(12))
    return False
