"""Wikipedia, everyday dialogues and office inboxes, as written sentences with their figures."""

import json
import re
from collections.abc import Container, Iterator
from pathlib import Path

from tangora.text.abbreviations import SHORT_FORMS, TITLES
from tangora.text.figures import MONTHS

_SHORT_FORM = re.compile(
    rf"(?:\b(?:{'|'.join([*TITLES, *SHORT_FORMS])}|St|No|vs?|ca?|[A-Z])|\.[a-z])\.$"
)
_SENTENCE_GAP = re.compile(r"(?:(?<=[.?!])|(?<=[.?!][\")]))\s+(?=[\"(]?[A-Z])")
_WHOLE_SENTENCE = re.compile(r"[\"(]?[A-Z].*[.?!][\")]?")
_LONGEST_SENTENCE = 400  # characters

# What is left of formulas, tables, pronunciations and other scripts.
_NOT_PROSE = re.compile(r"[^ -~£€°§–—‘’“”À-ž]|[_|{}<>=\[\]\\^~*]|\(\W|\s[,.)]")
_HEADER = re.compile(r"\s*(?:(?:From|To|Cc|Bcc|Sent|Date|Subject|Importance):|-----)", re.I)
_QUOTING = re.compile(r"^[> \t]+", re.MULTILINE)
_SOFT_BREAK = re.compile(r"=(?:20)?\n")
_ADDRESS_OR_LONG_NUMBER = re.compile(r"@|www|http|\w\.[a-z]{2,}|\d{5}|\d{3}\W{1,2}\d{4}|x\d{4}")
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_NOBODYS_NAME = {
    *MONTHS,
    *"Monday Tuesday Wednesday Thursday Friday Saturday Sunday Christmas Thanksgiving".split(),
    *"I I'm I'll I've I'd OK AM PM FYI ASAP CEO Internet".split(),
}
_ASKING = re.compile(r"(?:Will|May) (?:I|we|you|it|they|this|that|the)\b")


def split_sentences(paragraph: str) -> Iterator[str]:
    """Those that are whole, and plain prose."""
    sentence = ""
    for piece in _SENTENCE_GAP.split(" ".join(paragraph.split())):
        sentence = f"{sentence} {piece}" if sentence else piece
        if not _SHORT_FORM.search(piece[-9:]):
            if is_prose(sentence):
                yield sentence
            sentence = ""
    if is_prose(sentence):
        yield sentence


def is_prose(sentence: str) -> bool:
    return (
        len(sentence) <= _LONGEST_SENTENCE
        and _WHOLE_SENTENCE.fullmatch(sentence) is not None
        and not _NOT_PROSE.search(sentence)
    )


def wikipedia(folder: Path) -> Iterator[str]:
    """From the files that WikiExtractor makes of a dump."""
    for path in sorted(folder.rglob("wiki_*")):
        for line in path.read_text("utf-8", errors="replace").split("\n"):
            if line.count(" ") >= 5:  # not a heading
                yield from split_sentences(line)


def dialogues(folder: Path) -> Iterator[str]:
    """From the `train` folder of the Schema-Guided Dialogue corpus."""
    for path in sorted(folder.glob("dialogues_*.json")):
        for dialogue in json.loads(path.read_bytes()):
            for turn in dialogue["turns"]:
                yield from split_sentences(turn["utterance"])


def mailboxes(
    folder: Path, box: str, ordinary: Container[str], names: Container[str]
) -> Iterator[str]:
    """From everyone's `box` in Enron's `maildir`: only the sentences that are about nobody."""
    for path in sorted(folder.glob(f"*/{box}/**/*")):
        if path.is_file() and not path.name.startswith("."):
            body = path.read_text("latin-1").partition("\n\n")[2]
            lines = _QUOTING.sub("", _SOFT_BREAK.sub("", body)).split("\n")
            prose = "\n".join("" if _HEADER.match(line) else line for line in lines)
            for paragraph in prose.split("\n\n"):
                for sentence in split_sentences(paragraph):
                    if is_anonymous(sentence, ordinary, names):
                        yield sentence


def is_anonymous(sentence: str, ordinary: Container[str], names: Container[str]) -> bool:
    """Whether a sentence has no name, address or long number.

    Every word must be `ordinary`, and in lower case. The first hides its case, so it must not be
    among the `names` of people either.
    """
    first, *others = _WORD.findall(sentence)
    opens_plainly = first in _NOBODYS_NAME or (
        first.lower() in ordinary and (first not in names or bool(_ASKING.match(sentence)))
    )
    return (
        opens_plainly
        and all(word in _NOBODYS_NAME or (word.islower() and word in ordinary) for word in others)
        and not _ADDRESS_OR_LONG_NUMBER.search(sentence)
    )
