"""Choosing the keyboard for the desktop that is running."""

import os
import sys

from tangora.desktop.keyboard import GLOBAL_KEYS, Keyboard, OnKey
from tangora.errors import TangoraError

NEEDS_EXTRA = "in tangora's folder, run: pip install '.[desktop]'"


def open_keyboard(key: str | None, on_key: OnKey) -> Keyboard:
    """The global `key`, where a desktop allows one, then reaches `on_key` and no other program."""
    if key is not None and key not in GLOBAL_KEYS:
        raise TangoraError(f"the key is one of {', '.join(GLOBAL_KEYS)}, not {key!r}")
    try:
        return _open(key, on_key)
    except ModuleNotFoundError as error:
        raise TangoraError(f"typing needs {error.name}; {NEEDS_EXTRA}") from None


def _open(key: str | None, on_key: OnKey) -> Keyboard:
    if sys.platform == "win32":
        from tangora.desktop.windows import WindowsKeyboard

        return WindowsKeyboard(key, on_key)
    if sys.platform == "darwin":
        from tangora.desktop.macos import MacKeyboard

        return MacKeyboard(key, on_key)
    if os.environ.get("WAYLAND_DISPLAY"):  # first, as XWayland's DISPLAY reaches only some programs
        from tangora.desktop.wayland import wayland_keyboard

        return wayland_keyboard()
    if os.environ.get("DISPLAY"):
        from tangora.desktop.x11 import X11Keyboard

        return X11Keyboard(key, on_key)
    raise TangoraError(
        "there is no desktop to type on: neither DISPLAY nor WAYLAND_DISPLAY is set; "
        "start this from your graphical session"
    )
