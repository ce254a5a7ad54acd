"""Letters and memoranda, out of the TEI volumes of *Foreign Relations of the United States*."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from corpora.prepare.layouts import write_lines
from tangora.cli.terminal import bar

_NAMES = ("letters.train", "letters.dev", "letters.test", "memos.train")
PATHS = tuple(f"text/{name}.jsonl.xz" for name in _NAMES)

_TEI, _ID = "{http://www.tei-c.org/ns/1.0}", "{http://www.w3.org/XML/1998/namespace}id"
# A memorandum "of conversation" reports speech, and was not dictated to anyone.
_HEADING = re.compile(r"(?:\d+\.\s*)?(Letter|Memorandum) [Ff]rom (.*?)(?: to |$)")
_PARAGRAPHS = etree.XPath("t:p | .//t:salute[not(ancestor::t:p)]", namespaces={"t": _TEI[1:-1]})
_LEAST_WORDS = 30


def part_of(letter: str) -> str:
    """A tenth each for `dev` and `test`. The shipped models were trained on this very split."""
    return {0: "dev", 1: "test"}.get(
        int(hashlib.sha1(letter.encode()).hexdigest(), 16) % 10, "train"
    )


def documents(volume: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """The kind of each document, and its record."""
    tree = etree.parse(volume, etree.XMLParser(collect_ids=False))  # some ids are used twice
    etree.strip_elements(tree, f"{_TEI}note", f"{_TEI}table", with_tail=False)
    for document in tree.iterfind(f".//{_TEI}div[@type='document']"):
        head = document.find(f"{_TEI}head")
        if head is None or not (heading := _HEADING.match(_text(head))):
            continue
        text = "\n\n".join(filter(None, map(_text, _PARAGRAPHS(document))))
        if len(text.split()) >= _LEAST_WORDS:
            name = f"{volume.stem}/{document.get(_ID)}"
            yield heading[1], {"id": name, "author": _surname(heading[2]), "text": text}


def build(data: Path, source: Path) -> None:
    files, volumes = defaultdict(list), sorted(source.glob("*.xml"))
    for volume in bar(volumes, "Reading volumes", len(volumes)):
        for kind, record in documents(volume):
            name = f"letters.{part_of(record['id'])}" if kind == "Letter" else "memos.train"
            files[name].append(json.dumps(record, ensure_ascii=False))
    for name, path in zip(_NAMES, PATHS, strict=True):
        write_lines(data / path, files[name])


def _surname(sender: str) -> str:
    """A heading has "President Kennedy", or "the Counselor of the Department (MacArthur)"."""
    named = re.search(r"\(([^)]*)\)", sender)
    return named[1] if named else sender.rpartition(" ")[2]


def _text(element: etree._Element) -> str:
    return " ".join("".join(element.itertext()).split())
