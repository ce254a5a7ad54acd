"""LibriSpeech: a chapter's recordings lie beside a .trans.txt file, which has a line for each."""

from collections.abc import Sequence
from pathlib import Path

from tangora.audio.corpora.fields import keyed_lines
from tangora.audio.recordings import AUDIO_SUFFIXES, Recording
from tangora.folders import warn_left_out


def read(files: Sequence[Path]) -> list[Recording]:
    """The utterances among a folder's files. Their ids are SPEAKER-CHAPTER-NUMBER."""
    chapters = [file for file in files if file.name.lower().endswith(".trans.txt")]
    if not chapters:
        return []
    sounds = {file.with_suffix(""): file for file in files if file.suffix.lower() in AUDIO_SUFFIXES}
    recordings, absent = [], []
    for chapter in chapters:
        for id, text, _ in keyed_lines(chapter):
            stem = chapter.parent / id
            if sounds and stem not in sounds:  # transcripts alone can still be scored against
                absent.append(stem)
            else:
                path = sounds.get(stem, chapter.parent / f"{id}.flac")
                recordings.append(Recording(path, text=text, speaker=id.split("-")[0]))
    warn_left_out(absent, "their recordings are absent")
    return recordings
