"""A Praat TextGrid, with one tier of the words that were heard."""

import tempfile
from pathlib import Path

from praatio import textgrid

from tangora.document.letter import Letter

# Praat opens no grid, and keeps no interval, of no length.
_SHORTEST_SECONDS = 0.001


def write_textgrid(letter: Letter, name: str) -> bytes:
    intervals = []
    end = 0.0
    for word in letter.words:
        start = max(round(word.start_seconds, 3), end)
        end = round(max(word.end_seconds, start + _SHORTEST_SECONDS), 3)
        intervals.append((start, end, word.spoken))
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier("words", intervals, 0, max(end, _SHORTEST_SECONDS)))
    with tempfile.TemporaryDirectory() as folder:  # praatio writes only to named files
        path = Path(folder) / "grid"
        grid.save(str(path), format="long_textgrid", includeBlankSpaces=True)
        return path.read_bytes()
