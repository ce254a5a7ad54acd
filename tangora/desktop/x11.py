"""X11: keys are sent by the XTEST extension, and the user's own are seen by XInput."""

import select
import struct
import threading
from collections import deque
from contextlib import AbstractContextManager
from typing import Any

from Xlib import XK, X, error
from Xlib.display import Display
from Xlib.ext import ge, xinput, xtest

from tangora.desktop.keyboard import Key, OnKey, WatchingKeyboard
from tangora.desktop.x11_layout import Layout
from tangora.errors import TangoraError

_KEYSYMS = {"backspace": XK.XK_BackSpace, "left": XK.XK_Left, "right": XK.XK_Right}
_LOCKS = (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask)  # Caps Lock and Num Lock
_MODIFIERS = X.ShiftMask | X.ControlMask | X.Mod1Mask | X.Mod3Mask | X.Mod4Mask | X.Mod5Mask
_WHEEL = range(4, 8)
_RAW_EVENT = struct.Struct("=6xI")  # the device and the time, then the key or the button
_SECONDS_BETWEEN_LOOKS = 0.2


class X11Keyboard(WatchingKeyboard):
    def __init__(self, key: str | None, on_key: OnKey) -> None:
        self._display = _connect()
        self._layout = Layout(self._display)
        self._watcher = _Watcher(key, on_key)
        self._focus: tuple[Any, Any] | None = None
        self.was_disturbed()

    def type(self, text: str) -> None:
        with self._typing():
            for character in text:
                if character == "\n":
                    self._tap(self._layout.code_of(XK.XK_Return), shifted=False)
                else:
                    self._tap(*self._layout.key_for(character))

    def press(self, key: Key, n_times: int) -> None:
        shift, _, name = key.rpartition("+")
        with self._typing():
            for _ in range(n_times):
                self._tap(self._layout.code_of(_KEYSYMS[name]), shifted=bool(shift))

    def is_modified(self) -> bool:
        return bool(self._display.screen().root.query_pointer().mask & _MODIFIERS)

    def was_disturbed(self) -> bool:
        window = self._display.get_input_focus().focus
        follows_pointer = window == X.PointerRoot
        focus = window, follows_pointer and self._display.screen().root.query_pointer().child
        has_moved, self._focus = focus != self._focus, focus
        if has_moved and not isinstance(window, int):  # to hear if it leaves and comes back
            window.change_attributes(event_mask=X.FocusChangeMask, onerror=error.CatchError())
            self._display.sync()
        for _ in range(self._display.pending_events()):
            event = self._display.next_event()
            # The grab of a global key seems to take the focus for a moment.
            has_moved |= event.type == X.FocusOut and event.mode not in (
                X.NotifyGrab,
                X.NotifyUngrab,
            )
        return self._watcher.saw_user() or has_moved

    def close(self) -> None:
        self._watcher.close()
        self._layout.restore()
        self._display.sync()
        self._display.close()

    def _typing(self) -> AbstractContextManager[None]:
        # The server gives the layout of the device last used, and XTEST's may be another.
        self._display.xtest_fake_input(X.KeyRelease, self._watcher.shift)
        return self._layout.unlocked()

    def _tap(self, code: int, shifted: bool) -> None:
        self._watcher.own_keys.append(code)
        codes = [self._watcher.shift, code] if shifted else [code]
        for each in codes:
            self._display.xtest_fake_input(X.KeyPress, each)
        for each in reversed(codes):
            self._display.xtest_fake_input(X.KeyRelease, each)


class _Watcher:
    """Sees every key and click. The keys that are not in `own_keys`, in order, are the user's."""

    def __init__(self, key: str | None, on_key: OnKey) -> None:
        self.own_keys: deque[int] = deque()
        self._on_key, self._is_down = on_key, False
        self._n_seen = self._n_reported = 0
        self._display = display = _connect()
        modifiers = display.get_modifier_mapping()
        self.shift: int = modifiers[X.ShiftMapIndex][0]
        self._modifiers = {code for codes in modifiers for code in codes}
        self._global_key = self._grab(key) if key else None
        # Before 2.1, which the library does not ask for, a grab hides events.
        opcode = display.display.get_extension_major(xinput.extname)
        xinput.XIQueryVersion(
            display=display.display, opcode=opcode, major_version=2, minor_version=1
        )
        wanted = xinput.RawKeyPressMask | xinput.RawKeyReleaseMask | xinput.RawButtonPressMask
        display.screen().root.xinput_select_events([(xinput.AllMasterDevices, wanted)])
        display.sync()
        self._is_closing = False
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def saw_user(self) -> bool:
        reported, self._n_reported = self._n_reported, self._n_seen
        return reported != self._n_reported

    def close(self) -> None:
        self._is_closing = True
        self._thread.join()
        if self._global_key:
            self._set_repeating(self._global_key, X.AutoRepeatModeDefault)
        self._display.close()

    def _grab(self, key: str) -> int:
        code: int = self._display.keysym_to_keycode(XK.string_to_keysym(key.title()))
        refusal = error.CatchError(error.BadAccess)
        for lock in _LOCKS if code else ():
            self._display.screen().root.grab_key(
                code, lock, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal
            )
        self._display.sync()
        if not code or refusal.get_error():
            problem = "another program has taken" if code else "this keyboard has no"
            raise TangoraError(f"{problem} {key.title()}; choose another key with --key")
        self._set_repeating(code, X.AutoRepeatModeOff)
        return code

    def _set_repeating(self, code: int, mode: int) -> None:
        self._display.change_keyboard_control(key=code, auto_repeat_mode=mode)
        self._display.sync()

    def _watch(self) -> None:
        while not self._is_closing:
            if not self._display.pending_events():
                select.select([self._display], [], [], _SECONDS_BETWEEN_LOOKS)
                continue
            event = self._display.next_event()
            if event.type == ge.GenericEventCode:
                self._see(event.evtype, *_RAW_EVENT.unpack_from(event.data))
            elif event.type in (X.KeyPress, X.KeyRelease):
                self._see_grabbed(event.detail, is_down=event.type == X.KeyPress)

    def _see_grabbed(self, code: int, *, is_down: bool) -> None:
        """From the global key until the grab is let go, all keys come here and nowhere else."""
        if code == self._global_key:
            self._display.ungrab_keyboard(X.CurrentTime)
            self._display.sync()
            self._move_global_key(is_down=is_down)
        elif is_down:
            self._see(xinput.RawKeyPress, code)
            self._n_seen += 1  # if it was our own, the text lacks it

    def _see(self, kind: int, code: int) -> None:
        if kind == xinput.RawButtonPress:
            self._n_seen += code not in _WHEEL
        elif code == self._global_key:
            if kind == xinput.RawKeyRelease:
                self._n_seen += not self._is_down  # it was part of another shortcut
                self._move_global_key(is_down=False)
        elif kind == xinput.RawKeyPress and code not in self._modifiers:
            if self.own_keys and self.own_keys[0] == code:
                self.own_keys.popleft()
            else:
                self._n_seen += 1

    def _move_global_key(self, *, is_down: bool) -> None:
        if is_down != self._is_down:
            self._is_down = is_down
            self._on_key(is_down)


def _connect() -> Display:
    try:
        display = Display()
    except (error.DisplayError, error.XauthError, error.ConnectionClosedError) as problem:
        raise TangoraError(
            f"cannot use the X display ({problem}); start this from your graphical session"
        ) from None
    for extension in xtest.extname, xinput.extname, "XKEYBOARD":
        if not display.query_extension(extension):
            raise TangoraError(
                f"the X server lacks {extension}; start it with +extension {extension}"
            )
    return display
