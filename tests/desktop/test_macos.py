"""The macOS keyboard against a model of Quartz. This shows its logic, and nothing of a real Mac."""

# ruff: noqa: N802, N815

import enum
import importlib
import os
import sys
from types import SimpleNamespace

import pytest

from tangora.errors import TangoraError

DOWN, UP, TIMED_OUT, SHIFT = 10, 11, 0xFFFF_FFFE, 1 << 17
A, F9, RETURN, LEFT = 0, 0x65, 0x24, 0x7B


class Mac:
    """Is both frameworks. Events pass the tap, if that is on, and then reach `received`."""

    kCGEventKeyDown, kCGEventKeyUp, kCGEventTapDisabledByTimeout = DOWN, UP, TIMED_OUT
    kCGEventFlagMaskShift, kCGEventFlagMaskControl = SHIFT, 1 << 18
    kCGEventFlagMaskAlternate, kCGEventFlagMaskCommand = 1 << 19, 1 << 20
    kCGEventSourceUnixProcessID, kCGKeyboardEventKeycode = "sender", "code"
    kCGEventSourceStatePrivate, kCGEventSourceStateHIDSystemState, kCGSessionEventTap = -1, 1, 1

    def __init__(self):
        self.received, self.focus, self.is_trusted, self.is_tapped = [], "mail", True, True

    def press(self, code):
        for kind in DOWN, UP:
            self.CGEventPost(None, {"kind": kind, "code": code}, sender=0)

    def AXIsProcessTrusted(self):
        return self.is_trusted

    def AXUIElementCreateSystemWide(self):
        pass

    def AXUIElementCopyAttributeValue(self, element, attribute, value):
        return 0, self.focus

    def CGEventSourceFlagsState(self, state):
        return 0

    def CGEventSourceCreate(self, state):
        pass

    def CGEventCreateKeyboardEvent(self, source, code, is_down):
        return {"kind": DOWN if is_down else UP, "code": code}

    def CGEventSetFlags(self, event, flags):
        event["flags"] = flags

    def CGEventKeyboardSetUnicodeString(self, event, n_units, text):
        event["text"] = text.encode("utf-16-le")[: 2 * n_units].decode("utf-16-le")

    def CGEventGetIntegerValueField(self, event, field):
        return event[field]

    def CGEventTapEnable(self, tap, is_on):
        self.is_tapped = is_on

    def CGEventPost(self, place, event, sender=None):
        event["sender"] = os.getpid() if sender is None else sender
        if (not self.is_tapped or self.tap(event["kind"], event)) and event["kind"] == DOWN:
            self.received.append(event.get("text") or (event["code"], event.get("flags", 0)))


@pytest.fixture
def mac(monkeypatch):
    mac = Mac()

    class Listener:
        def __init__(self, darwin_intercept=None, on_click=None):
            vars(mac).update({"tap": darwin_intercept} if darwin_intercept else {"click": on_click})

        def start(self):
            self._create_event_tap()

        wait = stop = is_alive = _create_event_tap = lambda self: True

    keys = enum.Enum("Key", {"f9": SimpleNamespace(vk=F9)})
    device = SimpleNamespace(Listener=Listener, Key=keys)
    pynput = SimpleNamespace(keyboard=device, mouse=device)
    for name, module in {"Quartz": mac, "HIServices": mac, "pynput": pynput}.items():
        monkeypatch.setitem(sys.modules, name, module)
    mac.open = importlib.import_module("tangora.desktop.macos").MacKeyboard
    yield mac
    del sys.modules["tangora.desktop.macos"], sys.modules["tangora.desktop.hooks"]


def test_characters_are_text_and_only_a_break_is_return(mac):
    keys = mac.open(None, None)
    keys.type("ë£🙂\n")
    keys.press("shift+left", 1)
    assert mac.received == ["ë", "£", "🙂", (RETURN, 0), (LEFT, SHIFT)]
    assert not keys.was_disturbed()


def test_the_global_key_reaches_no_other_program(mac):
    keys = mac.open("f9", (seen := []).append)
    mac.press(F9)
    assert (seen, mac.received, keys.was_disturbed()) == ([True, False], [], False)


def test_a_key_a_click_or_a_change_of_focus_is_noticed(mac):
    keys = mac.open("f9", None)
    for act in (
        lambda: mac.press(A),
        lambda: mac.click(0, 0, 1, True),
        lambda: setattr(mac, "focus", 1),
    ):
        act()
        assert [keys.was_disturbed(), keys.was_disturbed()] == [True, False]


def test_keys_are_seen_again_after_the_system_turns_the_tap_off(mac):
    keys, mac.is_tapped = mac.open(None, None), False
    mac.tap(TIMED_OUT, None)
    assert keys.was_disturbed()
    mac.press(A)
    assert keys.was_disturbed()


def test_a_missing_permission_is_named(mac):
    mac.is_trusted = False
    with pytest.raises(TangoraError, match="Privacy & Security, Accessibility"):
        mac.open(None, None)
