"""Making out a word list as someone typed it, a spreadsheet saved it or a toolkit wrote it.

A line that could be one phrase or several things is refused, since junk would go unnoticed.
"""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from tangora.errors import TangoraError
from tangora.lexicon.phones import PHONES, VOWELS
from tangora.text.documents import read_documents
from tangora.text.documents.kinds import HEAD_BYTES, FileKind, kind_of
from tangora.textfiles import decode_text, read_rest, unpacked_name, unpacking

_LARGEST_MEGABYTES, _LONGEST_LINE = 64, 10_000
_COMMENT = re.compile(r";;;|(?:#+|//)(?: [^\t]*)?$|sep=.$")
_REMARK = re.compile(r" #(?!\d)[^\t]*$")  # as CMUdict has after some phones
# Toolkits list silence, noises and their own markers among their words.
_NOISE = re.compile(r"[<\[!]\S+\s+(SIL|SPN|NSN)|<(/?s|unk|eps)>", re.I)
_BULLET = r"[-*+•·–—◦▪\uf0b7]"
_MARKER = re.compile(
    rf"(?:{_BULLET}(?: \[[ x]\])?|\(?\d+[.):]|\(?(?:[a-z]|[ivx]+)\))\s+(?=\S)"
    rf"|(?:{_BULLET}|\d+[.)])(?=[A-Z][^\W\dA-Z])"
)
_HEADING = re.compile(
    r"(?:(?:(?:sur)?name|word|term|phrase|spelling|client|patient|customer|contact|drug|place)s?"
    r"[ _]?|(?:vocabulary|written|company|first|last|full|list)[ _]?)+",
    re.I,
)
# What may follow a word in a glossary, or part the columns of a typed table.
_GLOSS = re.compile(r" [-–—=/] |: | {3}| \(.*\)$")
_SOUNDS_HEADING = re.compile(r"phones|phonemes|pronunciations?", re.I)
_SEPARATOR = re.compile(r"[;|]|,(?!\d{3}\b| (?:Inc|Ltd|LLC|LLP|Jr|Sr|Esq|MD|PhD|III?)\b)")
_OPEN_CELL = re.compile(r'(?:^|[,;] *)"(?:[^"]|"")*$')
_STRESSED = re.compile(rf"({'|'.join(VOWELS)})[012]", re.I)
# Short enough for a phone of some other set, with Kaldi's mark of position; or a probability.
_PHONE_LIKE = re.compile(r"(\S{1,3}?)(?:_[BEIS])?|\d\.\d+")
_PHONETIC_LETTER = re.compile("[\u0250-\u02ba\u02c8-\u02d1]")
_PHONES = {*PHONES, *VOWELS}


def listed_lines(path: Path) -> list[tuple[int, str]]:
    """The lines that list a word, each after its number."""
    lines = [
        (number, line)
        for number, line in enumerate(map(str.strip, _text_of(path).split("\n")), 1)
        if line.strip(",;") and not _COMMENT.match(line) and not _NOISE.fullmatch(line)
    ]
    if lines and _is_heading(lines[0][1], path):
        del lines[0]
    if len(lines) > 1 and all(
        re.match(rf"{n}[\s,;]+\S", line) for n, (_, line) in enumerate(lines, 1)
    ):
        return [(number, re.sub(r"^\d+[\s,;]+", "", line)) for number, line in lines]
    if _are_lettered([line for _, line in lines]):
        return [(number, line.split(maxsplit=1)[1]) for number, line in lines]
    if len(lines) > 2 and all(re.fullmatch(r"[^\sA-Z]+ +[\d.]+", line) for _, line in lines):
        raise TangoraError(
            f"{path}, line {lines[0][0]}: each word has a number after it; remove those"
        )
    return lines


def _are_lettered(lines: Sequence[str]) -> bool:
    """Only the whole list can tell: "e. coli" alone is a word."""
    labels = [found[1] for line in lines if (found := re.match(r"([a-z]+)\.\s+\S", line))]
    return len(labels) == len(lines) and labels[:2] in (["a", "b"], ["i", "ii"])


def _text_of(path: Path) -> str:
    with unpacking(path) as file:
        head = file.read(HEAD_BYTES)
        if kind_of(head, path) in (FileKind.PLAIN, FileKind.MARKDOWN):
            return decode_text(read_rest(head, file, path, _LARGEST_MEGABYTES), path)
    return "\n".join(read_documents(path, may_be_blank=True, aloud=True)).replace("\n\n", "\n")


def _is_heading(line: str, path: Path) -> bool:
    first, *others = (cell.strip('" ') for cell in re.split("[\t,;]", line.rstrip(",;")))
    is_table = others or unpacked_name(path).suffix.lower() in (".csv", ".tsv")
    return bool(
        is_table and _HEADING.fullmatch(first) and all(map(_SOUNDS_HEADING.fullmatch, others))
    )


def fields_of(line: str) -> Sequence[str]:
    """The word, and then each of its pronunciations."""
    if len(line) > _LONGEST_LINE:
        raise TangoraError(f"longer than {_LONGEST_LINE:,} characters")
    if (marker := _MARKER.match(line)) and "\t" not in line[marker.end() :]:
        line = line[marker.end() :]
    written, *sounds = (cell for cell in map(str.strip, line.split("\t")) if cell)
    if not sounds:
        return _without_tabs(_REMARK.sub("", written))
    if all(cell[0] == cell[-1] == '"' for cell in (written, *sounds)):
        written, *sounds = (cell[1:-1] for cell in (written, *sounds))
    is_a_phone_a_cell = all(len(cell.split()) == 1 for cell in sounds)
    # Several vowels alone are several ways to say a word such as "a".
    if is_a_phone_a_cell and any(cell.upper()[:2] not in VOWELS for cell in sounds):
        return [written, " ".join(sounds)]
    return [written, *sounds]


def _without_tabs(line: str) -> Sequence[str]:
    line = line.rstrip(",; ") or line  # a spreadsheet's empty cells
    if quoted := re.fullmatch(r'"((?:[^"]|"")+)"|“(.+)”', line):
        return [quoted[2] or quoted[1].replace('""', '"')]
    word, *rest = line.split()
    if _OPEN_CELL.search(line) and not (line[0] == '"' and _are_phones(word, rest)):  # CMUdict's
        raise TangoraError(
            f"{line[:60]!r} opens a quote that its line does not close; "
            "take the line break out of that cell, or remove the quote"
        )
    if separator := _SEPARATOR.search(line, 1):  # CMUdict has the word ",comma"
        delimiter = separator[0]
        written, *cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        if cells and all(_are_phones(written, cell.split()) for cell in cells):
            return [written, *cells]
    elif _are_phones(word, rest):
        return [word, " ".join(rest)]
    if separator or _GLOSS.search(line):
        raise TangoraError(
            f"{line[:60]!r} may be several words or columns; put each word on a line of its own, "
            "or double quotes around one phrase"
        )
    if line.endswith(":"):
        raise TangoraError(f"{line[:60]!r} looks like a heading; remove it, or put '# ' before it")
    return [line]


def _are_phones(word: str, rest: Sequence[str]) -> bool:
    """Whether what follows a word is meant for its sound, and is not more of a phrase."""
    if any(_STRESSED.fullmatch(each) or _PHONETIC_LETTER.search(each) for each in rest):
        return True
    # "Ernst EY" is a name, and not "Ernst" said as one vowel. Nor are "uh oh" and "Plan B" sounds.
    if len(rest) < 3:
        is_long_enough = word.islower() or len(rest) > 1
        return is_long_enough and _PHONES.issuperset(rest) and not set(VOWELS).isdisjoint(rest)
    found = [_PHONE_LIKE.fullmatch(each) for each in rest]
    phones = [(each[1] or "").upper() for each in found if each]
    # Some may be of another phone set. They will be named, which a phrase would not be.
    known = [phone for phone in phones if phone in _PHONES]
    has_vowel = not set(VOWELS).isdisjoint(known)
    is_spelled_out = all(len(phone) == 1 and phone.isalpha() for phone in phones)
    is_foreign = len(word) > 2 and not is_spelled_out and 2 * len(known) >= len(rest)
    return len(phones) == len(rest) and ((has_vowel and len(known) > 1) or is_foreign)
