"""A pronunciation for any word: the dictionary's if it has one, or else a guess."""

import math
from collections.abc import Sequence

from tangora.errors import TangoraError
from tangora.lexicon.dictionary import cmudict, generated_lexicon
from tangora.lexicon.letter_to_sound import LetterToSound, default_letter_to_sound
from tangora.lexicon.phones import Baseform

_MOST_GUESSES = 4
_LEAST_LOG_PROB = math.log(0.03)


def guesses(word: str, model: LetterToSound) -> tuple[Baseform, ...]:
    """The likely readings of a spelling; none if it has letters that cannot be read."""
    try:
        ranked = model.pronounce(word, _MOST_GUESSES)
    except TangoraError:
        return ()
    return (ranked[0][0], *(form for form, log_prob in ranked[1:] if log_prob > _LEAST_LOG_PROB))


def pronounce(word: str) -> tuple[Baseform, ...]:
    """The baseforms of one lower-case spoken word."""
    return (
        generated_lexicon().get(word)
        or cmudict().get(word)
        or guesses(word, default_letter_to_sound())
    )


def listed_sounds(words: Sequence[str]) -> list[bytes | None]:
    """What `pronounce` would find without guessing, still packed, for a whole vocabulary."""
    return list(map(generated_lexicon().packed.get, words, map(cmudict().packed.get, words)))
