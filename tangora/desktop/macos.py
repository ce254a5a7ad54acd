"""macOS: characters are posted as Unicode, and pynput's taps see the user's keys and clicks."""

import os
from typing import Any

import HIServices
import Quartz
from pynput import keyboard

from tangora.desktop.hooks import HookedKeyboard
from tangora.desktop.keyboard import OnKey
from tangora.errors import TangoraError

_CODES = {"enter": 0x24, "backspace": 0x33, "left": 0x7B, "right": 0x7C}
_MODIFIERS = (
    Quartz.kCGEventFlagMaskShift
    | Quartz.kCGEventFlagMaskControl
    | Quartz.kCGEventFlagMaskAlternate
    | Quartz.kCGEventFlagMaskCommand
)


class _Listener(keyboard.Listener):  # type: ignore[misc]
    """Keeps hold of its tap, which pynput does not turn on again once the system turns it off."""

    def _create_event_tap(self) -> Any:
        self.tap = super()._create_event_tap()
        return self.tap


class MacKeyboard(HookedKeyboard):
    def __init__(self, key: str | None, on_key: OnKey) -> None:
        if not HIServices.AXIsProcessTrusted():
            raise TangoraError(
                "macOS does not let this terminal type; allow it in System Settings, under "
                "Privacy & Security, Accessibility, and start it again"
            )
        self._listener = _Listener(darwin_intercept=self._see)
        super().__init__(self._listener, key, on_key)

    def is_modified(self) -> bool:
        flags = Quartz.CGEventSourceFlagsState(Quartz.kCGEventSourceStateHIDSystemState)
        return bool(flags & _MODIFIERS)

    def _write(self, character: str) -> None:
        _post(0, 0, character)

    def _chord(self, names: list[str]) -> None:
        _post(_CODES[names[-1]], Quartz.kCGEventFlagMaskShift if "shift" in names else 0)

    def _focus(self) -> object:
        everything = HIServices.AXUIElementCreateSystemWide()
        return [
            HIServices.AXUIElementCopyAttributeValue(everything, attribute, None)[1]
            for attribute in ("AXFocusedApplication", "AXFocusedUIElement")
        ]

    def _see(self, kind: int, event: Any) -> Any:
        if kind == Quartz.kCGEventTapDisabledByTimeout:  # we were slow, and may have missed keys
            self._n_seen += 1
            Quartz.CGEventTapEnable(self._listener.tap, True)
            return event
        sender = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGEventSourceUnixProcessID)
        if sender == os.getpid() or kind not in (Quartz.kCGEventKeyDown, Quartz.kCGEventKeyUp):
            return event
        code = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGKeyboardEventKeycode)
        return None if self._takes(code, is_down=kind == Quartz.kCGEventKeyDown) else event


def _post(code: int, flags: int, character: str = "") -> None:
    # From a state of its own, so that our Shift is not taken for one that the user holds.
    source = Quartz.CGEventSourceCreate(Quartz.kCGEventSourceStatePrivate)
    for is_down in True, False:
        event = Quartz.CGEventCreateKeyboardEvent(source, code, is_down)
        Quartz.CGEventSetFlags(event, flags)
        if character:
            n_units = len(character.encode("utf-16-le")) // 2
            Quartz.CGEventKeyboardSetUnicodeString(event, n_units, character)
        Quartz.CGEventPost(Quartz.kCGSessionEventTap, event)
