"""Examples made as sound: aligned speech, retimed, in a room, among noises and other talkers.

`examples` imitates these on band power, which is quicker. Whisper can hear the difference.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy.fft
import scipy.signal

from tangora.acoustic.hmm import PAUSE
from tangora.arrays import Flags, Floats, Ints, Longs
from tangora.audio.reading import SAMPLE_RATE
from tangora.frontend.adaptation import DECIBEL
from tangora.frontend.spectrum import HOP, band_power
from tangora.training.corpus import Labels, Utterance
from tangora.training.distortion import Places, random_chord, random_gain, smooth_curve
from tangora.training.retiming import Retimer, Variety

_FADE = (np.sin(np.linspace(0, np.pi / 2, HOP)) ** 2).astype(np.float32)
_SILENT = -1  # the number of a frame of silence
_N_COLOURS, _COLOUR_SAMPLES = 64, 1 << 17


class Scene(NamedTuple):
    power: Floats  # (frames, bands)
    contexts: Ints


class Scenes:
    """`sounds` holds each utterance's samples. Without `places`, rooms and noises are synthetic."""

    def __init__(
        self,
        utterances: Sequence[Utterance],
        sounds: Sequence[Floats],
        labels: Sequence[Labels],
        variety: Variety,
        places: Places | None = None,
    ) -> None:
        rng = np.random.default_rng(0)
        self._retimer, self._variety = Retimer(utterances, labels), variety
        silence = np.zeros((1, HOP), np.float32)
        self._frames = np.concatenate([*map(_levelled, sounds, labels), silence])
        self._colours = np.concatenate([_coloured_noise(rng) for _ in range(_N_COLOURS)])
        rooms = np.array([_synthetic_room(rng) for _ in range(_N_COLOURS)])
        self._places = places or Places(rooms, self._colours)

    def draw(
        self, n_frames: int, filterbank: Floats, rng: np.random.Generator, turn: int = 0
    ) -> Scene:
        """At the frame `turn`, if given, the speaker may fall silent or grow quieter."""
        frames, contexts, times = self._tape(n_frames, rng)
        labels, starts = contexts[times.astype(int)], (HOP * (times - 0.5)).astype(np.int64)
        drift = smooth_curve(len(frames), 2 + len(frames) // 70, rng) * rng.uniform(0, 3)
        gains = np.exp(drift * DECIBEL / 2).astype(np.float32)
        has_spoken = (labels[:turn] != PAUSE).sum() > turn / 4
        change, loudest = rng.random() if has_spoken else 1.0, -13.0
        if rng.random() < 0.03:  # nobody speaks at all, so the level is that of the noise
            gains[:], labels[:], loudest = 0, PAUSE, -200.0
        elif change < 0.06:
            gains[int(times[turn]) :], labels[turn:], loudest = 0, PAUSE, -18.0
        elif change < 0.14:
            gains[int(times[turn]) :] *= random_gain(rng, -15, -4) ** 0.5
            loudest = -30.0
        sound = (self._joined(frames) * gains[:, None]).ravel()
        sound = self._surrounded(sound, contexts == PAUSE, loudest, rng)
        return Scene(band_power(sound, self._microphone(filterbank, rng), starts), labels)

    def _tape(self, n_frames: int, rng: np.random.Generator) -> tuple[Longs, Ints, Floats]:
        """Frames in their new order, their contexts, and where on them each new frame falls."""
        variety = self._variety if rng.random() < 0.4 else replace(self._variety, recombining=0)
        timing = self._retimer.draw(self._retimer.choose(rng), 3 * n_frames, variety, rng)
        gaps = timing.gaps.astype(int)
        if rng.random() < 0.25 and len(pauses := np.flatnonzero(timing.contexts == PAUSE)):
            gaps[rng.choice(pauses[: n_frames // 4])] += rng.integers(40, 300)  # for thought
        before = np.repeat(np.arange(len(gaps)), gaps)
        ends = np.cumsum(np.insert(timing.durations, before, 1))
        times = np.interp(np.arange(n_frames) + 0.5, [0, *ends], np.arange(len(ends) + 1))
        times = times.clip(max=len(ends) - 0.5)
        used = slice(int(times[-1]) + 3)
        frames = np.insert(timing.frames, before, _SILENT)[used]
        return frames, np.insert(timing.contexts, before, PAUSE)[used], times

    def _joined(self, frames: Longs) -> Floats:
        """Where the order breaks, what would have followed fades into what does."""
        sound: Floats = self._frames[frames]
        expected = np.where(frames[:-1] == _SILENT, _SILENT, frames[:-1] + 1)
        breaks = np.flatnonzero(frames[1:] != expected)
        sound[breaks + 1] = sound[breaks + 1] * _FADE + self._frames[expected[breaks]] * (1 - _FADE)
        return sound

    def _surrounded(
        self, sound: Floats, pauses: Flags, talker_decibels: float, rng: np.random.Generator
    ) -> Floats:
        """Another talker is at most `talker_decibels` loud."""

        def happens(chance: float) -> bool:
            return rng.random() < chance * self._variety.harshness

        def add(bank: Floats, low_decibels: float, high_decibels: float) -> None:
            gain = np.float32(random_gain(rng, low_decibels, high_decibels) ** 0.5)
            np.add(sound, gain * _excerpt(bank, len(sound), rng), out=sound)

        speech = self._frames.ravel()
        if happens(0.3):
            wet = np.float32(min(rng.uniform(0.2, 1.4), 1))
            sound = (1 - wet) * sound + wet * self._reverberated(sound, rng)
        if happens(0.25):
            talker = _excerpt(speech, len(sound), rng)
            if rng.random() < 0.3:  # a television: music under the voice, through a loudspeaker
                music = np.concatenate([random_chord(rng) for _ in range(3)])
                talker += np.resize(music, len(talker)) * np.float32(rng.uniform(0, 0.4))
            talker = self._reverberated(talker, rng) if rng.random() < 0.5 else talker
            add(talker, talker_decibels - 14, talker_decibels)
        if happens(0.12):
            n_talkers = int(rng.integers(3, 10))
            crowd = np.sum([_excerpt(speech, len(sound), rng) for _ in range(n_talkers)], axis=0)
            add(crowd / np.float32(crowd.std() + 1e-6), -25, -10)
        if happens(0.25):
            add(self._places.noise, -30, -6)
        if happens(0.2):
            add(self._colours, -25, -7)
        elif rng.random() < 0.85:
            add(self._colours, -60, -25)
        if happens(0.3) and pauses.any():
            self._add_interruptions(sound, pauses, rng)
        if happens(0.08):
            limit = np.float32(rng.uniform(1.2, 4))
            sound = sound.clip(-limit, limit)
        return sound

    def _reverberated(self, sound: Floats, rng: np.random.Generator) -> Floats:
        room = self._places.rooms[rng.integers(len(self._places.rooms))]
        heard: Floats = scipy.signal.fftconvolve(sound, room)[: len(sound)]
        return heard * np.float32(sound.std() / (heard.std() + 1e-9))

    def _add_interruptions(self, sound: Floats, pauses: Flags, rng: np.random.Generator) -> None:
        """Breaths, clicks, beeps and louder things, each within one pause."""
        edges = np.flatnonzero(np.diff(pauses, prepend=False, append=False)).reshape(-1, 2)
        for start, end in HOP * edges[rng.random(len(edges)) < 0.5]:
            start = rng.integers(start, (start + end) // 2)
            n_samples = min(end - start, int(rng.uniform(0.15, 1) * SAMPLE_RATE))
            swell = np.hanning(n_samples) ** 0.5
            kind, source = rng.random(), self._colours
            if kind < 0.35:
                envelope = swell * random_gain(rng, -32, -12) ** 0.5
            elif kind < 0.75:
                since_stroke = np.arange(n_samples) % rng.integers(1000, 8000)
                envelope = np.exp(-since_stroke / rng.uniform(20, 200)) * rng.uniform(0.2, 3)
            else:
                source = random_chord(rng) if kind < 0.83 else self._places.noise
                envelope = swell * random_gain(rng, -20, 8) ** 0.5
            sound[start : start + n_samples] += envelope * _excerpt(source, n_samples, rng)

    def _microphone(self, filterbank: Floats, rng: np.random.Generator) -> Floats:
        """The bands as they would be for another length of throat and another channel."""
        harshness, place = self._variety.harshness, np.linspace(0, 1, len(filterbank))
        bins = np.arange(len(filterbank)) * rng.uniform(*self._variety.warp)
        below = bins.astype(int).clip(max=len(bins) - 2)
        share = (bins - below).clip(max=1)[:, None]
        warped = filterbank[below] * (1 - share) + filterbank[below + 1] * share
        curve = np.interp(place**0.5, place, smooth_curve(len(place), 8, rng))
        decibels = harshness * (rng.normal(0, 6) * (place**0.5 - 0.4) + 2.5 * curve)
        if rng.random() < 0.2 * harshness:
            hertz = place * SAMPLE_RATE / 2 + 10
            highest = rng.uniform(3200, 3900) if rng.random() < 0.65 else rng.uniform(4000, 7500)
            decibels -= np.clip((hertz - highest) * rng.uniform(0.03, 0.2), 0, rng.uniform(45, 80))
            decibels -= np.clip(np.log2(rng.uniform(50, 350) / hertz) * 20, 0, 45)
        heard: Floats = (warped * np.exp(decibels * DECIBEL)[:, None]).astype(np.float32)
        return heard


def _levelled(sound: Floats, labels: Labels) -> Floats:
    """A row for each frame, with the words at unit power."""
    frames = sound[: len(labels.contexts) * HOP].reshape(-1, HOP)
    words = frames[labels.contexts != PAUSE]
    return frames / np.float32(words.std() + 1e-6) if len(words) else np.zeros_like(frames)


def _excerpt(bank: Floats, n_samples: int, rng: np.random.Generator) -> Floats:
    start = rng.integers(max(len(bank) - n_samples, 0) + 1)
    return np.resize(bank[start : start + n_samples], n_samples)


def _coloured_noise(rng: np.random.Generator) -> Floats:
    """Anything from a rumble to a hiss, at unit power."""
    place = np.linspace(0, 1, _COLOUR_SAMPLES // 2 + 1) ** 0.4
    bumps = np.interp(place, np.linspace(0, 1, 9), rng.normal(0, 4, 9))
    spectrum = scipy.fft.rfft(rng.standard_normal(_COLOUR_SAMPLES, np.float32))
    noise = scipy.fft.irfft(spectrum * np.exp((rng.uniform(-45, 10) * place + bumps) * DECIBEL / 2))
    levelled: Floats = (noise / noise.std()).astype(np.float32)
    return levelled


def _synthetic_room(rng: np.random.Generator) -> Floats:
    seconds = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
    response = rng.standard_normal(len(seconds)) * 1e-3 ** (seconds / rng.uniform(0.15, 0.6))
    response *= random_gain(rng, -12, 2) ** 0.5 / np.linalg.norm(response)
    response[0] = 1
    room: Floats = (response / np.linalg.norm(response)).astype(np.float32)
    return room
