"""The text sets: letters and memoranda, office mail, speeches and everyday sentences.

Each is a file `NAME.PART.jsonl.xz` of documents or `NAME.PART.txt.xz` of lines. The part
`train` gives counts, `dev` tunes weights, and `test` is only for reported figures.
"""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

from tangora.audio.finding import find_recordings
from tangora.errors import TangoraError
from tangora.text.commands import is_command
from tangora.text.normalise import sentences
from tangora.textfiles import read_text

SOURCES = ("letters", "memos", "mail", "speeches", "everyday")
# What people dictate; only these have `dev` and `test` parts.
TARGETS = ("letters", "mail")

# Paragraph numbers and editors' notes are not part of what the author dictated.
_LIST_MARKER = re.compile(r"^(?:\(?(?:\d{1,2}|[a-zA-Z]|[IVX]+)[.)][ ]+)+", re.MULTILINE)
_EDITORS_NOTE = re.compile(r"\[[^\]\n]*\]")


@dataclass(frozen=True)
class Document:
    """A letter or memorandum; or, from a set of lines, one line, with no author."""

    text: str
    author: str = ""


def read_documents(data: Path, source: str, part: str) -> list[Document]:
    """Read one part of one set from `data`/text."""
    stem = data / "text" / f"{source}.{part}"
    if (path := Path(f"{stem}.jsonl.xz")).is_file():
        records = map(json.loads, filter(None, read_text(path).split("\n")))
        return [Document(_clean(record["text"]), record["author"] or "") for record in records]
    if (path := Path(f"{stem}.txt.xz")).is_file():
        return [Document(_clean(line)) for line in read_text(path).split("\n") if line.strip()]
    raise TangoraError(f"{stem}.*: no such text set")


def spoken_sentences(documents: Iterable[Document]) -> list[list[str]]:
    """Every sentence of `documents` as spoken tokens, punctuation included."""
    return [sentence for document in documents for sentence in sentences(document.text)]


def without_recorded(text: Iterable[list[str]], data: Path) -> list[list[str]]:
    """`text` less the sentences of `sentences-bdl`, all of whose prompts are in `everyday`."""
    recordings = find_recordings(sorted((data / "sentences-bdl").glob("*.tsv")), with_texts=True)
    recorded = {
        _words(each) for recording in recordings for each in sentences(recording.text or "")
    }
    return [sentence for sentence in text if _words(sentence) not in recorded]


def _words(sentence: Sequence[str]) -> str:
    return " ".join(filterfalse(is_command, sentence)).lower()


def _clean(text: str) -> str:
    return _LIST_MARKER.sub("", _EDITORS_NOTE.sub("", text))
