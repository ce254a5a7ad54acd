"""Measure the formatter alone, on held-out text that is heard without error.

    python -m tools.benchmarks.formatting DATA

Commands: every text is dictated twice, with its punctuation and without.
Sentence ends: from David's real word times, and from simulated speakers whose pauses say less.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from corpora.text import read_documents, spoken_sentences
from tangora.document.formatter import Formatter
from tangora.language.files import default_language_model
from tangora.text.commands import COMMANDS, is_command
from tangora.text.marks import SENTENCE_ENDS
from tangora.textfiles import read_text
from tangora.transcript import Word
from tools.common.bench import data_command

Text = list[list[str]]
# The length of a pause, given whether a sentence ends there.
Pause = Callable[[bool], float]

_SENTENCES_A_TEXT = 12
_COMMAND_WORDS = {way for ways in COMMANDS.values() for way in ways}


def read_texts(data: Path, part: str) -> list[Text]:
    letters = [spoken_sentences([letter]) for letter in read_documents(data, "letters", part)]
    mail = spoken_sentences(read_documents(data, "mail", part))
    starts = range(0, len(mail), _SENTENCES_A_TEXT)
    return letters + [mail[start : start + _SENTENCES_A_TEXT] for start in starts]


def without_commands(text: Text) -> Text:
    sentences = ([token for token in sentence if not is_command(token)] for sentence in text)
    return [sentence for sentence in sentences if sentence]


def dictate(text: Text, pause: Pause) -> Iterator[Word]:
    """Words that bear their true tokens, which the formatter does not trust."""
    clock = 0.0
    for sentence in text:
        for number, token in enumerate(sentence, 1):
            spoken = COMMANDS[token][0] if is_command(token) else token
            yield Word(spoken, token, clock, clock + 0.5)
            clock += 0.5 + pause(number == len(sentence))


def measure_commands(formatter: Formatter, texts: Sequence[Text]) -> str:
    counts: Counter[str] = Counter()
    for text in texts:
        words = list(dictate(text, lambda _: 0.25))
        said = {(w.start_seconds, w.token) for w in words if is_command(w.token)}
        reading = formatter.format(words).reading
        read = {(w.start_seconds, w.token) for w in reading if is_command(w.token)}
        counts.update(commands=len(said), right=len(said & read), false=len(read - said))
        counts.update(words=len(words), traps=sum(w.token in _COMMAND_WORDS for w in words))
    return (
        f"{counts['right']} of {counts['commands']} right; {counts['false']} false in "
        f"{counts['words']} words, of which {counts['traps']} are command words used as words"
    )


def measure_ends(formatter: Formatter, recordings: Sequence[tuple[Text, list[Word]]]) -> str:
    """Precision and recall. The end of a recording is no test, and is left out."""
    counts: Counter[str] = Counter()
    for text, words in recordings:
        remaining = iter(words)
        true = {[next(remaining) for _ in sentence][-1].end_seconds for sentence in text}
        found = {
            piece.end_seconds
            for piece in formatter.format(words).pieces
            if piece.words[0].token in SENTENCE_ENDS
        }
        true, found = (ends - {words[-1].end_seconds} for ends in (true, found))
        counts.update(true=len(true), found=len(found), right=len(true & found))
    precision, recall = (100 * counts["right"] / max(counts[n], 1) for n in ("found", "true"))
    return f"precision {precision:.1f}%, recall {recall:.1f}% of {counts['true']}"


def davids_letters(data: Path, part: str) -> Iterator[tuple[Text, list[Word]]]:
    """The even-numbered recordings for "dev", and the odd ones for "test"."""
    for path in sorted((data / "dictation" / "david" / "letters").glob("*.txt")):
        if int(path.stem) % 2 == (part == "test"):
            text = [line.lower().split() for line in read_text(path).splitlines() if line]
            rows = map(str.split, read_text(path.with_suffix(".times")).splitlines())
            yield text, [Word(word, word, float(start), float(end)) for start, end, word in rows]


def hesitant_speaker(ratio: float) -> Pause:
    """Log-normal pauses, `ratio` times as long at a sentence's end; one in 30 is for thought."""
    generator = random.Random(0)

    def pause(ends_sentence: bool) -> float:
        is_long = ends_sentence or generator.random() < 1 / 30
        return 0.25 * (ratio if is_long else 1) * generator.lognormvariate(0, 0.35)

    return pause


@data_command
@click.option("--part", type=click.Choice(["dev", "test"]), default="test", show_default=True)
def main(data: Path, part: str) -> None:
    formatter = Formatter(default_language_model())
    texts = read_texts(data, part)
    bare = [text for text in map(without_commands, texts) if text]
    click.echo(f"commands, punctuation spoken: {measure_commands(formatter, texts)}")
    click.echo(f"commands, none spoken: {measure_commands(formatter, bare)}")
    click.echo(f"sentence ends, David: {measure_ends(formatter, [*davids_letters(data, part)])}")
    for ratio in (4, 2):
        pause = hesitant_speaker(ratio)
        recordings = [(text, list(dictate(text, pause))) for text in bare[::4]]
        click.echo(f"sentence ends, pauses x{ratio}: {measure_ends(formatter, recordings)}")


if __name__ == "__main__":
    main()
