"""Keeping the program in focus up to date with a scribe's text."""

import math
import re
from collections.abc import Callable
from typing import Protocol

from tangora.desktop.field import DisturbedError, Field, is_countable
from tangora.desktop.keyboard import Keyboard, WatchingKeyboard
from tangora.document.letter import Letter
from tangora.editing.voice.scribe import Scribe

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Output(Protocol):
    """A passage is what was typed at one place, without the user doing anything in between."""

    @property
    def passage(self) -> str: ...

    def look(self) -> None:
        """Before the scribe is given more: see what the user has done."""

    def update(self, seconds: float) -> None:
        """After the scribe is given more."""

    def end_recording(self, *, is_last: bool) -> None:
        """After the scribe has finished. A space is left for what may follow."""

    def end_passage(self) -> None: ...


def typable(text: str) -> str:
    """Tab would move the focus, and other control characters are shortcuts."""
    return _CONTROLS.sub("", text.replace("\t", "    "))


class Revising:
    """Types words as they are heard, and puts them right in place."""

    def __init__(
        self, keyboard: WatchingKeyboard, scribe: Scribe, on_passage: Callable[[str], None]
    ) -> None:
        self._keyboard, self._scribe, self._on_passage = keyboard, scribe, on_passage
        self._field = Field(keyboard)

    @property
    def passage(self) -> str:
        return self._scribe.editor.text

    def look(self) -> None:
        if self._keyboard.was_disturbed():
            self.end_passage()

    def update(self, seconds: float) -> None:
        self._show(" ")  # always, since the passage may end at any moment

    def end_recording(self, *, is_last: bool) -> None:
        self._show("" if is_last else " ")

    def end_passage(self) -> None:
        passage, self._field = self.passage, Field(self._keyboard)
        self._scribe.start_anew()
        self._on_passage(passage)

    def _show(self, space: str) -> None:
        text, (start, end) = self._without_doubtful_breaks(), self._scribe.editor.selection
        if text and not text[-1].isspace():
            start, end = (len(text + space),) * 2 if start == len(text) else (start, end)
            text += space
        elif not space:
            text = text.rstrip(" ")
        try:
            self._field.show(typable(text), len(typable(text[:start])), len(typable(text[:end])))
        except DisturbedError:
            self.end_passage()
        if not is_countable(self._field.text):
            self.end_passage()

    def _without_doubtful_breaks(self) -> str:
        """Enter may send a message, so a space stands in until the words around it are final."""
        editor, places, text = self._scribe.editor, self._scribe.tentative, self.passage
        n_new = max(text.count("\n") - self._field.text.count("\n"), 0)
        start, end = editor.end_before(places.start), editor.end_before(places.stop)
        return text[:start] + " ".join(text[start:end].rsplit("\n", n_new)) + text[end:]


class Adding:
    """Types only what is final. Each recording is a passage."""

    def __init__(
        self, keyboard: Keyboard, scribe: Scribe, on_passage: Callable[[str], None]
    ) -> None:
        self._keyboard, self._scribe, self._on_passage = keyboard, scribe, on_passage
        self.passage = ""

    def look(self) -> None:
        pass

    def update(self, seconds: float) -> None:
        self._type(Letter(pieces=tuple(self._scribe.release(seconds))).text)

    def end_recording(self, *, is_last: bool) -> None:
        self.update(math.inf)
        last = self._scribe.editor.pieces[-1:]
        ending = "" if not last or last[0].text else last[0].space_before.strip(" ")
        self._type(ending or (" " if self.passage and not is_last else ""))
        self.end_passage()

    def end_passage(self) -> None:
        passage, self.passage = self.passage, ""
        self._scribe.start_anew()
        self._on_passage(passage)

    def _type(self, text: str) -> None:
        self.passage += text
        if text:
            self._keyboard.type(typable(text))
