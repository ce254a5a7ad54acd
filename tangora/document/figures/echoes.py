"""Figures in one sentence tend to be alike: "212 pounds, down from two twenty five"."""

from tangora.document.figures.readings import Reading
from tangora.document.slots import Slot

_TIMES = {Slot.TIME, Slot.HOURS}
_AMOUNTS = {Slot.NUMBER, Slot.RANGE, Slot.MONEY, Slot.MEASURE, Slot.WEIGHT, Slot.PERCENT}
_NEAR = 3.0  # times


def echo_log_odds(reading: Reading, neighbour: Reading) -> float:
    """What a sure figure adds to a reading of another, by its kind and its size."""
    if reading.slot in _TIMES and neighbour.slot in _TIMES:
        return 0.7
    size, other = _size(reading), _size(neighbour)
    if not size or not other or (reading.slot is Slot.MONEY) != (neighbour.slot is Slot.MONEY):
        return 0.0
    return 2.5 if 1 / _NEAR < size / other < _NEAR else 1.0


def _size(reading: Reading) -> float:
    is_amount = reading.slot in _AMOUNTS and reading.values
    claim = reading.values[0] if is_amount else ""
    return float(claim) if claim.replace(".", "", 1).isdecimal() else 0.0
