"""How long a pause must be, for this speaker, to set a command off."""

from collections import deque

# Between the longest pause after a word said alone, and the half second that sets a command off.
_LEAST_SECONDS = 0.46
_TIMES_THE_USUAL = 1.8
_EXPECTED_SECONDS = 0.2
_MOST_REMEMBERED = 60


class Pauses:
    """`long_seconds` follows the short pauses, which a run of commands does not lengthen."""

    def __init__(self) -> None:
        self._recent = deque([_EXPECTED_SECONDS], _MOST_REMEMBERED)
        self.long_seconds = _LEAST_SECONDS

    def add(self, seconds: float) -> None:
        self._recent.append(seconds)
        usual = sorted(self._recent)[len(self._recent) // 4]
        self.long_seconds = max(_LEAST_SECONDS, _TIMES_THE_USUAL * usual)
