"""An account of one recording: each word's path and rivals, and the cause of each error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

import numpy as np

from tangora.acoustic.graph import text_graph
from tangora.acoustic.trellis import Alignment, viterbi
from tangora.arrays import Floats, Symbols
from tangora.audio.reading import SAMPLE_RATE, stream_samples
from tangora.audio.recordings import Recording
from tangora.errors import AlignmentError, TangoraError
from tangora.explanation.mistakes import Mistake, find_mistakes
from tangora.explanation.rescoring import Substituter
from tangora.lexicon.phones import PHONES
from tangora.paths import AnyPath
from tangora.progress import Progress, silent
from tangora.recognition.confidence import Evidence, weigh_evidence
from tangora.recognition.recognizer import Recognizer
from tangora.search.stack.fast_match import FastMatch
from tangora.text.obscenities import is_obscene
from tangora.transcript import Word

_LONGEST_MINUTES = 10
_N_RIVALS = 4
_PAUSE_FRAMES_SHOWN = 12
_FAST_BEAM = 10.0
_WIDE_BEAM = 3000.0


@dataclass(frozen=True)
class Candidate:
    """A word that might have been at one place.

    Attributes
    ----------
    sound
        log P(A|W) of the place's frames, along the best path and unscaled.
    language, shares
        log P(W) after the words heard before it; and the share of P(W) that each order gave, the
        unigram's first, and then the cache's.
    margin
        What the whole string's score would gain by it, in the search's scaled nats.
    """

    token: str
    spoken: str
    sound: float
    language: float
    shares: Sequence[float]
    margin: float


@dataclass(frozen=True)
class WordAccount:
    """`path` and `states` begin at `first_frame`. The first candidate is the word itself."""

    word: Word
    first_frame: int
    path: Alignment
    states: Sequence[int]
    candidates: Sequence[Candidate]


@dataclass(frozen=True)
class Explanation:
    """`mistakes` is None if there was no reference."""

    name: str
    recipe: str
    acoustic_scale: float
    samples: Floats
    symbols: Symbols
    words: Sequence[WordAccount]
    mistakes: Sequence[Mistake] | None
    phones: Sequence[str]


def explain(
    recognizer: Recognizer,
    audio: AnyPath | Recording,
    reference: str | None = None,
    *,
    progress: Progress = silent,
) -> Explanation:
    """Recognise a recording, and say why. `reference` is the text of what was said."""
    if recognizer.rescorer:
        raise TangoraError("only the search can be explained: use a recognizer with no rescoring")
    recording = audio if isinstance(audio, Recording) else Recording(Path(audio))
    samples = _read_short(recording)
    result, symbols = recognizer.decode(samples), recognizer.symbols(samples)
    substituter = Substituter(recognizer, result, symbols)
    evidence = weigh_evidence(result.lattice, result.space)
    mistakes = None
    if reference is not None:
        mistakes = list(find_mistakes(substituter, evidence, recognizer.words_of(reference)))
    right = {
        place: word
        for mistake in mistakes or ()
        if len(mistake.places) == len(mistake.said)
        for place, word in zip(mistake.places, mistake.said, strict=True)
    }
    fast_match = FastMatch(result.space, _FAST_BEAM)
    words = [
        _account(substituter, place, word, evidence[place], right.get(place, ""), fast_match)
        for place, word in progress(enumerate(result.words), "Explaining", len(result.words))
    ]
    scale = result.space.settings.acoustic_scale
    recipe, lexicon = recognizer.model.recipe, recognizer.model.lexicon
    phones = lexicon.phones if lexicon else PHONES
    return Explanation(
        recording.path.name, recipe, scale, samples, symbols, words, mistakes, phones
    )


def _read_short(recording: Recording) -> Floats:
    blocks, n_samples = [np.empty(0, np.float32)], 0
    for block in stream_samples(recording):
        blocks.append(block)
        if (n_samples := n_samples + len(block)) > _LONGEST_MINUTES * 60 * SAMPLE_RATE:
            raise TangoraError(f"{recording}: one page explains at most {_LONGEST_MINUTES} minutes")
    return np.concatenate(blocks)


def _account(
    substituter: Substituter,
    place: int,
    word: Word,
    evidence: Evidence,
    right: str,
    fast_match: FastMatch,
) -> WordAccount:
    own, arc, entries = substituter.heard[place], substituter.arcs[place], substituter.space.entries
    earliest, latest = substituter.frames(place, place + 1)
    start = min(max(earliest, int(arc["start"]) - _PAUSE_FRAMES_SHOWN), substituter.n_frames - 1)
    end = max(min(latest, int(arc["end"]) + _PAUSE_FRAMES_SHOWN), start + 1)
    scores, scale = substituter.scores(start, end), substituter.space.settings.acoustic_scale

    def candidate(entry: int) -> Candidate:
        return Candidate(
            entries[entry].written or entries[entry].token,
            entries[entry].spoken,
            substituter.objective.sound([entry], scores) / scale,
            *substituter.language(place, entry),
            sum(substituter.margin(place, place + 1, [[entry]])),
        )

    # A sure word has no rivals in the lattice, so the fast match proposes some too.
    (alike,) = fast_match(fast_match.phone_scores(scores), [len(scores)])
    sounds = sorted(evidence.rivals, key=evidence.rivals.__getitem__)[:_N_RIVALS]
    sounds += [entries[entry].spoken for entry in alike.entries[np.argsort(-alike.scores)[:5]]]
    sounds = [*filterfalse(is_obscene, sounds), word.spoken, right]
    numbers = {n for sound in sounds for n in substituter.entries_by_sound.get(sound, ())}
    rivals = sorted(map(candidate, sorted(numbers - {own})), key=lambda rival: -rival.margin)
    shown = [rival for n, rival in enumerate(rivals) if n < _N_RIVALS or rival.spoken == right]

    graph = text_graph([entries[own].baseforms], substituter.space.hmms, acoustic_scale=scale)
    try:
        path = viterbi(graph, [scores], _WIDE_BEAM)
    except AlignmentError:  # the search let the word reach beyond the recording, so draw no path
        nodes = np.zeros(len(scores), np.int32)
        path = Alignment(-math.inf, nodes, graph.contexts[nodes], graph.words[nodes])
    return WordAccount(
        word, start, path, graph.states[path.nodes].tolist(), [candidate(own), *shown]
    )
