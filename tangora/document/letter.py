"""A finished document, each piece of which knows where it was said."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

from tangora.transcript import Word

# A piece below this confidence is worth a proofreader's glance.
DOUBTFUL_BELOW = 0.8
BULLET = "•"

# "a.m." keeps its stops, and a figure that is typed as one passes through.
_TYPED_WORD = re.compile(r"(?:[a-z]\.){2,}|\S*\d(?:\S*[\w%])?|\w+(?:'\w+)*")


@dataclass(frozen=True)
class Piece:
    """A written word, figure or mark.

    Attributes
    ----------
    words
        What was said for it. A mark that was supplied has one word, silent and of no length.
    space_before
        What parts it from the piece before: nothing, a space, tabs or line breaks.
    alternatives
        Other ways to write the same words, likeliest first, if the choice was a close one.
    """

    text: str
    words: tuple[Word, ...]
    space_before: str = " "
    alternatives: tuple[str, ...] = ()

    @property
    def start_seconds(self) -> float:
        return self.words[0].start_seconds

    @property
    def end_seconds(self) -> float:
        return self.words[-1].end_seconds

    @property
    def confidence(self) -> float:
        """The probability that all of its words are right."""
        return math.prod(word.confidence for word in self.words)

    @property
    def is_doubtful(self) -> bool:
        return self.confidence < DOUBTFUL_BELOW or bool(self.alternatives)


@dataclass(frozen=True)
class Letter:
    """What was dictated.

    Attributes
    ----------
    words
        All that was heard, fillers and commands included.
    reading
        The same speech as it was understood: a word's token says if it was taken as a command.
    pieces
        What is written.
    locale
        Whose house style it is in, which also gives a document its paper and its language.
    """

    words: tuple[Word, ...] = ()
    reading: tuple[Word, ...] = ()
    pieces: tuple[Piece, ...] = ()
    locale: str = "en-US"

    @cached_property
    def text(self) -> str:
        return "".join(piece.space_before + piece.text for piece in self.pieces)

    def __str__(self) -> str:
        return self.text


def single_words(word: Word) -> list[Word]:
    """The words of a phrase, which share out its time."""
    parts = word.spoken.split()
    if len(parts) == 1:
        return [word]
    step = (word.end_seconds - word.start_seconds) / len(parts)
    edges = [word.start_seconds + n * step for n in range(len(parts))] + [word.end_seconds]
    return [
        Word(part, part, edges[n], edges[n + 1], word.confidence) for n, part in enumerate(parts)
    ]


def typed_words(text: str) -> list[Word]:
    """Typed words as if they were said at an even pace, with a long pause at each line's end.

    Capitals and marks cannot be heard, so they are dropped.
    """
    words, clock = [], 0.0
    for line in text.lower().replace("’", "'").splitlines():
        for word in _TYPED_WORD.findall(line):
            words.append(Word(word, word, clock, clock + 0.5))
            clock += 0.75
        clock += 0.75
    return words
