"""Telling someone who is looking at another program whether tangora is listening."""

import html
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tangora.arrays import Floats

TONE_RATE = 48_000

# High, and too short for a syllable, so that the microphone's copy is not a word.
_HERTZ = (1760, 2350)
_NOTE_SECONDS, _LEVEL = 0.02, 0.15
_STATES = "Not listening.", "Listening."
_ICON = "audio-input-microphone"
_PATIENCE_SECONDS = 2
# The message is passed in the environment, where it cannot be taken for part of the script.
_APPLESCRIPT = """use framework "Foundation"
use scripting additions
set environment to current application's NSProcessInfo's processInfo()'s environment()
display notification ((environment's objectForKey:"TANGORA_MESSAGE") as text) with title "tangora"
"""
_POWERSHELL = """Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$icon = New-Object Windows.Forms.NotifyIcon
$icon.Icon = [Drawing.SystemIcons]::Information
$icon.Visible = $true
$icon.ShowBalloonTip(5000, 'tangora', $env:TANGORA_MESSAGE, 'None')
Start-Sleep 5
$icon.Dispose()
"""
_SCRIPTS = {
    "darwin": ["osascript", "-e", _APPLESCRIPT],
    "win32": ["powershell", "-NoProfile", "-Command", _POWERSHELL],
}


class Cues:
    """A rising or falling tone, a notification, and a line for `note`. None is waited for."""

    def __init__(self, note: Callable[[str], None]) -> None:
        self._note = note
        self._worker = ThreadPoolExecutor(1)
        self._status = 0  # the number of the notification that shows it
        self._has_warned = False

    def announce(self, *, is_listening: bool) -> None:
        self._note(_STATES[is_listening])
        self._worker.submit(self._announce, is_listening)

    def say(self, message: str) -> None:
        self._note(message)
        self._worker.submit(self._notify, message)

    def close(self) -> None:
        self._worker.shutdown()

    def _announce(self, is_listening: bool) -> None:
        is_heard = _play(tone(is_listening=is_listening))
        if is_heard and sys.platform in _SCRIPTS:  # whose own icon shows the microphone
            return
        is_seen = self._notify(_STATES[is_listening], stays=is_listening)
        if not (is_heard or is_seen or self._has_warned):
            self._has_warned = True
            self._note(
                "Warning: only this terminal shows whether tangora is listening. Connect a "
                "loudspeaker, or start a notification service such as dunst or mako."
            )

    def _notify(self, message: str, *, stays: bool = False) -> bool:
        try:
            if script := _SCRIPTS.get(sys.platform):
                subprocess.Popen(script, env=os.environ | {"TANGORA_MESSAGE": message})
            else:
                self._notify_on_bus(message, stays)
        except (OSError, KeyError, ImportError, RuntimeError):
            return False
        return True

    def _notify_on_bus(self, message: str, stays: bool) -> None:
        """By freedesktop.org's protocol. "Not listening" takes the place of "Listening"."""
        from jeepney import DBusAddress, MessageType, new_method_call
        from jeepney.io.blocking import open_dbus_connection

        name = "org.freedesktop.Notifications"
        service = DBusAddress(f"/{name.replace('.', '/')}", name, name)
        replaces = self._status if message in _STATES else 0
        hints = {"transient": ("b", True)}  # not for the desktop's history
        body = html.escape(message, quote=False)
        facts: tuple[object, ...]
        facts = "tangora", replaces, _ICON, "tangora", body, [], hints, 0 if stays else -1
        with open_dbus_connection() as bus:
            call = new_method_call(service, "Notify", "susssasa{sv}i", facts)
            reply = bus.send_and_get_reply(call, timeout=_PATIENCE_SECONDS)
        if reply.header.message_type == MessageType.error:
            raise OSError(reply.body)
        if message in _STATES:
            self._status = reply.body[0]


def tone(*, is_listening: bool) -> Floats:
    times = np.arange(round(_NOTE_SECONDS * TONE_RATE)) / TONE_RATE
    notes = [np.sin(2 * np.pi * hertz * times) * np.hanning(len(times)) for hertz in _HERTZ]
    return (_LEVEL * np.concatenate(notes if is_listening else notes[::-1])).astype(np.float32)


def _play(samples: Floats) -> bool:
    try:
        import sounddevice
    except (ImportError, OSError):
        return False
    try:
        sounddevice.play(samples, TONE_RATE, blocking=True)
    except sounddevice.PortAudioError:
        return False
    return True
