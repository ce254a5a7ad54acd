"""Whether added words, hints and spoken commands are right as often at `best` as at `fast`."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, product
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

import tangora
from tangora.arrays import Floats
from tangora.audio.reading import read_samples
from tangora.text.commands import COMMANDS
from tangora.whisper.files import whisper_folder
from tools.common.peers.trials import write_wav
from tools.common.synthesise import SPEECH_LEVEL, Voice
from tools.common.tables import table

# Names and jargon that Whisper would seldom write, and rare spellings of names that it would.
OWN_WORDS = """
    Okonedo Brannagh Zyntrel Kavindra Thackwray Jonsson Nakashiro Velmora Pettifor Smythe Dravecky
    Lindqvist Oyelaran Marchetto Quillfeather Tomson Abernathie Fenwyck Halvorsund Rosalynde
    tirzepatide lumacaftor brivaracetam tenecteplase vorapaxar usufruct kubelet subinfeudation
""".split()
_AROUND_NAMES = "please send it to {} today", "i spoke with {} last week", "we asked {} to reply"
_AROUND_JARGON = "we talked about {} again", "she has read that {} is safe"
_AROUND_COMMANDS = "thank you for coming {} we were glad", "it is ready {} please call me"
_NOISE_DB = {"quiet": -60, "noise 10 dB down": -10}


def recordings(
    voice: str, is_fluent: bool, sentences: Mapping[str, str], work: Path
) -> Iterator[tuple[str, Floats]]:
    """Each phrase, and the sound of its sentence."""
    speaker = Voice(voice, work)
    folder = work / "own-words" / voice / ("fluent" if is_fluent else "paused")
    for phrase, sentence in sentences.items():
        if not (path := folder / f"{sentence}.wav").exists():
            if is_fluent:
                write_wav(path, speaker.read([sentence]))
            else:
                speaker.dictate([sentence.split()], path)
        yield phrase, read_samples(tangora.Recording(path))


def is_heard(phrase: str, words: Sequence[tangora.Word]) -> bool:
    """An own word counts only in the user's spelling."""
    return f" {phrase} " in f" {' '.join(word.written or word.spoken for word in words)} "


def _within(phrases: Sequence[str], frames: Sequence[str]) -> dict[str, str]:
    return {each: frame.format(each.lower()) for each, frame in zip(phrases, cycle(frames))}


def _recognizers(added: Sequence[str] = ()) -> list[tangora.Recognizer]:
    for word in added:
        tangora.add_word(word)
    return [tangora.Recognizer(quality=quality) for quality in ("fast", "best")]


def rows(voices: Sequence[str], step: int, work: Path) -> Iterator[list[str]]:
    own = OWN_WORDS[::step]
    words = _within([word for word in own if word.istitle()], _AROUND_NAMES)
    words |= _within([word for word in own if word.islower()], _AROUND_JARGON)
    commands = _within([ways[0] for ways in COMMANDS.values()][::step], _AROUND_COMMANDS)
    plain, taught = _recognizers(), _recognizers(own)
    trials = {
        "Added words": (taught, words, []),
        "Hints": (plain, words, own),
        "Commands": (plain, commands, []),
    }
    yield ["", "Speech", "Room", "Said", "Right at fast", "Right at best", "Only fast has"]
    for kind, is_fluent, room in product(trials, (False, True), _NOISE_DB):
        recognizers, sentences, hints = trials[kind]
        rng, level = np.random.default_rng(0), SPEECH_LEVEL * 10 ** (_NOISE_DB[room] / 20)
        rights, lost = [], []
        for voice in voices:
            for phrase, samples in recordings(voice, is_fluent, sentences, work):
                sound = (samples + rng.normal(0, level, len(samples))).astype(np.float32)
                fast, best = (
                    is_heard(phrase, r.recognize(sound, hints=hints)) for r in recognizers
                )
                rights.append((fast, best))
                lost += [phrase] * (fast and not best)
        counts = map(str, [len(rights), *np.sum(rights, axis=0)])
        yield [kind, "fluent" if is_fluent else "paused", room, *counts, ", ".join(lost)]


@click.command()
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--voice", "voices", multiple=True, default=["en_US-john-medium"], show_default=True)
@click.option("--step", type=click.IntRange(1), default=1, help="Say only every Nth phrase.")
def main(work: Path, voices: tuple[str, ...], step: int) -> None:
    """Print how many are right, as Markdown. Nobody has enrolled. WORK keeps the sound."""
    os.environ["TANGORA_MODELS"] = str(whisper_folder().parent)
    with TemporaryDirectory() as home:  # so that the user's own words are left alone
        os.environ["TANGORA_HOME"] = home
        click.echo(table(rows(voices, step, work)))


if __name__ == "__main__":
    main()
