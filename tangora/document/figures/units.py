"""Units of measure, as they are said and as they are written after a figure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tangora.document.locales import Locale
from tangora.document.slots import Slot
from tangora.text.british import american, in_british


class Unit(NamedTuple):
    text: str
    end: int
    slot: Slot
    is_singular: bool = False


# Each symbol, and its names in the singular. Most are also said as their letters.
_NAMES = {
    "mg": "milligram|mil gram",
    "mcg": "microgram",
    "ng": "nanogram",
    "g": "gram",
    "kg": "kilogram|kilo",
    "mL": "milliliter|mil",
    "dL": "deciliter",
    "L": "liter",
    "cc": "cubic centimeter",
    "mm": "millimeter",
    "cm": "centimeter",
    "m": "meter",
    "km": "kilometer",
    "mmol": "millimole",
    "µmol": "micromole",
    "nmol": "nanomole",
    "mol": "mole",
    "mEq": "milliequivalent",
    "IU": "international unit",
    "mmHg": "millimeters of mercury",
    "mph": "miles per hour|miles an hour",
    "bpm": "",
    "lb": "",
    "lbs": "",
    "oz": "",
    "kW": "kilowatt",
    "kWh": "kilowatt hour",
    "kHz": "kilohertz",
    "MHz": "megahertz",
    "GHz": "gigahertz",
    "MB": "megabyte",
    "GB": "gigabyte",
    "TB": "terabyte",
    "°C": "degrees celsius|degrees centigrade|degrees c",
    "°F": "degrees fahrenheit|degrees f",
}
# These keep their names, unless they are part of a rate such as "g/L".
_IN_FULL = {"liter", "meter", "mole", "kilo", "mil"}
_WEIGHTS = {"g", "kg", "lb", "lbs", "oz", "pound", "ounce", "stone", "ton", "tonne"}
_PER = {"min": "minute", "h": "hour"}
# Before these a number is a figure, however small.
_MEASURES = "pound ounce stone ton tonne inch foot degree unit volt watt amp".split()
LESSER = {"pound": "ounce", "pounds": "ounce", "stone": "pound", "foot": "inch", "feet": "inch"}
_PLURALS = {"inch": "inches", "foot": "feet"}
# Before these a small number stays a word, but is still joined: "a five-year plan".
COUNTED = frozenset(
    """
    second minute hour day night week month year mile yard acre page word bedroom story point
    person seat step lane
    """.split()
)


def _ways(symbol: str, names: str) -> Iterator[tuple[tuple[str, ...], bool]]:
    if symbol.isascii():
        yield (symbol.lower(),), False
        yield tuple(symbol.lower()), False
    for name in filter(None, names.split("|")):
        yield tuple(name.split()), True
        yield tuple(f"{name}s".split()), False


_BY_FIRST_WORD: dict[str, list[tuple[tuple[str, ...], str, bool]]] = {}
for _symbol, _names in _NAMES.items():
    for _way, _is_singular in dict(_ways(_symbol, _names)).items():
        _BY_FIRST_WORD.setdefault(_way[0], []).append((_way, _symbol, _is_singular))
FIRST_WORDS = {word for word in _BY_FIRST_WORD if len(word) > 1}
_PLAIN = {name: name for name in _MEASURES}
_PLAIN |= {_PLURALS.get(name, f"{name}s"): name for name in _MEASURES}


def read_units(tokens: Sequence[str], start: int, locale: Locale) -> Iterator[Unit]:
    """Every unit that begins at `start`."""
    word = tokens[start]
    if word not in _PLAIN and american(word) not in _BY_FIRST_WORD:
        return
    if name := _PLAIN.get(word):
        slot = Slot.WEIGHT if name in _WEIGHTS else Slot.MEASURE
        yield Unit(word, start + 1, slot, word == name != "stone")
    for symbol, end, is_singular in _symbols(tokens, start):
        name = american(word).removesuffix("s") if end == start + 1 else ""
        # British prescribers are told never to shorten it, lest it be read as "mg".
        is_kept = name in _IN_FULL or (name == "microgram" and locale.is_british)
        slot = Slot.WEIGHT if symbol in _WEIGHTS else Slot.MEASURE
        kept = in_british(["two", word])[1] if locale.is_british else word
        yield Unit(kept if is_kept else _in(locale, symbol), end, slot, is_singular and is_kept)
        if tokens[end] in ("per", "<slash>"):
            periods = [(short, end + 2, True) for short in _PER if tokens[end + 1] == _PER[short]]
            for divisor, last, _ in [*_symbols(tokens, end + 1), *periods]:
                yield Unit(f"{_in(locale, symbol)}/{_in(locale, divisor)}", last, Slot.MEASURE)


def _in(locale: Locale, symbol: str) -> str:
    return "ml" if symbol == "mL" and locale.is_british else symbol


def _symbols(tokens: Sequence[str], start: int) -> Iterator[tuple[str, int, bool]]:
    for way, symbol, is_singular in _BY_FIRST_WORD.get(american(tokens[start]), ()):
        if tuple(map(american, tokens[start : start + len(way)])) == way:
            yield symbol, start + len(way), is_singular
