"""What a newcomer's letters and telephone numbers come to, beside Whisper base.en."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click
import numpy as np

import tangora
from corpora.speech import DIGITS
from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.recognition.quality import QUALITIES
from tangora.scoring import score_texts
from tangora.scoring.report import as_spoken
from tangora.text.british import american
from tangora.text.commands import COMMANDS
from tangora.textfiles import read_text
from tools.common.bench import Bench, bench_command, transcriber
from tools.common.peers import whisper
from tools.common.peers.trials import Corpus, Transcriber, run_trial, write_wav
from tools.common.synthesise import Voice
from tools.common.tables import percent, table

LETTERS = Path(__file__).parents[2] / "corpora" / "correspondence"

_PHRASES = sorted((phrase for ways in COMMANDS.values() for phrase in ways), key=len, reverse=True)
_COMMAND = re.compile(rf"\b({'|'.join(_PHRASES)})\b")
# Piper gabbles a long sentence.
_BREATH = re.compile(r"(?<=new line) |(?<=new paragraph) |(?<=full stop) |(?<=period) |(?<=comma) ")
_N_NUMBERS, _N_DIGITS = 70, 10


def fluent_letters(bench: Bench, folder: Path) -> Corpus:
    """Read by a synthetic voice that nothing trained on."""
    voice, audio, texts = Voice("en_US-john-medium", bench.work), {}, {}
    for path in sorted(folder.glob("*.spoken.txt")):
        name = path.name.removesuffix(".spoken.txt")
        texts[name] = " ".join(read_text(path).split())
        audio[name] = bench.work / "audio" / folder.name / f"{name}.wav"
        if not audio[name].exists():
            write_wav(audio[name], voice.read(_BREATH.split(texts[name])))
    return Corpus(audio, texts)


def telephone_numbers(bench: Bench) -> Corpus:
    """Ten digits each, spliced from one real speaker's test takes, at 8 kHz."""
    manifests, rng = sorted((bench.data / "digits").glob("*-test.tsv")), np.random.default_rng(0)
    speakers, audio, texts = list(map(tangora.find_recordings, manifests)), {}, {}
    for number in range(_N_NUMBERS):
        takes = speakers[number % len(speakers)]
        said = [takes[n] for n in rng.integers(len(takes), size=_N_DIGITS)]
        pauses = rng.uniform(0.1, 0.3, _N_DIGITS) * SAMPLE_RATE
        parts = [np.pad(read_samples(t), int(n / 2)) for t, n in zip(said, pauses, strict=True)]
        audio[str(number)] = bench.work / "audio" / "numbers" / f"{number}.wav"
        texts[str(number)] = " ".join(f"{take.text}" for take in said)
        write_wav(audio[str(number)], np.concatenate(parts))
    return Corpus(audio, texts)


def _words(text: str) -> list[str]:
    """Neither a British spelling nor the spacing of an acronym's letters is an error."""
    joined = re.sub(r"(?<=\b[a-z]) (?=[a-z]\b)", "", " ".join(as_spoken(text)))
    return [american(word) for word in joined.replace("per cent", "percent").split()]


def _words_but_commands(text: str) -> list[str]:
    """Whisper writes some commands as words and some as marks, so they count for neither."""
    return _COMMAND.sub("", " ".join(_words(text))).split()


def _digits_of(text: str) -> str:
    """The digits, and any other word as it stands."""
    names = {name: str(digit) for digit, name in enumerate(DIGITS)} | {"oh": "0"}
    return "".join(names.get(word, word) for word in re.findall(r"\w+", text.lower()))


def _load(bench: Bench, system: str) -> Transcriber:
    if system in QUALITIES:
        return transcriber(tangora.Recognizer(quality=system))
    return whisper.load(system.removeprefix("whisper-"), bench.models)


def rows(bench: Bench, folder: Path) -> Iterator[list[str]]:
    letters, numbers = fluent_letters(bench, folder), telephone_numbers(bench)
    yield ["System", "Letters", "Commands not counted", f"Numbers wrong, of {_N_NUMBERS}"]
    for system in "best", "fast", "whisper-base.en":
        is_ours = system in QUALITIES
        load = partial(_load, bench, system)
        heard, dialled = (
            run_trial(load, corpus, bench.work / "hypotheses" / system / name, reuse=not is_ours)
            for name, corpus in ((folder.name, letters), ("numbers", numbers))
        )
        whole = score_texts(letters.texts, heard.hypotheses, words_of=_words)
        plain = score_texts(letters.texts, heard.hypotheses, words_of=_words_but_commands)
        pairs = ((text, dialled.hypotheses[name]) for name, text in numbers.texts.items())
        n_wrong = sum(_digits_of(said) != _digits_of(written) for said, written in pairs)
        rates = percent(whole.counts.rate) if is_ours else "", percent(plain.counts.rate)
        yield [system, *rates, str(n_wrong)]


@bench_command
@click.option("--letters", type=click.Path(exists=True, path_type=Path), default=LETTERS)
def main(data: Path, work: Path, letters: Path) -> None:
    """Print word errors as Markdown. Nobody has enrolled."""
    click.echo(table(rows(Bench(data, work), letters)))


if __name__ == "__main__":
    main()
