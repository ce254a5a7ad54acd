"""The text that `tools.recipes.text` wrote, read aloud in both countries' ways."""

import random
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tangora.storage import read_text
from tangora.text.british import american
from tangora.text.figures import MONTHS
from tangora.text.number_names import cardinal, ordinal
from tangora.text.tokens import Text

# Sentences as spoken tokens with their capitals, joined by spaces.
Lines = list[str]

_DAYS = {" ".join(cardinal(day)): " ".join(ordinal(day)) for day in range(31, 0, -1)}
_MONTH = "|".join(MONTHS)
_SMALL = "|".join(cardinal(number)[0] for number in [*range(1, 20), *range(20, 100, 10)])
_HAS_FIGURE = re.compile(rf" (?:hundred|thousand|{_MONTH})\b")
_DAY_MONTH = re.compile(rf"\b({'|'.join(_DAYS)}) ({_MONTH})\b")
_MONTH_DAY = re.compile(rf"\b({_MONTH}) ({'|'.join(_DAYS.values())})\b")
_AFTER_SCALE = re.compile(rf"\b(hundred|thousand)(?= (?:{_SMALL})\b(?! hundred))")
_ONE_SCALE = re.compile(r"(?<!ty )(?<!thousand )\bone(?= hundred| thousand)")
_UNITS = dict(
    pair.split("=")
    for pair in """
        km=kilometers cm=centimeters mm=millimeters kg=kilograms mg=milligrams ml=milliliters
        ft=feet mi=miles lb=pounds lbs=pounds sq=square oz=ounces
    """.split()
)


def read_prepared(folder: Path, source: str) -> Lines:
    rng = random.Random(source)
    lines = read_text(folder / f"{source}.spoken.txt").splitlines()
    return [said_variously(line, rng) if _HAS_FIGURE.search(line) else line for line in lines]


def said_variously(line: str, rng: random.Random) -> str:
    """The normaliser has one American reading of each figure. People have several."""
    line = _DAY_MONTH.sub(
        lambda date: rng.choice(["the {} of {}", "{} {}"]).format(_DAYS[date[1]], date[2]), line
    )
    if rng.random() < 0.25:
        line = _MONTH_DAY.sub(rng.choice([r"the \2 of \1", r"the \2 of \1", r"\1 the \2"]), line)
    if rng.random() < 0.6:
        line = _AFTER_SCALE.sub(r"\1 and", line)
    return _ONE_SCALE.sub("a", line) if rng.random() < 0.3 else line


def as_cased_text(lines: Iterable[str]) -> Text:
    """In American spelling, with units in full. Two of its `words` may now be the same."""
    text = Text.of_lines("\n".join(lines))
    return replace(text, words=[_UNITS.get(word) or american(word) for word in text.words])


def as_tokens(lines: Iterable[str]) -> Text:
    text = as_cased_text(lines)
    return replace(text, words=[word.lower() for word in text.words])
