"""Seeded properties of the readers that we wrote."""

import csv
import io
import random
from contextlib import suppress

import numpy as np
import pytest
import soundfile

from tangora.audio.finding import read_manifest
from tangora.audio.pcm import stream_bytes
from tangora.errors import TangoraError
from tangora.lexicon.phones import PHONES
from tangora.profile.words import OwnWord, checked_spelling, read_words, stored_words, write_words
from tangora.text.commands import read_commands

PIECES = [*"ab é'\",;#.-(2)", ";;;", "AH", "<s>", "SIL", "(2)"]


def jumble(rng, pieces=PIECES):
    return "".join(rng.choices(pieces, k=rng.randrange(8)))


def wav():
    content = io.BytesIO()
    soundfile.write(content, np.zeros((8, 2)), 8000, "PCM_24", format="WAVEX")
    return content.getvalue()


def test_any_word_is_stored_exactly(tmp_path):
    rng, words = random.Random(0), {}
    for _ in range(1000):
        sounds = [bytes(rng.choices(range(1, len(PHONES)), k=rng.randint(1, 3))) for _ in "ab"]
        with suppress(TangoraError):
            written = checked_spelling(jumble(rng))
            words[written] = OwnWord(written, tuple(sounds))
    write_words(tmp_path / "words.txt", words.values())
    assert set(stored_words(tmp_path / "words.txt")) == set(words.values())


@pytest.mark.parametrize("separator", "\t,;")
def test_any_text_survives_a_spreadsheet(tmp_path, separator):
    rng = random.Random(0)
    texts = [jumble(rng, [*PIECES, "\n"]).strip() for _ in range(500)]
    with (tmp_path / "a.csv").open("w", encoding="utf-8-sig", newline="") as file:
        rows = [("text", "audio"), *((text, "a.wav") for text in texts)]
        csv.writer(file, delimiter=separator).writerows(rows)
    assert [recording.text for recording in read_manifest(tmp_path / "a.csv")] == texts


@pytest.mark.parametrize(
    ("read", "good"),
    [
        (read_manifest, b'audio,start,end,text\na.wav,0,1.5,"one, two"\nb.wav,,,three\n'),
        (read_words, b"Zed\tZ EH1 D\nzed(2)  Z IY1 # rare\nVitamin B\n"),
        (read_commands, b'period = ["full stop"]\ncap = false\n'),
        (lambda path: list(stream_bytes(io.BytesIO(path.read_bytes()).read)), wav()),
    ],
    ids=["manifest", "words", "commands", "wav"],
)
def test_a_garbled_file_is_read_or_refused_in_one_line(tmp_path, read, good):
    rng, refusals = random.Random(0), []
    for _ in range(400):
        content = bytearray(good)
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(content))
            content[place : place + rng.randrange(3)] = rng.choices(good + b"\t\xff", k=1)
        (tmp_path / "a").write_bytes(content)
        try:
            read(tmp_path / "a")
        except TangoraError as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < 400
    assert not any("\n" in refusal for refusal in refusals)
