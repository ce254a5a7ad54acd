"""Command or sentence? The sound decides, and then whether the text has the words named."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tangora.document.letter import single_words
from tangora.editing.editor import Editor
from tangora.editing.voice.conventions import Conventions
from tangora.editing.voice.finding import Finder, Match, nearest_first
from tangora.editing.voice.grammar import Grammar, Order
from tangora.editing.voice.letters import spelled
from tangora.editing.voice.sounds import Ear
from tangora.text.marks import SENTENCE_ENDS
from tangora.transcript import Word

# How unlike its command or its text something may sound, if the recognizer was sure or had no idea.
_SURE_TOLERANCE, _UNSURE_TOLERANCE = 0.15, 0.4
# An utterance that names more words than this, and words that are not there, is a sentence.
_MOST_WORDS_SOUGHT = 3
_NOT_FOUND_COST = 0.3
# These change nothing, so once the command is clear, the likest words are better than none.
_MOVES = ("<select>", "<correct>", "<insert-before>", "<insert-after>")
_TIMES_FOR_A_MOVE, _WIDEST = 2, 0.5
_LONGEST_SPAN = 400


class Meaning(NamedTuple):
    """A command, the words that it names if they were found, and those that it spells."""

    order: Order
    match: Match | None = None
    letters: str = ""


class Understanding:
    def __init__(self, editor: Editor, conventions: Conventions) -> None:
        self._editor, self._conventions = editor, conventions
        self.ear = Ear(conventions.pronounce)
        self.grammar = Grammar(conventions.edits, self.ear)
        self._finder = Finder(self.ear, conventions.commands)
        self._stops = [p for token in SENTENCE_ENDS for p in conventions.commands.get(token, ())]

    def orders(self, utterance: Sequence[Word], expected: str = "") -> list[Order]:
        """What it may be by its sound alone. The `expected` command may be heard less well."""
        words = [part for word in utterance for part in single_words(word)]
        if " ".join(word.spoken for word in words) in self._conventions.replacements:
            return []

        def is_near(order: Order) -> bool:
            own = words[: len(words) - len(order.words) - len(order.others)]
            return order.cost <= (_UNSURE_TOLERANCE if order.token == expected else _tolerance(own))

        near = filter(is_near, self.grammar.readings(words))
        return [order for order in near if not self._is_sentence(order.others or order.words)]

    def meaning(self, orders: Sequence[Order], n_fixed: int) -> Meaning | None:
        """The likeliest of these, in a text whose first `n_fixed` pieces are out of reach."""
        least, best = math.inf, None
        for order in orders:
            if order.cost < least:  # or else the text need not be searched
                for cost, meaning in self._weighed(order, n_fixed):
                    least, best = (cost, meaning) if cost < least else (least, best)
        return best

    def _weighed(self, order: Order, n_fixed: int) -> Iterator[tuple[float, Meaning]]:
        if not order.words:
            yield order.cost, Meaning(order)
        elif order.token == "<spell-that>":
            if letters := spelled(order.words, self._conventions, self.ear):
                yield order.cost, Meaning(order, letters=letters)
        elif match := self._find(order, n_fixed):
            yield order.cost + match.cost / 2, Meaning(order, match)
        elif not order.cost and len(order.words) <= _MOST_WORDS_SOUGHT:
            yield _NOT_FOUND_COST, Meaning(order)

    def _find(self, order: Order, n_fixed: int) -> Match | None:
        chosen, n_pieces = self._editor.chosen, len(self._editor.pieces)
        places = nearest_first(chosen.start, n_fixed, n_pieces)
        if order.token == "<select>" and chosen:  # saying it again goes on to the one before
            places = [
                *range(chosen.start - 1, n_fixed - 1, -1),
                *range(n_pieces - 1, chosen.start - 1, -1),
            ]
        is_clear_move = order.token in _MOVES and not order.cost
        find = partial(self._find_words, is_lenient=is_clear_move)
        first = find(order.words, places)
        if not first or order.token != "<select>" or not order.others:
            return first
        last = find(order.others, range(first.end, min(first.end + _LONGEST_SPAN, n_pieces)))
        if last:
            return Match((first.cost + last.cost) / 2, first.first, last.end)
        # The nearest of the opening words lies beyond the closing ones.
        if last := find(order.others, places):
            first = find(order.words, range(last.first - 1, n_fixed - 1, -1))
        return first and last and Match((first.cost + last.cost) / 2, first.first, last.end)

    def _find_words(
        self, words: Sequence[Word], places: Sequence[int], *, is_lenient: bool
    ) -> Match | None:
        match = self._finder.find(words, self._editor.pieces, places)
        if not match:
            return None
        found = [
            word for piece in self._editor.pieces[match.first : match.end] for word in piece.words
        ]
        times = _TIMES_FOR_A_MOVE if is_lenient and len(words) == 1 else 1
        return match if match.cost <= min(times * _tolerance([*words, *found]), _WIDEST) else None

    def _is_sentence(self, words: Sequence[Word]) -> bool:
        """A stop that is spoken after other words ends a sentence, and is not part of a command."""
        spoken = " ".join(word.spoken for word in words)
        return any(spoken.endswith(f" {stop}") for stop in self._stops)


def _tolerance(words: Sequence[Word]) -> float:
    doubt = 1 - min(word.confidence for word in words)
    return _SURE_TOLERANCE + doubt * (_UNSURE_TOLERANCE - _SURE_TOLERANCE)
