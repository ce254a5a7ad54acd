"""Laying out the corpora of speech, with a manifest where they have none."""

import hashlib
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from corpora.common_voice import strangers
from corpora.prepare.layouts import move, root_of, write_lines
from corpora.speech import DIGIT_SPEAKERS, DIGITS
from tangora.errors import TangoraError
from tangora.textfiles import read_text

_DIGIT_TAKES = {"test": range(5), "train": range(5, 25)}  # the corpus's own test takes come first
_ARCTIC_PARTS = {"enroll": ("arctic_a", 400), "test": ("arctic_b", 150)}
_ARCTIC_PROMPTS = "etc/txt.done.data"
_PROMPT = re.compile(r'\( (arctic_\w+) "(.*)" \)')
_STRANGERS_DIGEST = "9cf53e66eaa3b899ce8ea6683600edb4084360dba760aa085e44704b7d7736cb"


def arctic(data: Path, source: Path) -> None:
    root = root_of(source, _ARCTIC_PROMPTS)
    prompts, sounds = dict(_PROMPT.findall(read_text(root / _ARCTIC_PROMPTS))), root / "wav"
    for part, (prefix, n_sentences) in _ARCTIC_PARTS.items():
        names = sorted(name for name in prompts if name.startswith(prefix))[:n_sentences]
        rows = ((sounds / f"{name}.wav", "bdl", prompts[name]) for name in names)
        _write_manifest(data / "sentences-bdl" / f"{part}.tsv", rows)


def digits(data: Path, source: Path) -> None:
    for speaker in DIGIT_SPEAKERS:
        for part, takes in _DIGIT_TAKES.items():
            rows = (
                (source / f"{digit}_{speaker}_{take}.wav", speaker, word)
                for digit, word in enumerate(DIGITS)
                for take in sorted(takes, key=str)
            )
            _write_manifest(data / "digits" / f"{speaker}-{part}.tsv", rows)


def listen_words(data: Path, source: Path) -> None:
    """A file is named after its word, with "_" for the apostrophe. Nobody is named as speaker."""
    takes = {path.stem.lower().replace("_", "'"): path for path in sorted(source.rglob("*.mp3"))}
    words = sorted(word for word in takes if re.fullmatch("[a-z]+(?:'[a-z]+)?", word))
    rows = ((takes[word], "listen", word) for word in words)
    _write_manifest(data / "words-listen" / "manifest.tsv", rows)


def common_voice_13(data: Path, source: Path) -> None:
    """No checksum of the release is at hand, so the test that is drawn from it is checked."""
    move("common-voice/13", "validated.tsv", data, source)
    listing = "".join(f"{clip.path.name} {clip.text}\n" for clip in strangers(data))
    if hashlib.sha256(listing.encode()).hexdigest() != _STRANGERS_DIGEST:
        raise TangoraError("this is not Common Voice's delta segment 13.0: `strangers` differs")


def common_voice_1(data: Path, source: Path) -> None:
    """Some copies have the folder of clips inside another of the same name."""
    move("common-voice/1/cv-valid-dev", "*.mp3", data, source)
    table = "cv-valid-dev.csv"
    (root_of(source, table) / table).rename(data / "common-voice" / "1" / table)


def _write_manifest(path: Path, rows: Iterable[tuple[Path, str, str]]) -> None:
    """Each row is a recording, its speaker and its text. The recordings are copied beside it."""
    (path.parent / "audio").mkdir(parents=True, exist_ok=True)
    lines = ["audio\tspeaker\ttext"]
    for audio, speaker, text in rows:
        shutil.copyfile(audio, path.parent / "audio" / audio.name)
        lines.append(f"audio/{audio.name}\t{speaker}\t{text}")
    write_lines(path, lines)
