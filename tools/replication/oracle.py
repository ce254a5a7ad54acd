"""The fewest word errors that any rescoring of a lattice could leave."""

from functools import cache

import numpy as np

from tangora.recognition.stream import Recognition
from tangora.scoring.report import as_spoken
from tangora.search.lattice import FIRST_NODE

_words_of = cache(as_spoken)


def oracle_errors(heard: Recognition, text: str) -> int:
    """The edit distance from `text` to the nearest of the lattice's paths."""
    said = np.array(as_spoken(text), str)
    places = np.arange(len(said) + 1)
    # For each node, the distance of its paths from each beginning of what was said.
    distances = {FIRST_NODE: places}
    for source, target, entry in heard.lattice.arcs[["source", "target", "entry"]].tolist():
        row = distances[source]
        for word in _words_of(heard.space.entries[entry].spoken) if entry >= 0 else ():
            row = np.append(row[0] + 1, np.minimum(row[1:] + 1, row[:-1] + (said != word)))
            row = np.minimum.accumulate(row - places) + places  # deletions
        distances[target] = np.minimum(distances.get(target, row), row)
    return int(distances[target][-1])
