"""The fields that several layouts share: times, files and texts."""

import math
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from tangora.errors import TangoraError
from tangora.textfiles import read_text

_LATEST_SECONDS = 1e9
# Before exactly three digits, a comma may as well group thousands.
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?!\d{3}\b)|(?<=^0),")
_NOISE_MARK = re.compile(r"\[[^\[\]]*\]|<[^<>\s]*>|\{[^{}\s]*\}|!SIL\b")
# Kaldi's recipes decode FLAC and SPHERE files with these, and we can read those files ourselves.
_PLAIN_DECODING = re.compile(
    r"(?:\S*/)?(?:flac(?: -[cds]+)+|sph2pipe(?: -f (?:wav|rif)| -p| -c (?P<side>[12]))+)"
    r" (?P<file>[^\s|;&<>$`'\"-][^\s|;&<>$`'\"]*)"
)


def stretch(start: str | None, end: str | None, place: str) -> tuple[float, float | None]:
    """In seconds. With no end, it lasts as long as its file."""
    first, last = _seconds(start, place) or 0.0, _seconds(end, place)
    if last is not None and last <= first:
        raise TangoraError(f"{place}: the end, {last} s, is not after the start, {first} s")
    return first, last


def _seconds(cell: str | None, place: str) -> float | None:
    if not cell:
        return None
    try:
        seconds = float(_DECIMAL_COMMA.sub(".", cell))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < _LATEST_SECONDS:
        raise TangoraError(f"{place}: {cell!r} is not a time in seconds, such as 12.5")
    return seconds


def located(name: str, *folders: Path) -> Path:
    """The file in the first folder that has it, or else where it should be in the first."""
    # A Mac stores an accent apart from its letter, and a keyboard types the two as one.
    forms = dict.fromkeys([name, *(unicodedata.normalize(form, name) for form in ("NFC", "NFD"))])
    paths = [folder / form for folder in folders for form in forms]
    return paths[0] if len(paths) == 1 else next(filter(os.path.exists, paths), paths[0])


def toolkit_file(name: str, listing: Path, place: str) -> Path:
    """Toolkits start a path from where they were run: here, or else a folder above their list."""
    if re.match(r"[A-Za-z][\w+.-]+://", name):
        raise TangoraError(f"{place}: this is a URL, which is never fetched; name a copy on disk")
    return located(name, Path(), *listing.absolute().parents)


def decoded_by(command: str, place: str) -> tuple[str, int | None]:
    """The file and the channel that a command would give, found without running it."""
    if not (plain := _PLAIN_DECODING.fullmatch(" ".join(command.split()))):
        raise TangoraError(
            f"{place}: this is a command, and tangora never runs one; "
            "put an audio file in its place, in any format and at any rate"
        )
    return plain["file"], int(plain["side"]) - 1 if plain["side"] else None


def speaker_name(field: object) -> str | None:
    """In one Unicode form, so that a name is one speaker however it was typed."""
    return None if field is None else unicodedata.normalize("NFC", str(field)) or None


def without_noises(text: str) -> str:
    """Marks such as "[noise]" and "<UNK>" are not words that anyone said."""
    return " ".join(_NOISE_MARK.sub(" ", text).split())


def keyed_lines(path: Path) -> Iterator[tuple[str, str, str]]:
    """Each line's first field, which no other may have; the rest of it; and its place."""
    keys = set()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if fields := line.split(maxsplit=1):
            if fields[0] in keys:
                raise TangoraError(f"{path}, line {number}: {fields[0]!r} is listed twice")
            keys.add(fields[0])
            yield fields[0], "".join(fields[1:]).strip(), f"{path}, line {number}"
