"""Run by Python for Windows: types into the system's own text box, and prints what it saw."""

import ctypes
import json
import time
from concurrent.futures import ThreadPoolExecutor
from ctypes import wintypes

from tangora.desktop.field import Field
from tangora.desktop.systems import open_keyboard

user32 = ctypes.WinDLL("user32")
VISIBLE_AND_MULTILINE, A, F9, CONTROL, CAPS_LOCK, UP = 0x1000_0004, 0x41, 0x78, 0x11, 0x14, 2
box = user32.CreateWindowExW(0, "EDIT", "", VISIBLE_AND_MULTILINE, 0, 0, 600, 400, *[None] * 4)
user32.SetForegroundWindow(box)
user32.SetFocus(box)


def press(code, moves=(0, UP)):
    """As the user."""
    for flags in moves:
        user32.keybd_event(code, 0, flags, None)


def once(look, is_wanted=bool):
    deadline = time.monotonic() + 60
    while not is_wanted(found := look()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return found


def read():
    user32.GetWindowTextW(box, text := ctypes.create_unicode_buffer(1_000), len(text))
    return text.value.replace("\r\n", "\n")


def act():
    seen, moves = {}, []
    keys = open_keyboard("f9", moves.append)
    press(CAPS_LOCK)
    once(keys.was_disturbed)
    field = Field(keys)
    field.show("Deer Zoë,\n\nIt costs £40 in Łódź", 5, 8)
    field.show("Dear Zoë,\n\nIt costs £40 in Łódź.", 32, 32)
    keys.type(" 🙂")
    seen["text"] = once(read, lambda text: text.endswith("🙂"))
    press(F9)
    seen["global key"] = once(moves.copy, lambda moves: len(moves) == 2)
    seen["disturbed by those"] = keys.was_disturbed()
    press(A)
    seen["disturbed by a key"] = once(keys.was_disturbed)
    press(CONTROL, [0])
    seen["control is seen"] = once(keys.is_modified)
    press(CONTROL, [UP])
    press(CAPS_LOCK)
    keys.close()
    return seen


acting, message = ThreadPoolExecutor().submit(act), ctypes.byref(wintypes.MSG())
while not acting.done():
    while user32.PeekMessageW(message, None, 0, 0, 1):
        user32.TranslateMessage(message)
        user32.DispatchMessageW(message)
    time.sleep(0.01)
print(json.dumps(acting.result()))
