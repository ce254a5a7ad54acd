"""Recordings and their texts, in the form that every trainer works on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tangora.acoustic.graph import Pronunciations
from tangora.acoustic.hmm import PAUSE, UNKNOWN, PhoneHmms
from tangora.acoustic.trellis import Alignment
from tangora.arrays import Flags, Floats, Ints
from tangora.frontend.adaptation import speech_mean

_MOST_FRAMES_FOR_MEAN = 100_000


@dataclass(frozen=True)
class Utterance:
    power: Floats  # (frames, bands)
    text: Pronunciations
    speaker: str = ""
    weight: float = 1.0  # scales how often a network is shown it


@dataclass(frozen=True)
class Labels:
    """What an alignment says of each frame. Contexts outlast any one tying of them."""

    contexts: Ints
    word_starts: Flags

    @classmethod
    def of(cls, alignment: Alignment) -> "Labels":
        changes = np.diff(alignment.words, prepend=-1) != 0
        return cls(alignment.contexts, changes & (alignment.words >= 0))

    @classmethod
    def unknown(cls, n_frames: int) -> "Labels":
        return cls(np.full(n_frames, UNKNOWN, np.int32), np.zeros(n_frames, np.bool_))


def mean_spectrum(utterances: Sequence[Utterance]) -> Floats:
    """The mean log spectrum of speech, from an even sample of the frames."""
    stride = 1 + sum(len(each.power) for each in utterances) // _MOST_FRAMES_FOR_MEAN
    return speech_mean(np.concatenate([each.power[::stride] for each in utterances]))


def speaker_means(utterances: Sequence[Utterance]) -> dict[str, Floats]:
    by_speaker: dict[str, list[Utterance]] = {}
    for utterance in utterances:
        by_speaker.setdefault(utterance.speaker, []).append(utterance)
    return {speaker: mean_spectrum(own) for speaker, own in by_speaker.items()}


def with_durations(hmms: PhoneHmms, labels: Sequence[Labels]) -> PhoneHmms:
    """Count each state's probability of staying, leaning on the old one where counts are few."""
    contexts = np.concatenate([each.contexts for each in labels])
    known = contexts[:-1] != UNKNOWN
    states, stayed = hmms.states(contexts[:-1][known]), (np.diff(contexts) == 0)[known]
    n_frames = np.bincount(states, minlength=hmms.n_states)
    n_stays = np.bincount(states, stayed, minlength=hmms.n_states)
    stay_probs = ((n_stays + 20 * hmms.stay_probs) / (n_frames + 20)).astype(np.float32)
    stay_probs[PAUSE] = hmms.stay_probs[PAUSE]  # its contexts are all alike, so runs say nothing
    return PhoneHmms(hmms.tying, stay_probs)
