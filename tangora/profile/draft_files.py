"""A draft on the disk: a small heading, and a journal that gains a line at each save.

A line says how the pieces and the two lists of edits differ from the line before, so a save costs
only as much as the change. A last line that a crash left unfinished does not count.
"""

import gc
import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from tangora.document.letter import Piece
from tangora.editing.history import Edit, Selection, difference
from tangora.editing.kinds import Corrected, Mishearing, blank
from tangora.errors import TangoraError
from tangora.profile.records import read_record, write_record
from tangora.storage import sync, write_atomically, writing
from tangora.text.commands import COMMANDS
from tangora.text.marks import BREAKS
from tangora.transcript import Alternative, Word

HEADING, JOURNAL = "draft.json", "changes.jsonl"

_VERSION = 2
# A journal is written anew, as one line, when its other lines outweigh the first and this much.
_SLACK_BYTES = 1 << 16
_MOST_REMEMBERED = 8
_OPENING_BYTES = 1 << 13
_FORMAT_1_TEXT = re.compile(rb'"text": ("(?:[^"\\]|\\.)*")|"space_before": ("[^"]*")')


class Receipt(NamedTuple):
    """The latest recording, so that one whose connection broke can be taken up again.

    It began at `start_seconds` in the draft's sound. Before `settled_seconds` its text is final.
    """

    id: str = ""
    start_seconds: float = 0.0
    settled_seconds: float = 0.0

    @property
    def settled_length(self) -> float:
        """The same moment, in seconds from the recording's own start."""
        return self.settled_seconds - self.start_seconds


@dataclass(frozen=True)
class Contents:
    """`first_bytes` and `n_bytes` are the lengths of the journal's first line and of all."""

    pieces: tuple[Piece, ...] = ()
    undos: tuple[Edit, ...] = ()
    redos: tuple[Edit, ...] = ()
    selection: Selection | None = None
    receipt: Receipt = Receipt()  # noqa: RUF009
    revision: int = 0
    first_bytes: int = 0
    n_bytes: int = 0


# By the files' identity and state, since parsing hours of text at every key would be felt.
_remembered: dict[Path, tuple[object, Contents]] = {}
_remembering = threading.Lock()


def read_draft(folder: Path) -> Contents:
    stamp, path = _stamp(folder), folder / JOURNAL
    if (known := _remembered.get(folder)) and known[0] == stamp:
        return known[1]
    try:
        old = read_record(folder / HEADING, _VERSION, _parse_heading)[1]
        with _uncollected():
            contents = old or _replay(path.read_bytes())
    except OSError as error:
        raise TangoraError(f"{path}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise TangoraError(f"{path}: damaged") from None
    _remember(folder, stamp, contents)
    return contents


def write_draft(folder: Path, old: Contents, new: Contents, title: str) -> Contents:
    """Under the draft's lock, with `old` as it was read. The heading goes last."""
    path = folder / JOURNAL
    if not old.n_bytes or old.n_bytes > 2 * old.first_bytes + _SLACK_BYTES:
        line = _line(Contents(), new)
        write_atomically(path, line)
        new = replace(new, first_bytes=len(line), n_bytes=len(line))
    else:
        line = _line(old, new)
        with writing(path), path.open("r+b") as file:
            file.truncate(old.n_bytes)
            file.seek(old.n_bytes)
            file.write(line)
            file.flush()
            sync(file.fileno())
        new = replace(new, first_bytes=old.first_bytes, n_bytes=old.n_bytes + len(line))
    if not old.n_bytes or read_opening(folder) != title:
        write_record(folder / HEADING, _VERSION, title=title)
    _remember(folder, _stamp(folder), new)
    return new


def read_opening(folder: Path) -> str:
    """A draft's first words, for the price of one small read."""
    path = folder / HEADING
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    if len(opening) < _OPENING_BYTES:
        return read_record(path, _VERSION, _parse_heading)[0]
    found = [text or space for text, space in _FORMAT_1_TEXT.findall(opening)]
    try:
        strings = json.loads(b"[%s]" % b",".join(found))
    except ValueError:
        raise TangoraError(f"{path}: damaged") from None
    return "".join(space + text for text, space in zip(strings[::2], strings[1::2], strict=False))


@contextmanager
def _uncollected() -> Iterator[None]:
    """Searching a long draft's new objects for cycles, which they lack, doubles its reading."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _stamp(folder: Path) -> object:
    stamp = []
    for name in HEADING, JOURNAL:
        with suppress(OSError):  # reading it will say what is wrong
            status = (folder / name).stat()
            stamp.append((status.st_ino, status.st_size, status.st_mtime_ns))
    return stamp


def _remember(folder: Path, stamp: object, contents: Contents) -> None:
    with _remembering:
        _remembered.pop(folder, None)
        _remembered[folder] = stamp, contents
        if len(_remembered) > _MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]


def _line(old: Contents, new: Contents) -> bytes:
    record: dict[str, Any] = {"revision": new.revision, "selection": new.selection}
    record["receipt"] = new.receipt
    for name, pack in ("pieces", _packed), ("undos", _packed_edit), ("redos", _packed_edit):
        first, end, items = difference(getattr(old, name), getattr(new, name))
        record[name] = first, end, list(map(pack, items))
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def _replay(data: bytes) -> Contents:
    lines = data.split(b"\n")[:-1]
    pieces: list[Any] = []
    undos: list[Any] = []
    redos: list[Any] = []
    records = list(map(json.loads, lines))
    for record in records:
        for name, items in ("pieces", pieces), ("undos", undos), ("redos", redos):
            first, end, fresh = record[name]
            if not 0 <= first <= end <= len(items):
                raise ValueError("a line is missing")
            items[first:end] = fresh
    last = records[-1]
    id, start, settled = last["receipt"]
    return Contents(
        tuple(map(_piece, pieces)),
        tuple(map(_edit, undos)),
        tuple(map(_edit, redos)),
        Selection(*map(int, last["selection"])),
        Receipt(str(id), float(start), float(settled)),
        int(last["revision"]),
        len(lines[0]) + 1,
        data.rindex(b"\n") + 1,
    )


def _packed_edit(edit: Edit) -> object:
    return edit.first, edit.end, list(map(_packed, edit.pieces)), edit.selection


def _edit(packed: Any) -> Edit:
    first, end, pieces, selection = packed
    return Edit(int(first), int(end), tuple(map(_piece, pieces)), Selection(*map(int, selection)))


def _packed(piece: Piece) -> object:
    words = [
        (w.spoken, w.token, w.start_seconds, w.end_seconds, w.confidence, w.written, others)
        for w in piece.words
        for others in [[(other.spoken, other.confidence) for other in w.alternatives]]
    ]
    mishearing = piece.mishearing if isinstance(piece, Corrected) else None
    return piece.text, piece.space_before, words, piece.alternatives, mishearing


def _piece(packed: Any) -> Piece:
    text, space, words, alternatives, mishearing = packed
    if not words:
        raise ValueError("a piece has no words")
    parts = str(text), tuple([_word(*w) for w in words]), str(space), tuple(map(str, alternatives))
    if mishearing is None:
        return Piece(*parts)
    heard, said, start, end = mishearing
    return Corrected(*parts, mishearing=Mishearing(str(heard), str(said), float(start), float(end)))


def _word(
    spoken: Any, token: Any, start: Any, end: Any, confidence: Any, written: Any, others: Any
) -> Word:
    alternatives = tuple([Alternative(str(text), float(share)) for text, share in others])
    numbers = float(start), float(end), float(confidence)
    return Word(str(spoken), str(token), *numbers, alternatives, written and str(written))


def _parse_heading(record: dict[str, Any]) -> tuple[str, Contents | None]:
    """The title; and in format 1, which had no journal, everything else."""
    if record["version"] == _VERSION:
        return str(record["title"]), None
    pieces = [
        _piece([each["text"], each["space_before"], list(map(_listed, each["words"])), (), None])
        for each in record["pieces"]
    ]
    text = "".join(piece.space_before + piece.text for piece in pieces)
    # A break with which the dictation ended was kept only as the words that were said for it.
    end = pieces[-1].end_seconds if pieces else 0
    after = " ".join(w["spoken"] for w in record["last_words"] if w["start_seconds"] >= end)
    ending = "".join(BREAKS[t] * after.count(said) for t in BREAKS for said in COMMANDS[t])
    pieces += [blank(ending)] if ending and pieces else []
    return text, Contents(tuple(pieces), revision=int(record["revision"]))


def _listed(word: dict[str, Any]) -> list[Any]:
    names = "spoken", "token", "start_seconds", "end_seconds", "confidence", "written"
    others = [(other["spoken"], other["confidence"]) for other in word["alternatives"]]
    return [*(word[name] for name in names), others]
