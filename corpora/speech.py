"""The public speech corpora that the starter model is trained on."""

from pathlib import Path

from corpora.common_voice import volunteers
from tangora.audio.finding import read_manifest
from tangora.audio.recordings import Recording
from tangora.textfiles import read_text

_ONE_COMMAND_IN = 3  # there are only eight words


def librispeech(folder: Path) -> list[Recording]:
    """Every utterance below a folder in LibriSpeech's layout, its audio in FLAC or Opus."""
    recordings = []
    for transcript in sorted(folder.rglob("*.trans.txt")):
        audio = {path.stem: path for path in transcript.parent.iterdir()}
        for line in read_text(transcript).splitlines():
            name, text = line.split(maxsplit=1)
            recordings.append(Recording(audio[name], text=text.lower(), speaker=name.split("-")[0]))
    return recordings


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
