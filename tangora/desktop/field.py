"""The text that was typed into another program, and the keys that put it right."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import compress, count
from operator import ne

from tangora.desktop.keyboard import Key, WatchingKeyboard

# So near the end, typing again is as quick as the arrows, and works in more programs.
_MOST_RETYPED = 120


class DisturbedError(Exception):
    """The cursor may be anywhere now, so nothing that was typed can be reached."""


class Field:
    """Mirrors what it has typed since it was made. No key of its own reaches beyond that."""

    def __init__(self, keyboard: WatchingKeyboard) -> None:
        self._keyboard = keyboard
        self.text = ""
        # The selection runs back from `_anchor`.
        self._anchor = self._n_selected = 0

    def show(self, text: str, start: int, end: int) -> None:
        """Make the field read `text`, with `start:end` selected. Raises `DisturbedError`."""
        if (text, start, end) == (self.text, self._anchor - self._n_selected, self._anchor):
            return
        # What a plain arrow does to a selection differs among programs.
        self._press("shift+right", self._n_selected)
        self._n_selected = 0
        for first, n_old, new in _changes(self.text, text, may_retype=start == len(text)):
            self._move(first + n_old)
            self._press("backspace", n_old)
            self.text, self._anchor = self.text[:first] + self.text[first + n_old :], first
            if new:
                self._check()
                self._keyboard.type(new)
                self.text = self.text[:first] + new + self.text[first:]
                self._anchor += len(new)
        self._move(end)
        self._press("shift+left", end - start)
        self._n_selected = end - start

    def _move(self, place: int) -> None:
        self._press("left" if place < self._anchor else "right", abs(place - self._anchor))
        self._anchor = place

    def _press(self, key: Key, n_times: int) -> None:
        if n_times:
            self._check()
            self._keyboard.press(key, n_times)

    def _check(self) -> None:
        if self._keyboard.was_disturbed():
            raise DisturbedError


def is_countable(text: str) -> bool:
    """Whether each character is one step for the arrows and Backspace, in every program."""
    return all(
        ord(each) <= 0xFFFF
        and unicodedata.category(each)[0] != "M"
        and unicodedata.bidirectional(each) not in ("R", "AL")
        for each in set(text)
    )


def _changes(old: str, new: str, *, may_retype: bool) -> Iterator[tuple[int, int, str]]:
    """From left to right: where to change, how much to erase, and what to type.

    A line break that stays is never typed again, since Enter may send a message.
    """
    first = _n_shared(old, new)
    old, new = old[first:], new[first:]
    if may_retype and "\n" not in old and (len(old) <= _MOST_RETYPED or "\n" in new):
        yield from [(first, len(old), new)] if old or new else []
        return
    n_same = _n_shared(old[::-1], new[::-1])
    was, now = (re.findall(r"\n|[^\n]+", text[: len(text) - n_same]) for text in (old, new))
    for tag, start, end, new_start, new_end in SequenceMatcher(None, was, now, False).get_opcodes():
        erased, typed = "".join(was[start:end]), "".join(now[new_start:new_end])
        if tag != "equal":
            n_kept = _n_shared(erased, typed)
            yield first + n_kept, len(erased) - n_kept, typed[n_kept:]
        first += len(typed)


def _n_shared(one: str, other: str) -> int:
    """How many characters the two begin with alike."""
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))
