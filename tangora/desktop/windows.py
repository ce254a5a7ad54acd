"""Windows: characters are sent as Unicode, and pynput's hooks see the user's keys and clicks."""

import ctypes
import struct
import sys
from ctypes import wintypes
from typing import Any

from pynput import keyboard

from tangora.desktop.hooks import HookedKeyboard
from tangora.desktop.keyboard import OnKey
from tangora.errors import TangoraError

assert sys.platform == "win32"

_USER32 = ctypes.WinDLL("user32")
_MODIFIERS = (0x10, 0x11, 0x12, 0x5B, 0x5C)  # Shift, Ctrl, Alt and the two Windows keys
_SIDED_MODIFIERS = range(0xA0, 0xA6)
_PRESSES = (0x100, 0x104)  # WM_KEYDOWN and WM_SYSKEYDOWN
_KEYBOARD, _EXTENDED, _UP, _UNICODE = 1, 1, 2, 4
# The code and the flags of each key.
_KEYS = {
    "shift": (0x10, 0),
    "enter": (0x0D, 0),
    "backspace": (0x08, 0),
    "left": (0x25, _EXTENDED),
    "right": (0x27, _EXTENDED),
}
# Marks our own keys. Those of an on-screen keyboard are injected too, but are the user's.
_SIGNATURE = 0x7A60


class _KeyInput(ctypes.Structure):
    """KEYBDINPUT, padded to the size of the union that it is part of."""

    _fields_ = (
        ("code", wintypes.WORD),
        ("scan", wintypes.WORD),
        ("flags", wintypes.DWORD),
        ("time", wintypes.DWORD),
        ("signature", wintypes.WPARAM),
        ("padding", ctypes.c_byte * 8),
    )


class _Input(ctypes.Structure):
    _fields_ = (("kind", wintypes.DWORD), ("key", _KeyInput))


class _ThreadFacts(ctypes.Structure):
    """GUITHREADINFO."""

    _fields_ = (
        ("size", wintypes.DWORD),
        ("flags", wintypes.DWORD),
        ("active", wintypes.HWND),
        ("focus", wintypes.HWND),
        ("others", wintypes.HWND * 4),
        ("caret", wintypes.RECT),
    )


class WindowsKeyboard(HookedKeyboard):
    def __init__(self, key: str | None, on_key: OnKey) -> None:
        self._listener = keyboard.Listener(win32_event_filter=self._see)
        super().__init__(self._listener, key, on_key)

    def is_modified(self) -> bool:
        return any(_USER32.GetAsyncKeyState(code) & 0x8000 for code in _MODIFIERS)

    def _write(self, character: str) -> None:
        units = [unit for (unit,) in struct.iter_unpack("<H", character.encode("utf-16-le"))]
        _send([(0, unit, _UNICODE | up) for unit in units for up in (0, _UP)])

    def _chord(self, names: list[str]) -> None:
        keys = [
            (code, _USER32.MapVirtualKeyW(code, 0), flags) for code, flags in map(_KEYS.get, names)
        ]
        _send(keys + [(code, scan, flags | _UP) for code, scan, flags in reversed(keys)])

    def _focus(self) -> object:
        facts = _ThreadFacts(ctypes.sizeof(_ThreadFacts))
        _USER32.GetGUIThreadInfo(0, ctypes.byref(facts))
        return facts.active, facts.focus

    def _see(self, message: int, event: Any) -> bool:
        is_modifier = event.vkCode in _MODIFIERS or event.vkCode in _SIDED_MODIFIERS
        is_users = event.dwExtraInfo != _SIGNATURE and not is_modifier
        if is_users and self._takes(event.vkCode, is_down=message in _PRESSES):
            self._listener.suppress_event()
        return False  # which spares pynput the work of naming the key


def _send(keys: list[tuple[int, int, int]]) -> None:
    inputs = (_Input * len(keys))(
        *(_Input(_KEYBOARD, _KeyInput(*key, 0, _SIGNATURE)) for key in keys)
    )
    if _USER32.SendInput(len(keys), inputs, ctypes.sizeof(_Input)) != len(keys):
        raise TangoraError(
            "Windows refused the keys; to type into a program that runs as administrator, "
            "run tangora as administrator too"
        )
