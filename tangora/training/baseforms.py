"""Word HMMs made from what was heard, and not from a dictionary.

Both kinds begin with a phonetic model's alignments, which find the takes of each word. The takes
are laid over a row of slots. A whole-word model gives each slot a state of its own. A fenonic
baseform (Bahl, Brown, de Souza, Mercer and Picheny 1988) gives it the fenone that suits it best,
so it needs only one take: what a fenone sounds like is learned from all words together.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tangora.acoustic.graph import text_graph
from tangora.acoustic.hmm import PAUSE, UNKNOWN, PhoneHmms, contexts_of
from tangora.acoustic.stored import StoredHmms
from tangora.acoustic.trellis import Alignment, viterbi
from tangora.arrays import Floats, Ints, Longs
from tangora.lexicon.phones import Baseform
from tangora.training.baum_welch import LabelledSpeech
from tangora.training.gaussians import sum_rows

# No state can be skipped, so this is also how much faster than usual a word may be said.
_FRAMES_PER_FENONE = 3
_FRAMES_PER_STATE = 4
_LEAST_TAKES = 5  # for a whole-word model
_MOST_WHOLE_WORDS = 200
_N_PASSES = 3
_FIRST_STAY = 0.7


class TakeSpan(NamedTuple):
    """Where a word, or a third of a phone, was said."""

    utterance: int
    start: int
    end: int


def fenonic_models(
    speech: LabelledSpeech, phonetic: PhoneHmms, alignments: Sequence[Alignment]
) -> tuple[StoredHmms, Floats]:
    """The HMMs and their output probabilities. Fenone f + 1 stands for symbol f."""
    n_states = 1 + speech.n_symbols
    # At first, a fenone gives whatever tends to follow its symbol.
    previous = [
        np.where(alignment.contexts == PAUSE, PAUSE, 1 + np.roll(string[:, 0], 1).astype(np.int32))
        for string, alignment in zip(speech.strings, alignments, strict=True)
    ]
    outputs = speech.counted(previous, n_states)
    stay_probs = np.full(n_states, _FIRST_STAY, np.float32)
    pieces = _takes_of_contexts(phonetic, alignments)
    # Fenones are trained in the strings that words share. In a word's own, made from the very
    # frames that they are asked to explain, they would learn to expect no variation.
    for _ in range(_N_PASSES):
        log_probs = np.log(outputs)
        strings = [_fenones(_scores(takes, speech, log_probs)) for takes in pieces[PAUSE + 1 :]]
        hmms = StoredHmms(phonetic.tying, stay_probs, [[PAUSE], *strings], {})
        hmms, outputs = speech.reestimated(hmms, outputs, 1)
        stay_probs = hmms.stay_probs
    log_probs = np.log(outputs)
    heard = {
        baseform: _word_fenones(baseform, _scores(takes, speech, log_probs), hmms)
        for baseform, takes in _takes_of_words(speech, alignments).items()
    }
    return replace(hmms, heard=heard), outputs


def whole_word_models(
    speech: LabelledSpeech, phonetic: PhoneHmms, outputs: Floats, alignments: Sequence[Alignment]
) -> tuple[StoredHmms, Floats]:
    """Add states for the words that were said often. The other words keep their phones."""
    ranked = sorted(_takes_of_words(speech, alignments).items(), key=lambda item: -len(item[1]))
    states = [phonetic.states(alignment.contexts) for alignment in alignments]
    heard, n_states = {}, phonetic.n_states
    for baseform, takes in ranked[:_MOST_WHOLE_WORDS]:
        if len(takes) >= _LEAST_TAKES:
            n_slots = _n_slots([take.end - take.start for take in takes], _FRAMES_PER_STATE)
            for utterance, start, end in takes:
                states[utterance][start:end] = n_states + _evenly(end - start, n_slots)
            heard[baseform] = list(range(n_states, n_states + n_slots))
            n_states += n_slots
    stay_probs = np.full(n_states, _FIRST_STAY, np.float32)
    hmms = StoredHmms(phonetic.tying, stay_probs, [[n] for n in range(phonetic.n_states)], heard)
    # The phones have lost those words' frames, so they keep what they knew.
    phones = slice(PAUSE + 1, phonetic.n_states)
    trained = speech.counted(states, n_states)
    for _ in range(_N_PASSES):
        trained[..., phones] = outputs[..., phones]
        hmms, trained = speech.reestimated(hmms, trained, 1)
        hmms.stay_probs[phones] = phonetic.stay_probs[phones]
    trained[..., phones] = outputs[..., phones]
    return hmms, trained


def _word_fenones(baseform: Baseform, takes: Sequence[Floats], hmms: StoredHmms) -> list[int]:
    """Takes are not stretched evenly, so align them with the string and choose it again."""
    string = _fenones(takes, _n_slots([len(take) for take in takes], _FRAMES_PER_FENONE))
    for _ in range(_N_PASSES if len(takes) > 1 else 0):
        graph = text_graph([[baseform]], replace(hmms, heard={baseform: string}))
        first = int(np.argmax(graph.words == 0))
        slots = [viterbi(graph, [take]).nodes - first for take in takes]
        string = _best_fenones(takes, [np.clip(each, 0, len(string) - 1) for each in slots])
    return string


def _fenones(takes: Sequence[Floats], n_slots: int | None = None) -> list[int]:
    """A string for takes that are stretched evenly over it. Each is (frames, states) of scores."""
    if not takes:  # a phone that was never said
        return [PAUSE + 1]
    usual = float(np.median([len(take) for take in takes]))
    n_slots = n_slots or max(1, round(usual / _FRAMES_PER_FENONE))
    return _best_fenones(takes, [_evenly(len(take), n_slots) for take in takes])


def _best_fenones(takes: Sequence[Floats], slots: Sequence[Ints | Longs]) -> list[int]:
    """For each slot, the fenone under which the frames in it are likeliest."""
    slot_of_frame = np.concatenate(slots)
    scores = np.concatenate(takes, dtype=np.float64)[:, PAUSE + 1 :]
    totals = sum_rows(scores, slot_of_frame, slot_of_frame.max() + 1)
    fenones: list[int] = (PAUSE + 1 + totals.argmax(axis=1)).tolist()
    return fenones


def _scores(takes: Sequence[TakeSpan], speech: LabelledSpeech, log_probs: Floats) -> list[Floats]:
    codebooks = np.arange(len(log_probs))
    return [
        log_probs[codebooks, speech.strings[utterance][start:end]].sum(axis=1)
        for utterance, start, end in takes
    ]


def _n_slots(lengths: Sequence[int], frames_per_slot: int) -> int:
    """By the usual length, but so that the shortest take still fits."""
    return max(1, min(round(float(np.median(lengths)) / frames_per_slot), *lengths))


def _evenly(n_frames: int, n_slots: int) -> Longs:
    return np.arange(n_frames) * n_slots // n_frames


def _takes_of_contexts(hmms: PhoneHmms, alignments: Sequence[Alignment]) -> list[list[TakeSpan]]:
    """For each tied state."""
    takes: list[list[TakeSpan]] = [[] for _ in range(hmms.n_states)]
    for utterance, alignment in enumerate(alignments):
        for start, end in _runs(alignment.nodes):
            if alignment.contexts[start] != UNKNOWN:
                takes[hmms.tying[alignment.contexts[start]]].append(TakeSpan(utterance, start, end))
    return takes


def _takes_of_words(
    speech: LabelledSpeech, alignments: Sequence[Alignment]
) -> dict[Baseform, list[TakeSpan]]:
    """By the pronunciation that was used, so that the two sounds of "read" stay apart."""
    takes = defaultdict(list)
    for utterance, (text, alignment) in enumerate(zip(speech.texts, alignments, strict=True)):
        for start, end in _runs(alignment.words):
            entered = np.diff(alignment.nodes[start:end], prepend=-1) != 0
            said = alignment.contexts[start:end][entered]
            for baseform in text[alignment.words[start]] if alignment.words[start] >= 0 else ():
                if np.array_equal(said, contexts_of(baseform)):
                    takes[baseform].append(TakeSpan(utterance, start, end))
    return takes


def _runs(values: Ints) -> Iterator[tuple[int, int]]:
    return pairwise([0, *(np.flatnonzero(np.diff(values)) + 1).tolist(), len(values)])
