"""A new word's baseform from its spelling and one spoken sample (after Bahl et al. 1990).

The readings of the spelling compete for the sample in the ordinary search. Then the winner's
neighbours do, each one phone away and paying for it, since names do not always follow the rules.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from tangora.arrays import Floats
from tangora.frontend.spectrum import band_power
from tangora.language.counting.model import NgramModel
from tangora.lexicon.phones import PHONES, SILENCE, Baseform
from tangora.model import AcousticModel
from tangora.search.decoder import Decoder
from tangora.search.space import SearchSpace
from tangora.search.vocabulary import Entry

_EDIT_LOG_PROB = -4.0
_MOST_EDITS = 4
_USUAL_PHONES = [
    bytes([phone]) for phone, name in enumerate(PHONES) if phone != SILENCE and name[-1] != "2"
]


def baseform_heard(
    samples: Floats, readings: Mapping[Baseform, float], model: AcousticModel
) -> Baseform | None:
    """The best baseform given the readings' log probabilities; None if no word is heard."""
    power = band_power(samples, model.labeler.filterbank)
    scores = model.tables.score(model.labeler(power))
    best = _winner(readings, scores, model)
    if best is None:
        return None
    for _ in range(_MOST_EDITS):
        rivals = dict.fromkeys(_neighbours(best), _EDIT_LOG_PROB) | {best: 0.0}
        winner = _winner(rivals, scores, model)
        if winner is None or winner == best:
            break
        best = winner
    return best


def _winner(
    candidates: Mapping[Baseform, float], scores: Floats, model: AcousticModel
) -> Baseform | None:
    entries = [Entry("", "", (baseform,), log_prob) for baseform, log_prob in candidates.items()]
    settings = replace(model.tuning.search, beam=60, word_beam=60, most_tokens=20_000)
    decoder = Decoder(SearchSpace(entries, model.hmms, NgramModel.uniform([]), settings))
    decoder.advance(scores)
    lattice = decoder.finish()
    words = lattice.arcs[lattice.best_words]
    if not len(words):
        return None
    longest = words[np.argmax(words["end"] - words["start"])]
    return list(candidates)[int(longest["entry"])]


def _neighbours(baseform: Baseform) -> Iterator[Baseform]:
    for place in range(len(baseform) + 1):
        head, tail = baseform[:place], baseform[place:]
        if len(baseform) > 1:
            yield head + tail[1:]
        for phone in _USUAL_PHONES:
            yield head + phone + tail
            yield head + phone + tail[1:]
