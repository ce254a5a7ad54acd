"""From a lattice to words, each with its rivals and the probability that it is right."""

import math
from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from tangora.arrays import Records
from tangora.frontend.spectrum import FRAMES_PER_SECOND
from tangora.search.lattice import Lattice
from tangora.search.space import SearchSpace
from tangora.search.vocabulary import Entry
from tangora.text.obscenities import is_obscene
from tangora.transcript import Alternative, Word

_NOTHING = ""  # the rival that says there was no word here
_MOST_ALTERNATIVES = 5


class Evidence(NamedTuple):
    """What speaks for or against one word of the best path.

    Attributes
    ----------
    rivals
        Whatever else covers the word's middle, and how far its best path is below the best.
    misfit
        How far the word's frames score below each one's best state, on average. An unknown word
        or a cough may have no rival, but it fits badly.
    opinion
        What a second pass added to its score. Whisper doubts a word that it does not hear.
    """

    rivals: dict[str, float]
    misfit: float
    opinion: float


def features(evidence: Evidence, lattice_beam: float) -> tuple[float, ...]:
    """The inputs of the logistic regression that gives the confidence."""
    odds_against = sum(math.exp(-deficit) for deficit in (lattice_beam, *evidence.rivals.values()))
    return 1.0, -math.log(odds_against), math.log(max(evidence.misfit, 1e-3)), evidence.opinion


def weigh_evidence(lattice: Lattice, space: SearchSpace) -> list[Evidence]:
    """For each word of the best path. The scores were taken relative to each frame's best."""
    arcs, before, best = lattice.arcs, lattice.arcs_before, lattice.best_words
    middles = (arcs["start"][best] + arcs["end"][best]) // 2
    rivals: list[dict[str, float]] = [{} for _ in best]
    for since, until, entries in (
        (before["end"], arcs["start"], np.full(len(arcs), -1)),
        (arcs["start"], arcs["end"], arcs["entry"]),
    ):
        first, end = np.searchsorted(middles, since), np.searchsorted(middles, until)
        covering = np.flatnonzero(first < end)
        covering = covering[np.argsort(lattice.deficits[covering], kind="stable")]
        # Most arcs differ from a better one only in their history or their exact times.
        rivalry = (first * (len(best) + 1) + end) * (len(space.entries) + 1) + entries
        covering = covering[np.unique(rivalry[covering], return_index=True)[1]]
        columns = (column[covering].tolist() for column in (first, end, entries, lattice.deficits))
        for low, high, entry, deficit in zip(*columns, strict=True):
            spoken = space.entries[entry].spoken if entry >= 0 else _NOTHING
            for found in rivals[low:high]:
                found[spoken] = min(found.get(spoken, math.inf), deficit)
    own = arcs[best]
    for found, entry in zip(rivals, own["entry"].tolist(), strict=True):
        del found[space.entries[entry].spoken]
    language = own["language"] + space.settings.word_log_prob
    acoustic = own["forward"] - before["forward"][best] - language
    misfits = -acoustic / (own["end"] - own["start"]).clip(1)
    return list(map(Evidence, rivals, misfits.tolist(), own["opinion"].tolist()))


def confident_words(
    lattice: Lattice, space: SearchSpace, weights: Sequence[float], n_words: int | None = None
) -> list[Word]:
    """The words of the best path, or the first `n_words` of them."""
    words = []
    spans = lattice.arcs[lattice.best_words[:n_words]][["entry", "start", "end"]].tolist()
    for (entry, start, end), evidence in zip(spans, weigh_evidence(lattice, space), strict=False):
        inputs = features(evidence, space.settings.lattice_beam)
        log_odds = sum(weight * value for weight, value in zip(weights, inputs, strict=True))
        confidence = 1 / (1 + math.exp(-log_odds))
        alternatives = _alternatives(evidence.rivals, 1 - confidence, space.settings.lattice_beam)
        words.append(timed_word(space.entries[entry], start, end, confidence, alternatives))
    return words


def timed_words(arcs: Records, space: SearchSpace) -> list[Word]:
    """With no confidences."""
    spans = arcs[["entry", "start", "end"]].tolist()
    return [timed_word(space.entries[entry], start, end) for entry, start, end in spans]


def timed_word(
    entry: Entry,
    start: int,
    end: int,
    confidence: float = 1.0,
    alternatives: tuple[Alternative, ...] = (),
) -> Word:
    seconds = start / FRAMES_PER_SECOND, end / FRAMES_PER_SECOND
    token = entry.spoken if entry.written else entry.token.lower()
    return Word(entry.spoken, token, *seconds, confidence, alternatives, entry.written)


def _alternatives(rivals: dict[str, float], doubt: float, beam: float) -> tuple[Alternative, ...]:
    """Share out the doubt, keeping some for what the lattice lacks."""
    total = sum(math.exp(-deficit) for deficit in (beam, *rivals.values()))
    offered = filterfalse(is_obscene, rivals.keys() - {_NOTHING})
    ranked = sorted(offered, key=lambda spoken: (rivals[spoken], spoken))
    return tuple(
        Alternative(spoken, doubt * math.exp(-rivals[spoken]) / total)
        for spoken in ranked[:_MOST_ALTERNATIVES]
    )
