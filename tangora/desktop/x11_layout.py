"""Which X11 key writes a character, whatever the layout and the state of Caps Lock.

A character that the layout lacks is put on an unused key. Programs read such a change only when
they come to it, so the key keeps its character for as long as it can.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from Xlib import X
from Xlib.display import Display
from Xlib.protocol import rq

from tangora.desktop.x11_ping import wait_for_focused_program

_UNICODE_KEYSYMS = 0x0100_0000
_SECONDS_TO_READ_A_KEY, _SECONDS_TO_READ_A_CHANGE = 0.5, 0.1
# Chromium drops a key to which the kernel gives no meaning, such as most of those that are unused.
# These are those that it knows, and that no ordinary keyboard has: F13 to F24, and Japan's.
_BORROWABLE = (*range(191, 203), 97, 103, 132)
_MAIN_BLOCK = range(10, 66)
_GROUP_SHIFT, _CORE_KEYBOARD = 13, 0x100


# Two requests of the XKB extension, which python-xlib lacks.
class _UseXkb(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(
        rq.Card8("opcode"), rq.Opcode(0), rq.RequestLength(), rq.Card16("major"), rq.Card16("minor")
    )
    _reply = rq.Struct(rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.Pad(28))


class _LockState(rq.Request):  # type: ignore[misc]
    _request = rq.Struct(
        *(rq.Card8("opcode"), rq.Opcode(5), rq.RequestLength(), rq.Card16("device")),
        *map(rq.Card8, ["affected", "locks", "locks_group", "group"]),
        rq.Pad(6),
    )


class Layout:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._keys: dict[int, list[int]] = {}
        self._group = 0
        self._xkb = display.query_extension("XKEYBOARD").major_opcode
        _UseXkb(display=display.display, opcode=self._xkb, major=1, minor=0)
        # For each key that was borrowed, what it held; and when it was last pressed, oldest first.
        self._originals: dict[int, list[int]] = {}
        self._pressed_at: dict[int, float] = {}

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        """Read the user's layout. For a while, choose its Latin group and lift Caps Lock."""
        state = self._display.screen().root.query_pointer().mask
        first, last = self._display.display.info.min_keycode, self._display.display.info.max_keycode
        rows = self._display.get_keyboard_mapping(first, last - first + 1)
        self._keys = {code: list(row) for code, row in enumerate(rows, first)}
        # The core protocol does not say where a third or a fourth group begins.
        group = state >> _GROUP_SHIFT & 3
        is_latin = [any(row[2 * each] == ord("a") for row in rows) for each in (0, 1)]
        self._group = group if group < 2 and is_latin[group] else int(is_latin == [False, True])
        self._lock(0, self._group)
        try:
            yield
        finally:
            self._lock(state & X.LockMask, group)
            self._display.sync()

    def code_of(self, keysym: int) -> int:
        """The key of a function, such as Return, which is the same in every group."""
        return next((code for code, row in self._keys.items() if row[0] == keysym), 0)

    def key_for(self, character: str) -> tuple[int, bool]:
        """The key's code, and whether it takes Shift."""
        keysym = _keysym(character)
        for code in _MAIN_BLOCK:
            if keysym in (levels := self._keys[code][2 * self._group :][:2]):
                return code, levels[0] != keysym
        return self._borrow([keysym, keysym]), False

    def restore(self) -> None:
        self._wait_until_read(self._originals)
        for code, row in self._originals.items():
            self._bind(code, row)

    def _lock(self, locks: int, group: int) -> None:
        _LockState(
            display=self._display.display,
            opcode=self._xkb,
            device=_CORE_KEYBOARD,
            affected=X.LockMask,
            locks=locks,
            locks_group=True,
            group=group,
        )

    def _borrow(self, levels: list[int]) -> int:
        code = next((code for code in self._pressed_at if self._keys[code][:2] == levels), None)
        if code is None:
            unused = [code for code in _BORROWABLE if code not in self._pressed_at]
            code = next(iter(unused or self._pressed_at))
            self._originals.setdefault(code, self._keys[code])
            self._wait_until_read([code])
            self._bind(code, levels)
            self._display.sync()
            wait_for_focused_program()
            time.sleep(_SECONDS_TO_READ_A_CHANGE)  # Chromium does so on another connection
        self._pressed_at.pop(code, None)
        self._pressed_at[code] = time.monotonic()
        return code

    def _wait_until_read(self, codes: Iterable[int]) -> None:
        """Or a slow program would give these keys the meaning that they are about to have."""
        if times := [self._pressed_at[code] for code in codes if code in self._pressed_at]:
            self._display.sync()
            wait_for_focused_program()
            time.sleep(max(max(times) + _SECONDS_TO_READ_A_KEY - time.monotonic(), 0))

    def _bind(self, code: int, row: list[int]) -> None:
        self._display.change_keyboard_mapping(code, [row])
        self._keys[code] = row


def _keysym(character: str) -> int:
    return ord(character) if ord(character) < 0x100 else _UNICODE_KEYSYMS + ord(character)
