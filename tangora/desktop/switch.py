"""Whether the user wants tangora to listen. Any thread may change it."""

import threading
from time import monotonic

_HELD_AFTER_SECONDS = 0.5


class Switch:
    """A tap of the global key toggles it; a longer press lasts until the key is let go."""

    def __init__(self) -> None:
        self._is_on = threading.Event()
        self._pressed_at = 0.0

    def wait(self, seconds: float = 0.0) -> bool:
        """Whether it is on, or comes on in this time."""
        return self._is_on.wait(seconds)

    def turn(self, *, on: bool) -> None:
        (self._is_on.set if on else self._is_on.clear)()

    def move_key(self, is_down: bool) -> None:
        if is_down:
            self._pressed_at = monotonic()
            self.turn(on=not self.wait())
        elif monotonic() - self._pressed_at >= _HELD_AFTER_SECONDS:
            self.turn(on=False)
