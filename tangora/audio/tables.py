"""A table with named columns, as a script or a spreadsheet saves it."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path

from tangora.errors import TangoraError
from tangora.textfiles import read_text

_LONGEST_LINE = 1_000_000
_SEPARATORS = "\t,;"
_MOST_TITLE_LINES = 10

Rows = dict[int, dict[str, str]]  # by line number
_Row = tuple[int, list[str]]


def read_table(path: Path, *needed: Sequence[str]) -> tuple[list[str], Rows]:
    """The columns' names, which must include one of the `needed` sets, and the rows."""
    lines = read_text(path).split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE:
            raise TangoraError(f"{path}, line {number}: longer than {_LONGEST_LINE:,} characters")
    first, separator, header = _header(lines, needed, path)
    if twice := [name for name, count in Counter(header).items() if name and count > 1]:
        raise TangoraError(f"{path}, line {first + 1}: two columns are named {twice[0]!r}")
    while not header[-1]:
        header.pop()
    table = {}
    for number, cells in _rows(lines, first + 1, separator, path):
        cells = [cell.strip() for cell in cells]
        if any(cells[len(header) :]):
            raise TangoraError(f"{path}, line {number}: more cells than the first line has columns")
        if any(cells):
            table[number] = dict(zip(header, cells, strict=False))
    return header, table


def _header(
    lines: Sequence[str], needed: Sequence[Sequence[str]], path: Path
) -> tuple[int, str, list[str]]:
    """Its index, separator and names. A title, or Excel's "sep=", may stand above it."""
    filled = (n for n, line in enumerate(lines) if line.strip(f"{_SEPARATORS} "))
    candidates = list(islice(filled, 1 + _MOST_TITLE_LINES)) or [0]
    for index, separator in product(candidates, _SEPARATORS):
        names = [cell.strip().lower() for cell in _cells(lines[index], separator)]
        if any(map(set(names).issuperset, needed)):
            return index, separator, names
    raise TangoraError(
        f"{path}, line {candidates[0] + 1}: the first line must name the columns, "
        f"one {needed[0][0]!r}, with tabs, commas or semicolons between them"
    )


def _rows(lines: Sequence[str], start: int, separator: str, path: Path) -> list[_Row]:
    """Scripts write tabs and leave quotes as they are, so there a quote may be the text's own."""
    try:
        rows = list(_quoted_rows(lines, start, separator, path))
        if not any("\t" in cell for _, cells in rows for cell in cells if separator == "\t"):
            return rows
    except TangoraError:
        if separator != "\t":
            raise
    return [(n, _cells(line, separator)) for n, line in enumerate(lines[start:], start + 1)]


def _quoted_rows(lines: Sequence[str], start: int, separator: str, path: Path) -> Iterator[_Row]:
    ended = (f"{line}\n" for line in lines[start:])
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for cells in reader:
            yield number, cells
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise TangoraError(f"{path}, line {number}: check its quotes: {error}") from None


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return line.split(separator)
