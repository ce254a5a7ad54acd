"""An endless supply of training examples: stretches of aligned speech, each time changed anew."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tangora.acoustic.hmm import PAUSE
from tangora.arrays import Doubles, Floats, Ints
from tangora.frontend.adaptation import DECIBEL, Adaptation
from tangora.training.corpus import Labels, Utterance, speaker_means
from tangora.training.distortion import (
    Places,
    Surroundings,
    random_channel,
    random_gain,
    smooth_curve,
)
from tangora.training.retiming import Retimer, Variety

EXAMPLE_FRAMES = 300
_CHIME_SHARE, _FADING_SHARE = 0.05, 0.15
_OPENING_SHARE = 0.5  # the others come in the middle of a stream, where adaptation has settled


class Supply(Protocol):
    def batch(self, n_examples: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        """Features of shape (examples, frames, inputs) and contexts of shape (examples, frames)."""

    def some_contexts(self, n_examples: int) -> Ints:
        """Labels alone, to count from: stretching and spacing change how common each is."""


class Examples:
    def __init__(
        self,
        utterances: Sequence[Utterance],
        labels: Sequence[Labels],
        filterbank: Floats,
        variety: Variety,
        places: Places | None = None,
    ) -> None:
        self._variety = variety
        means = speaker_means(utterances)
        levels = np.array([_speech_power(each.power) for each in utterances])
        speakers = [each.speaker for each in utterances]
        numbers = np.unique(speakers, return_inverse=True)[1]
        for number in range(len(means)):  # one level a speaker, so that silence stays silent
            levels[numbers == number] = np.median(levels[numbers == number])
        lengths = [len(each.power) for each in utterances]
        self._power = np.concatenate([each.power for each in utterances])
        self._power /= np.repeat(levels.astype(np.float32), lengths)[:, None]
        self._means = [means[s] - np.log(level) for s, level in zip(speakers, levels, strict=True)]
        self.corpus_mean = np.mean(self._means, axis=0)
        self._retimer = Retimer(utterances, labels)
        self._centres = np.arange(len(filterbank)) @ filterbank / filterbank.sum(axis=0)
        self._surroundings = Surroundings(filterbank, self._power, places)

    def batch(self, n_examples: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        features, contexts = zip(*(self._example(rng) for _ in range(n_examples)), strict=True)
        return np.stack(features), np.stack(contexts)

    def some_contexts(self, n_examples: int) -> Ints:
        rng = np.random.default_rng(0)
        return np.stack(
            [self._retimed(self._retimer.choose(rng), rng)[1] for _ in range(n_examples)]
        )

    def _example(self, rng: np.random.Generator) -> tuple[Floats, Ints]:
        variety = self._variety
        index = self._retimer.choose(rng)
        log_power, contexts, audible = self._retimed(index, rng)
        bands = np.arange(len(self._centres))
        places = np.interp(self._centres * rng.uniform(*variety.warp), self._centres, bands)
        warp = np.maximum(1 - np.abs(bands[:, None] - places), 0).astype(np.float32)
        drift = smooth_curve(EXAMPLE_FRAMES, 6, rng) * 2 * DECIBEL
        power = np.exp(log_power @ warp + drift[:, None]) * audible[:, None]
        if rng.random() < _CHIME_SHARE:
            chime = self._surroundings.chime(rng)
            start = rng.integers(EXAMPLE_FRAMES - len(chime))
            span = slice(max(start - rng.integers(30), 0), start + len(chime) + rng.integers(30))
            power[span], contexts[span] = 0, PAUSE
            power[start : start + len(chime)] = chime
        # Only one who has heard the speaker can tell a quieter voice for somebody else's.
        has_begun = rng.random() > _OPENING_SHARE and (contexts != PAUSE).mean() > 0.2
        earlier_gain = 1.0
        if has_begun and rng.random() < variety.talker_share:
            power += self._surroundings.talker(EXAMPLE_FRAMES, rng)
        elif rng.random() < _FADING_SHARE:
            earlier_gain = random_gain(rng, 3, 13)
        power, noise = self._surroundings.added_to(power, contexts == PAUSE, variety.harshness, rng)
        channel = random_channel(len(bands), variety.harshness, rng)

        stranger = rng.random() < variety.stranger_share
        mean = self.corpus_mean if stranger else self._means[index] @ warp
        familiarity = min(1.0, rng.uniform(0, 2))  # with this channel and this noise
        usual, heard = np.logaddexp(mean, np.log(noise + 1e-12)) + channel, power * np.exp(channel)
        if variety.telephone_share and rng.random() < variety.telephone_share:
            heard, usual = self._surroundings.by_telephone(heard, usual, rng)
        mean = mean + familiarity * (usual - mean)
        surprise = rng.normal(0, 18 if rng.random() < 0.15 else 3) * DECIBEL
        adaptation = Adaptation(mean + surprise)
        if has_begun:
            adaptation.push(heard * np.float32(earlier_gain))
        features = adaptation.push(heard)
        lowest, width = rng.integers(len(bands)), int(rng.integers(-3, variety.masked_bands + 1))
        features[:, lowest : lowest + max(0, width)] = 0
        return features, contexts

    def _retimed(self, index: int, rng: np.random.Generator) -> tuple[Floats, Ints, Doubles]:
        """Log power, contexts and a gain for each frame, from a random start in an utterance."""
        source, contexts, durations, gaps = self._retimer.draw(
            index, 4 * EXAMPLE_FRAMES, self._variety, rng
        )
        ends = np.cumsum(gaps + durations)
        times = (np.arange(EXAMPLE_FRAMES) + 0.5) % ends[-1]
        nearest = np.searchsorted(ends, times)
        progress = 1 + (times - ends[nearest]) / durations[nearest]  # negative in a gap
        in_gap = progress < 0
        # Blending two frames smooths them, so half of the examples repeat or drop frames instead.
        blend = (np.maximum(progress, 0) - 0.5).astype(np.float32) * (rng.random() < 0.5)
        neighbour = np.clip(nearest + np.sign(blend).astype(int), 0, len(source) - 1)
        here, there = (np.log(self._power[source[i]] + 1e-10) for i in (nearest, neighbour))
        log_power = here + np.abs(blend)[:, None] * (there - here)
        audible = np.convolve(np.pad(~in_gap, 1, "edge"), [0.25, 0.5, 0.25], "valid") ** 4
        return log_power, np.where(in_gap, PAUSE, contexts[nearest]), audible * ~in_gap


def _speech_power(power: Floats) -> float:
    """The mean total power of the louder half of the frames."""
    totals = np.sort(power.sum(axis=1))
    return float(totals[len(totals) // 2 :].mean()) + 1e-12
