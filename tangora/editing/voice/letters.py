"""Spelling a word out. Nothing but letters is expected, so "see you" is "c u"."""

from collections.abc import Sequence
from statistics import fmean

from tangora.document.cardinals import DIGITS
from tangora.document.wordlists import LETTERS
from tangora.editing.choices import as_written
from tangora.editing.voice.conventions import Conventions
from tangora.editing.voice.sounds import Ear, distance
from tangora.transcript import Word

_MOST_DISTANCE = 0.25
_DIGIT_COST = 0.2  # so that "or" is R, and not 4


def spelled(words: Sequence[Word], conventions: Conventions, ear: Ear) -> str:
    """As the formatter writes what follows "spell"; or nothing, if these are not letters."""
    names = dict.fromkeys(DIGITS, _DIGIT_COST)
    names |= dict.fromkeys(
        [*filter(str.isalpha, LETTERS), "double", *conventions.commands["<cap>"]], 0
    )
    nearest = [
        min((distance(sound, ear.phrase(name)) + cost, name) for name, cost in names.items())
        for sound in (ear.heard([word]) for word in words)
    ]
    if fmean(cost for cost, _ in nearest) > _MOST_DISTANCE:
        return ""
    spell = conventions.commands["<spell>"][:1]
    said = [*spell, *(name for _, name in nearest)]
    text = as_written([Word(name, name, 0, 0) for name in said], conventions.format)
    return text.removeprefix(f"{''.join(spell)} ")  # before a digit, it is taken for a word
