"""The commands that an utterance may be. Which one it is depends on the text as well."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tangora.editing.voice.sounds import Ear, distance
from tangora.text.commands import Commands
from tangora.transcript import Word

_NUMBERS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty""".split()
_COUNTED = {"<choose>": ("{} {}", 9), "<delete-last-words>": ("{} {} words", 20)}
# Those that words follow, and the word that may part those in two.
_OPEN = {"<select>": "<through>", "<replace>": "<with>"} | dict.fromkeys(
    ["<correct>", "<delete>", "<insert-before>", "<insert-after>", "<spell-that>"], ""
)
_MOST_WORDS, _MOST_LETTERS = 8, 40
_MOST_DISTANCE = 0.5
_WHOLE_SECONDS, _STUMBLING_SECONDS = -0.05, 0.15


class Order(NamedTuple):
    """`words` are those after the command's own, and `others` those after "with" or "through".

    `cost` is how unlike the command the utterance sounded.
    """

    token: str
    cost: float = 0.0
    words: Sequence[Word] = ()
    others: Sequence[Word] = ()
    number: int = 1


class Grammar:
    def __init__(self, edits: Commands, ear: Ear) -> None:
        self._edits, self._ear = edits, ear
        self._whole: dict[str, Order] = {}
        self._openings = {p: token for token in _OPEN for p in edits.get(token, ())}
        for token, phrases in edits.items():
            pattern, most = _COUNTED.get(token, ("{}", 1))
            if token == "<spell-that>" or token not in (*_OPEN, *_OPEN.values()):
                self._whole |= {
                    pattern.format(phrase, name): Order(token, number=number)
                    for phrase in phrases
                    for number, name in enumerate(_NUMBERS[:most], 1)
                }
        self._beginnings = {
            phrase.rsplit(" ", n)[0]
            for phrase in (*self._whole, *self._openings)
            for n in range(1, len(phrase.split()))
        }
        # A word may be heard as two.
        self._longest = 1 + max((len(phrase.split()) for phrase in self._whole), default=0)

    @property
    def usages(self) -> list[str]:
        """One way to say each command that is turned on, for the user to read."""
        first = {token: phrases[0] for token, phrases in self._edits.items() if phrases}
        usages = []
        for token, phrase in first.items():
            if token in _COUNTED:
                usages.append(_COUNTED[token][0].format(phrase, "N"))
            elif link := first.get(_OPEN.get(token, "")):
                usages += [f"{phrase} …"] * (token != "<replace>") + [f"{phrase} … {link} …"]
            elif token not in _OPEN.values():
                usages.append(f"{phrase} …" if token in _OPEN else phrase)
        return usages

    def readings(self, words: Sequence[Word]) -> Iterator[Order]:
        """All that come near, the whole phrases first."""
        if len(words) <= self._longest:
            sound = self._ear.heard(words)
            for phrase, order in self._whole.items():
                if (cost := distance(sound, self._ear.phrase(phrase))) <= _MOST_DISTANCE:
                    yield order._replace(cost=cost)
        for order in self._opened(words):
            yield from self._parted(order)

    def may_begin(self, words: Sequence[Word], most_cost: float) -> bool:
        """Whether more words, or a pause, may make a command of these."""
        if len(words) <= self._longest:
            sound, phrases = self._ear.heard(words), (*self._whole, *self._openings)
            if any(distance(sound, self._ear.phrase(p), so_far=True) <= most_cost for p in phrases):
                return True
        return any(order.cost <= most_cost for order in self._opened(words))

    def leeway_seconds(self, words: Sequence[Word]) -> float:
        """How much longer than usual a pause must be to end these: more after "go to"."""
        spoken = " ".join(word.spoken for word in words)
        if spoken in self._whole:
            return _WHOLE_SECONDS
        return _STUMBLING_SECONDS if spoken in self._beginnings else 0.0

    def is_unfinished(self, words: Sequence[Word]) -> bool:
        """Whether these begin a command that still lacks the words that it is about."""
        spoken = " ".join(word.spoken for word in words)
        if spoken in self._openings:
            return spoken not in self._whole
        opened = self._opened(words, only="<replace>")
        return any(not order.cost and not any(self._parted(order)) for order in opened)

    def _opened(self, words: Sequence[Word], only: str = "") -> Iterator[Order]:
        opening = cache(lambda n_words: self._ear.heard(words[:n_words]))
        for phrase, token in self._openings.items():
            if only and token != only:
                continue
            most = (
                _MOST_LETTERS
                if token == "<spell-that>"
                else _MOST_WORDS * (1 + bool(_OPEN[token])) + 1
            )
            n_own = len(phrase.split())
            for n in range(max(n_own - 1, 1, len(words) - most), min(n_own + 2, len(words))):
                cost = distance(opening(n), self._ear.phrase(phrase))
                if cost <= _MOST_DISTANCE:
                    yield Order(token, cost, words[n:])

    def _parted(self, order: Order) -> Iterator[Order]:
        words = order.words
        if order.token != "<replace>":
            yield order
        for place in range(1, len(words) - 1) if _OPEN[order.token] else ():
            sound, links = self._ear.heard(words[place:][:1]), self._edits[_OPEN[order.token]]
            cost = min(
                (distance(sound, self._ear.phrase(link)) for link in links), default=math.inf
            )
            if cost <= _MOST_DISTANCE:
                yield Order(order.token, order.cost + cost / 2, words[:place], words[place + 1 :])
