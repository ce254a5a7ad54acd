"""Which frames of a corpus an example is made of, and how long each of them lasts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tangora.acoustic.hmm import PAUSE
from tangora.arrays import Doubles, Ints, Longs
from tangora.training.corpus import Labels, Utterance
from tangora.training.recombining import Recombiner

_LONE_WORD_WEIGHT = 4.0  # words said alone are what dictation sounds like, and are scarce


@dataclass(frozen=True)
class Variety:
    """How far examples stray from the recordings.

    Attributes
    ----------
    stretch, warp
        The ranges of the factors on duration and on frequency.
    spaced_share
        The share of examples slowed down and given a pause before each word, like dictation.
    harshness
        Scales the chance of noise, reverberation and a poor channel.
    stranger_share
        The share whose adaptation starts from the corpus's mean instead of the speaker's.
    talker_share
        The chance of another, quieter voice, once the speaker has been heard.
    telephone_share
        The share of examples of which only a telephone's band is left.
    masked_bands
        The widest run of bands that is blanked.
    recombining
        The chance, at each phone, of going on from the same phone in another word.
    """

    stretch: tuple[float, float] = (0.85, 1.45)
    warp: tuple[float, float] = (0.87, 1.13)
    spaced_share: float = 0.15
    harshness: float = 1.0
    stranger_share: float = 0.25
    talker_share: float = 0.34
    telephone_share: float = 0.0
    masked_bands: int = 7
    recombining: float = 0.15


class Timing(NamedTuple):
    """For each frame taken: its number, its context, its new length, and the silence before it."""

    frames: Longs
    contexts: Ints
    durations: Doubles
    gaps: Doubles


class Retimer:
    """Frames are numbered through all the utterances, one after another."""

    def __init__(self, utterances: Sequence[Utterance], labels: Sequence[Labels]) -> None:
        self._contexts = np.concatenate([each.contexts for each in labels])
        self._word_starts = np.concatenate([each.word_starts for each in labels])
        lengths = np.array([len(each.contexts) for each in labels])
        self._offsets = np.concatenate([[0], np.cumsum(lengths)])
        speakers = np.unique([each.speaker for each in utterances], return_inverse=True)[1]
        self._recombiner = Recombiner(self._contexts, np.repeat(speakers, lengths))
        self._lone_words = np.array([len(each.text) == 1 for each in utterances])
        weights = np.array([each.weight for each in utterances])
        weights[self._lone_words] *= _LONE_WORD_WEIGHT
        self._chances = np.cumsum(lengths * weights)

    def choose(self, rng: np.random.Generator) -> int:
        """The number of an utterance."""
        return int(np.searchsorted(self._chances, rng.uniform(0, self._chances[-1])))

    def draw(self, index: int, n_frames: int, variety: Variety, rng: np.random.Generator) -> Timing:
        """From a random start in that utterance, and on through those that follow it."""
        start = int(rng.integers(self._offsets[index], self._offsets[index + 1]))
        frames = self._recombiner.frames(start, n_frames, variety.recombining, rng)
        contexts = self._contexts[frames]
        stretch = np.exp(rng.uniform(*np.log(variety.stretch)))
        spaced = rng.random() < variety.spaced_share
        if self._lone_words[index]:
            stretch, spaced = stretch / np.mean(variety.stretch), rng.random() < 0.85
        elif spaced:
            stretch *= 1.3
        runs = np.cumsum(np.diff(contexts, prepend=contexts[0]) != 0)
        durations = stretch * np.exp(rng.normal(0, 0.15, runs[-1] + 1))[runs]
        if rng.random() < 0.5:
            durations[contexts == PAUSE] = np.exp(rng.uniform(-2.2, 0))
        gaps = spaced * self._word_starts[frames] * rng.uniform(0, 30, len(frames))
        return Timing(frames, contexts, durations, gaps)
