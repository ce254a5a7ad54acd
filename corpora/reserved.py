"""The sentences that anything is tuned or tested on, and that no shipped model may count."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from corpora.text import TARGETS, read_documents
from tangora.text.commands import COMMANDS
from tangora.text.normalise import sentences
from tangora.textfiles import read_text

# Without any of these, its sentences could be counted unnoticed.
RESERVED_SETS = ("benchmarks/ewt", "sentences-bdl", "common-voice/13")

_LETTERS = Path(__file__).parent / "letters"
_TREEBANK_TEXT = "# text = "
_TEXT_COLUMNS = ("text", "sentence", "spoken", "right")
# Nobody repeats this many words by chance, and an edited copy of a sentence mostly keeps as many.
_TELLING_RUN = 8
_SHORTEST_TELLING_SENTENCE = 5

Words = tuple[str, ...]


class Reserved:
    """Sentences are compared by their spoken words, without capitals or marks."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._whole = {_words(sentence) for text in texts for sentence in sentences(text)}
        self._runs = {run for words in self._whole for run in _runs(words, _TELLING_RUN)}
        self._short = {
            words
            for words in self._whole
            if _SHORTEST_TELLING_SENTENCE <= len(words) < _TELLING_RUN
        }

    def __contains__(self, sentence: Sequence[str]) -> bool:
        return _words(sentence) in self._whole

    def is_echoed_in(self, sentence: Sequence[str]) -> bool:
        """Also true of a copy that was edited, or that has a word or two before or after it."""
        words = _words(sentence)
        if words in self._whole or not self._runs.isdisjoint(_runs(words, _TELLING_RUN)):
            return True
        lengths = range(max(len(words) - 3, _SHORTEST_TELLING_SENTENCE), _TELLING_RUN)
        return any(not self._short.isdisjoint(_runs(words, length)) for length in lengths)


def read_reserved(data: Path, others: Iterable[Path] = ()) -> Reserved:
    """The `dev` and `test` texts, ARCTIC's and Common Voice's prompts, the treebank, our letters.

    The treebank holds every sentence of the public benchmark. Each of `others` is a further
    text, a table with a column of sentences, or a folder of such files.
    """
    documents = [
        document.text
        for source in TARGETS
        for part in ("dev", "test")
        for document in read_documents(data, source, part)
    ]
    treebank = [
        line.removeprefix(_TREEBANK_TEXT)
        for path in sorted((data / "benchmarks").glob("en_ewt*"))
        for line in read_text(path).splitlines()
        if line.startswith(_TREEBANK_TEXT)
    ]
    files = [*sorted((data / "sentences-bdl").glob("*.tsv")), *sorted(_LETTERS.glob("*.txt"))]
    files += sorted(data.glob("common-voice/*/validated.tsv"))
    for path in others:
        files += sorted([*path.glob("*.txt"), *path.glob("*.tsv")]) if path.is_dir() else [path]
    return Reserved([*documents, *treebank, *(text for file in files for text in _texts(file))])


def _texts(path: Path) -> Iterator[str]:
    if path.suffix != ".tsv":
        yield read_text(path)
        return
    for row in csv.DictReader(read_text(path).splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        for heading, cell in row.items():
            if heading and cell and heading.split()[0] in _TEXT_COLUMNS:
                yield from cell.split("|")


def _words(sentence: Sequence[str]) -> Words:
    return tuple(word for word in " ".join(sentence).lower().split() if word not in COMMANDS)


def _runs(words: Words, length: int) -> Iterator[Words]:
    return zip(*(words[start:] for start in range(length)), strict=False)
