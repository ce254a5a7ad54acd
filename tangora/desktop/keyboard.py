"""What is needed of a desktop: keys to press, and word of what the user does meanwhile."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Literal

# With "shift+", an arrow changes the selection.
Key = Literal["backspace", "left", "right", "shift+left", "shift+right"]
# Told, on any thread, that the global key has gone down (True) or up.
OnKey = Callable[[bool], None]

GLOBAL_KEYS = (*(f"f{number}" for number in range(1, 21)), "insert", "pause", "scroll_lock")


class Keyboard(ABC):
    """Types at the cursor. This one cannot see the user, so it may never take text back."""

    @abstractmethod
    def type(self, text: str) -> None:
        """Send printable characters, and Enter for each line break."""

    def is_modified(self) -> bool:
        """Whether the user holds a key that would turn a character into a shortcut."""
        return False

    def close(self) -> None:  # noqa: B027
        """Leave the desktop as it was found."""


class WatchingKeyboard(Keyboard):
    """One that knows whether the cursor is still where it left it."""

    @abstractmethod
    def press(self, key: Key, n_times: int) -> None: ...

    @abstractmethod
    def was_disturbed(self) -> bool:
        """Whether the user has typed or clicked, or the focus has moved, since the last call."""
