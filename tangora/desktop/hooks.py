"""What Windows and macOS share: a hook is shown each key, and may keep it from other programs."""

from abc import abstractmethod

from pynput import keyboard, mouse

from tangora.desktop.keyboard import Key, OnKey, WatchingKeyboard
from tangora.errors import TangoraError


class HookedKeyboard(WatchingKeyboard):
    """pynput's own typing is not used, as Caps Lock and dead keys change what it writes."""

    def __init__(self, listener: keyboard.Listener, key: str | None, on_key: OnKey) -> None:
        if key and key not in keyboard.Key.__members__:
            raise TangoraError(f"this system has no {key.title()}; choose another key with --key")
        self._global_key = key and keyboard.Key[key].value.vk
        self._on_key, self._is_down = on_key, False
        self._n_seen = 0
        self._state: tuple[int, object] = (0, self._focus())
        self._listeners = listener, mouse.Listener(on_click=self._see_click)
        for each in self._listeners:
            each.start()
            each.wait()

    def type(self, text: str) -> None:
        for character in text:
            if character == "\n":
                self._chord(["enter"])
            else:
                self._write(character)

    def press(self, key: Key, n_times: int) -> None:
        for _ in range(n_times):
            self._chord(key.split("+"))

    def was_disturbed(self) -> bool:
        if not all(each.is_alive() for each in self._listeners):
            raise TangoraError(
                "the system does not let tangora see keys and clicks; on macOS, allow this "
                "terminal in System Settings, under Privacy & Security, Input Monitoring"
            )
        before, self._state = self._state, (self._n_seen, self._focus())
        return before != self._state

    def close(self) -> None:
        for each in self._listeners:
            each.stop()

    @abstractmethod
    def _write(self, character: str) -> None: ...

    @abstractmethod
    def _chord(self, names: list[str]) -> None:
        """Press these keys in order, and release them."""

    @abstractmethod
    def _focus(self) -> object:
        """Something that differs whenever the focus does."""

    def _takes(self, code: int, *, is_down: bool) -> bool:
        """Note a key of the user's, and say whether it is the global one."""
        if code != self._global_key or (is_down and not self._is_down and self.is_modified()):
            self._n_seen += is_down
            return False
        if is_down != self._is_down:  # a key that is held repeats
            self._is_down = is_down
            self._on_key(is_down)
        return True

    def _see_click(self, x: int, y: int, button: object, is_down: bool) -> None:
        self._n_seen += is_down
