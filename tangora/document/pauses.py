"""How long each pause is, by the standard of the person who made it."""

from collections.abc import Sequence

import numpy as np

from tangora.transcript import USUAL_MARGIN_SECONDS, Word

# Added to every pause, so that among words run together a tiny gap does not seem long.
_CUSHION_SECONDS = 0.15
# Until a recording shows otherwise, the usual pause is that of word-by-word dictation.
_EXPECTED_SECONDS = (0.25, 0.25)


def relative_pauses(words: Sequence[Word]) -> list[float]:
    """For each word, the log of the pause after it over the usual pause; 0 for the last word."""
    starts = np.array([word.audible_from for word in words[1:]])
    ends = np.array([word.audible_until for word in words[:-1]])
    pauses = np.maximum(starts - ends - 2 * USUAL_MARGIN_SECONDS, 0)
    usual = np.median([*pauses, *_EXPECTED_SECONDS])
    ratios = np.log((pauses + _CUSHION_SECONDS) / (usual + _CUSHION_SECONDS))
    return [*ratios.tolist(), 0.0][: len(words)]
