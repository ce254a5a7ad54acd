"""The public speech corpora that the acoustic models are trained or measured on."""

from dataclasses import replace
from pathlib import Path

from corpora.common_voice import volunteers
from tangora.audio.finding import find_recordings, read_manifest
from tangora.audio.recordings import Recording

DIGITS = "zero one two three four five six seven eight nine".split()
DIGIT_SPEAKERS = ("george", "jackson", "lucas", "nicolas", "theo", "yweweler")

_ONE_COMMAND_IN = 3  # there are only eight words


def librispeech(folder: Path) -> list[Recording]:
    """Every utterance below a folder in LibriSpeech's layout, its audio in FLAC or Opus."""
    return [replace(each, text=f"{each.text}".lower()) for each in find_recordings(folder)]


def starter_corpus(data: Path) -> list[Recording]:
    """Read sentences from LibriSpeech, and isolated words from Project LISTEN."""
    return librispeech(data / "librispeech") + read_manifest(data / "words-listen" / "manifest.tsv")


def wide_corpus(data: Path) -> list[Recording]:
    """Harder readers, volunteers of many accents, and lone words by hundreds of people."""
    commands = sorted((data / "speech-commands").glob("*/*_nohash_0.wav"))[::_ONE_COMMAND_IN]
    return [
        *librispeech(data / "librispeech-other"),
        *volunteers(data).training,
        *(Recording(p, text=p.parent.name, speaker=p.stem.split("_")[0]) for p in commands),
    ]
