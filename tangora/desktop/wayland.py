"""Wayland, where no program may watch another's keys, so that text is only ever added.

wtype serves the compositors that have the virtual-keyboard protocol. On the others, such as
GNOME's and KDE's, text is pasted: ydotool reaches them all, but knows keys and not characters.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from tempfile import TemporaryFile
from time import monotonic, sleep
from typing import IO

from tangora.desktop.keyboard import Keyboard
from tangora.errors import TangoraError

# wtype numbers the keys in the order that it meets them, and Chromium goes by those numbers:
# the first is Escape to it, and the fourteenth Backspace. The twelve between them are safe,
# so each run begins by releasing a key that means nothing.
_WTYPE = ("wtype", "-p", "VoidSymbol")
_N_SAFE_KEYS = 12
# GTK 3 finds no shortcut on the last key of a layout, so another follows Insert.
_WTYPE_PASTE = (*_WTYPE, "-M", "shift", "-k", "Insert", "-m", "shift", "-p", "F24")

# The kernel's codes, which mean the same in every layout. Unlike Ctrl+V, this pastes in terminals.
_SHIFT_INSERT = ("42:1", "110:1", "110:0", "42:0")
_ENTER = ("28:1", "28:0")
_SECONDS_TO_PASTE, _MOST_SECONDS_TO_ASK, _SECONDS_BETWEEN_LOOKS = 0.3, 5, 0.01
_TEXT = "text/plain;charset=utf-8"
_PATIENCE_SECONDS = 10


def wayland_keyboard() -> Keyboard:
    if _works(*_WTYPE):
        return VirtualKeyboard()
    if missing := [tool for tool in ("ydotool", "wl-copy", "wl-paste") if not shutil.which(tool)]:
        pasting = f"install ydotool 1.0 or later and wl-clipboard ({missing[0]} is missing)"
        if shutil.which("wtype"):
            raise TangoraError(f"this compositor does not let wtype type; {pasting}")
        raise TangoraError(
            f"typing on Wayland needs wtype, so install that; on GNOME or KDE, {pasting}"
        )
    if not _works("ydotool", "debug"):
        raise TangoraError(
            "ydotool must be 1.0 or later, with its service running and able to use /dev/uinput; "
            "try: systemctl --user start ydotool"
        )
    return PastingKeyboard()


class VirtualKeyboard(Keyboard):
    def type(self, text: str) -> None:
        for is_rare, characters in groupby(text, lambda character: ord(character) > 0xFFFF):
            if is_rare and shutil.which("wl-copy"):  # Chromium keeps only 16 bits of a key
                _insert("".join(characters), _WTYPE_PASTE)
                continue
            for run in _runs_of_few_keys("".join(characters)):
                # Arguments could be read by other users, and taken for options.
                _run(*_WTYPE, "-", given=run.encode())


class PastingKeyboard(Keyboard):
    def type(self, text: str) -> None:
        for number, line in enumerate(text.split("\n")):
            if number:
                _run("ydotool", "key", *_ENTER)
            if line:
                _insert(line, ("ydotool", "key", *_SHIFT_INSERT))


def _insert(text: str, pasting: tuple[str, ...]) -> None:
    """Terminals paste the primary selection, and other programs the clipboard.

    If it were restored too soon, a slow program would paste what the user had copied, and
    Chromium, which drops a paste if the clipboard changes meanwhile, nothing.
    """
    with _restoring(), _restoring("--primary"), TemporaryFile("a+b") as trace:
        for selection in [], ["--primary"]:
            _run("wl-copy", *selection, "--type", _TEXT, given=text.encode(), trace=trace)
        n_before = _n_requests(trace)
        _run(*pasting)
        deadline = monotonic() + _MOST_SECONDS_TO_ASK
        while _n_requests(trace) == n_before and monotonic() < deadline:
            sleep(_SECONDS_BETWEEN_LOOKS)
        for selection in [], ["--primary"]:
            _paste(*selection)  # wl-copy answers in turn, so the program has then had its text
        sleep(_SECONDS_TO_PASTE)  # the first to ask may have been a clipboard manager


def _n_requests(trace: IO[bytes]) -> int:
    """How often wl-copy has been asked for its text. Its trace holds none of that text."""
    trace.seek(0)
    return trace.read().count(b".send(")


def _runs_of_few_keys(text: str) -> Iterator[str]:
    start, keys = 0, set()
    for place, character in enumerate(text):
        keys.add(character)
        if len(keys) > _N_SAFE_KEYS:
            yield text[start:place]
            start, keys = place, {character}
    yield text[start:]


@contextmanager
def _restoring(*selection: str) -> Iterator[None]:
    """wl-copy offers one form of a thing: its plain text if it has any, or else its first."""
    kinds = _paste(*selection, "--list-types").decode().splitlines()
    kind = _TEXT if _TEXT in kinds else next(iter(kinds), None)
    content = _paste(*selection, "--no-newline", "--type", kind) if kind else b""
    try:
        yield
    finally:
        if kind:
            _run("wl-copy", *selection, "--type", kind, given=content)
        else:
            _run("wl-copy", *selection, "--clear")


def _paste(*arguments: str) -> bytes:
    """Nothing, if nothing has been copied."""
    return subprocess.run(["wl-paste", *arguments], capture_output=True).stdout


def _works(*command: str) -> bool:
    try:
        _run(*command)
    except TangoraError:
        return False
    return True


def _run(*command: str, given: bytes = b"", trace: IO[bytes] | None = None) -> None:
    """`trace` is for libwayland's record of the messages that the program exchanges."""
    try:
        # wl-copy stays behind to serve the text, so its output cannot be waited for.
        subprocess.run(
            command,
            input=given,
            stdout=subprocess.DEVNULL,
            stderr=trace or subprocess.DEVNULL,
            env=os.environ | {"WAYLAND_DEBUG": "1"} if trace else None,
            check=True,
            timeout=_PATIENCE_SECONDS,
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise TangoraError(f"cannot type: {error}") from None
