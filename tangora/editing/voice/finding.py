"""Finding spoken words in the text, by their sound."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from tangora.document.letter import Piece, single_words
from tangora.editing.kinds import is_word, mark_token
from tangora.editing.voice.sounds import Ear, Sound, distance, joined
from tangora.text.commands import Commands
from tangora.transcript import Word

# Further from the caret than this many pieces, a likeness is mere chance.
_NEAR = 400
_REGROUPING_COST = 0.03  # one word is seldom misheard as two, or two as one
_MOST_REMEMBERED = 1_000


class Match(NamedTuple):
    """The pieces from `first` up to `end`. A date may have words `before` or `after` the match."""

    cost: float
    first: int
    end: int
    before: Sequence[Word] = ()
    after: Sequence[Word] = ()


class _Unit(NamedTuple):
    """One spoken word, or a whole piece, with the words of its piece on each side."""

    place: int
    sound: Sound
    before: Sequence[Word] = ()
    after: Sequence[Word] = ()


class Finder:
    def __init__(self, ear: Ear, commands: Commands) -> None:
        self._ear = ear
        self._sounds = lru_cache(_MOST_REMEMBERED)(partial(_sounds_of, ear, commands))

    def find(
        self, words: Sequence[Word], pieces: Sequence[Piece], places: Iterable[int]
    ) -> Match | None:
        """The likest run that begins at one of `places`; of equals, the earliest of those."""
        heard, best = self._ear.heard(words), None
        may_open: dict[tuple[str, str], bool] = {}  # a long text has few distinct words
        n_words = sum(len(word.spoken.split()) for word in words)
        for rank, place in enumerate(places):
            if rank > _NEAR:
                piece = pieces[place]
                if (key := (piece.text, piece.words[0].spoken)) not in may_open:
                    may_open[key] = self._may_open(piece, heard)
                if not may_open[key]:
                    continue
            for run in self._runs(pieces, place, n_words + 1):
                if len(run) < n_words - 2:
                    continue
                cost = distance(heard, joined(unit.sound for unit in run))
                cost += _REGROUPING_COST * (cost > 0 and len(run) != n_words)
                if (best is None or cost < best.cost) and (rank <= _NEAR or not cost):
                    best = Match(cost, place, run[-1].place + 1, run[0].before, run[-1].after)
                    if not cost:
                        return best
        return best

    def _may_open(self, piece: Piece, heard: Sound) -> bool:
        """Whether an exact match could begin in this piece."""
        own = tuple(phones for unit in self._sounds(piece) for phones in unit.sound)
        return any(phones.startswith(own) for phones in heard)

    def _runs(self, pieces: Sequence[Piece], place: int, longest: int) -> Iterator[list[_Unit]]:
        """Marks among the words may be said or left out."""
        for skip in range(len(self._sounds(pieces[place]))):
            forms = [
                list(islice(self._units(pieces, place, with_marks), skip, skip + longest))
                for with_marks in (True, False)
            ]
            for units in forms[: 1 + (forms[0] != forms[1])]:
                yield from (units[:n] for n in range(1, len(units) + 1))

    def _units(self, pieces: Sequence[Piece], first: int, with_marks: bool) -> Iterator[_Unit]:
        for place in range(first, len(pieces)):
            if with_marks or place == first or is_word(pieces[place]):
                yield from (unit._replace(place=place) for unit in self._sounds(pieces[place]))


def _sounds_of(ear: Ear, commands: Commands, piece: Piece) -> list[_Unit]:
    if token := mark_token(piece):
        names = commands.get(token, ())
        return [_Unit(0, {phones: 0.0 for name in names for phones in ear.phrase(name)})]
    if piece.text.isalpha():  # which may have been spelled, or be the user's own
        return [_Unit(0, ear.heard(piece.words) | ear.phrase(piece.text.lower()))]
    words = [part for word in piece.words if word.spoken for part in single_words(word)]
    return [_Unit(0, ear.heard([word]), words[:n], words[n + 1 :]) for n, word in enumerate(words)]


def nearest_first(caret: int, first: int, end: int) -> list[int]:
    """The places from `first` up to `end`. Of two as near, the one before the caret leads."""
    return sorted(range(first, end), key=lambda place: abs(place - caret + 0.75))
