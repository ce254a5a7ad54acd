"""Which words fit a place in the text. The recognizer heard them beside a command instead."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from tangora.document.letter import Piece
from tangora.editing.kinds import is_word
from tangora.editing.seams import REACH, opens_sentence
from tangora.editing.voice.alikes import MOST_DISTANCE
from tangora.editing.voice.conventions import Conventions
from tangora.editing.voice.sounds import Ear
from tangora.language.counting.table import ROOT
from tangora.transcript import Alternative, Word

# A longer utterance gives the recognizer a context of its own.
MOST_FITTED = 3

_NEIGHBOURS = 2
# The recognizer's confidences already say how common a word is, so this is less than 1.
_LANGUAGE_WEIGHT = 0.3
_LEAST_CONFIDENCE = 1e-6
_LEAST_END_LOG_PROB = -3.0
_NATS_A_DISTANCE = 30.0


class Neighbourhood:
    """Where the `chosen` pieces stand, as the language model sees it."""

    def __init__(self, conventions: Conventions, pieces: Sequence[Piece], chosen: range) -> None:
        self._conventions, context = conventions, conventions.context
        earlier = pieces[max(chosen.start - REACH, 0) : chosen.start]
        before = list(takewhile(is_word, earlier[::-1][:_NEIGHBOURS]))[::-1]
        opens = opens_sentence(earlier[: len(earlier) - len(before)], " ")
        self._state = context.score(context.model.start if opens else ROOT, _tokens(before))[1]
        after = pieces[chosen.stop : chosen.stop + _NEIGHBOURS]
        self._after = _tokens(list(takewhile(is_word, after)))

    def fitted(self, words: Sequence[Word]) -> list[Word]:
        """Each gives way to one of its rivals, if that is likelier here."""
        fitted = list(words)
        for n, word in enumerate(words if len(words) <= MOST_FITTED else ()):
            if word.token == word.spoken and not word.written:
                trials = ([*fitted[:n], each, *fitted[n + 1 :]] for each in self._readings(word))
                fitted = max(trials, key=self._score)
        return fitted

    @property
    def may_follow_a_stop(self) -> bool:
        """Whether the words before could end a sentence, as "we will send the" could not."""
        return self._conventions.context.finish(self._state) > _LEAST_END_LOG_PROB

    def _readings(self, word: Word) -> Iterator[Word]:
        yield word
        heard = Alternative(word.spoken, word.confidence)
        # A word that fits its sound badly is doubted, but the search did prefer it to its rivals.
        most = max([word.confidence, _LEAST_CONFIDENCE, *(a.confidence for a in word.alternatives)])
        scale = word.confidence / most
        for rival in word.alternatives:
            if " " not in rival.spoken:
                yield replace(
                    word,
                    spoken=rival.spoken,
                    token=rival.spoken,
                    confidence=rival.confidence * scale,
                    alternatives=(heard, *(each for each in word.alternatives if each != rival)),
                    written=self._conventions.spellings.get(rival.spoken),
                )

    def _score(self, words: Sequence[Word]) -> float:
        heard = sum(math.log(max(word.confidence, _LEAST_CONFIDENCE)) for word in words)
        return heard + _LANGUAGE_WEIGHT * self.log_prob([word.token for word in words])

    def log_prob(self, tokens: Sequence[str]) -> float:
        """Of these tokens here, and of the words that follow them."""
        return self._conventions.context.score(self._state, [*tokens, *self._after])[0]


def _tokens(pieces: Sequence[Piece]) -> list[str]:
    return [token for piece in pieces for word in piece.words for token in word.token.split()]


def sound_alikes(
    conventions: Conventions,
    pieces: Sequence[Piece],
    place: int,
    most_distance: float = MOST_DISTANCE,
) -> list[Alternative]:
    """Words that sound like the plain word at `place`. The confidences only rank them."""
    word, *more = pieces[place].words
    if more or not word.spoken.replace("'", "").isalpha() or not is_word(pieces[place]):
        return []
    around = Neighbourhood(conventions, pieces, range(place, place + 1))
    own = around.log_prob([word.token])
    return [
        Alternative(entry.spoken, math.exp(gain - _NATS_A_DISTANCE * cost))
        for entry, cost in conventions.alikes(Ear(conventions.pronounce).phrase(word.spoken))
        if entry.spoken != word.spoken and cost <= most_distance
        for gain in [around.log_prob([entry.token]) + entry.log_prob - own]
    ]
