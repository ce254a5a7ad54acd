"""Other rooms, noises and microphones, imitated on band power, where it costs next to nothing.

The network survives only what it was trained with.
"""

import numpy as np
import scipy.signal

from tangora.arrays import Doubles, Flags, Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.frontend.adaptation import DECIBEL
from tangora.frontend.spectrum import HOP, band_power

_BANK_FRAMES = 20_000
_N_TALKERS = 7
_N_CHORDS, _LONGEST_CHORD = 200, 100


class Surroundings:
    """Adds to speech whose loud frames have a total power of about 1."""

    def __init__(self, filterbank: Floats, speech: Floats, rng: np.random.Generator) -> None:
        # Real noise, since how much a band's power flickers depends on its width.
        noise = band_power(rng.standard_normal(_BANK_FRAMES * HOP, np.float32), filterbank)
        self._flicker = noise / noise.mean(axis=0)
        # Talkers played backwards sound like a crowd and say nothing that could be learned.
        starts = rng.integers(len(speech), size=(_N_TALKERS, _BANK_FRAMES // 500, 1))
        talkers = speech[(starts - np.arange(500)) % len(speech)]
        babble = talkers.sum(axis=0).reshape(_BANK_FRAMES, -1)
        self._babble = babble / babble.sum(axis=1).mean()
        self._chords = [band_power(random_chord(rng), filterbank) for _ in range(_N_CHORDS)]

    def chime(self, rng: np.random.Generator) -> Floats:
        """A beep, a ring or a few notes, of at most two seconds. Steady tones resemble vowels."""
        notes = []
        for _ in range(rng.integers(1, 4)):
            chord = self._chords[rng.integers(_N_CHORDS)][: rng.integers(12, _LONGEST_CHORD)]
            fading = np.exp(-np.arange(len(chord)) * max(rng.uniform(-0.1, 0.12), 0))
            notes.append(chord / chord.sum(axis=1).mean() * fading[:, None])
        chime: Floats = np.concatenate(notes, dtype=np.float32)[:200] * random_gain(rng, -20, 6)
        return chime

    def added_to(
        self, power: Floats, pauses: Flags, harshness: float, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """The speech in random surroundings, and the mean power of their steady part."""
        n_frames, n_bands = power.shape

        def excerpt(bank: Floats) -> Floats:
            start = rng.integers(len(bank) - n_frames)
            return bank[start : start + n_frames]

        if rng.random() < 0.25 * harshness:
            power = power + _reverberation(power, rng) * excerpt(self._flicker)
        if rng.random() < 0.08 * harshness:  # clipping spreads loud frames over all bands
            excess = np.maximum(power.sum(axis=1, keepdims=True) - 1, 0)
            power = power + excess * _colour(n_bands, rng) * random_gain(rng, -35, -18)
        noisy = rng.random() < 0.3 * harshness
        level = random_gain(rng, -25, -8) if noisy else random_gain(rng, -60, -25)
        swell = np.exp(smooth_curve(n_frames, 6, rng) * rng.uniform(0, 3) * DECIBEL)
        noise = excerpt(self._flicker) * np.outer(swell * level, _colour(n_bands, rng))
        if rng.random() < 0.17 * harshness:
            noise += excerpt(self._babble) * random_gain(rng, -25, -11)
        if rng.random() < 0.3 * harshness and pauses.any():
            power = np.add(power, _bursts(pauses, n_bands, rng) * excerpt(self._flicker))
        return (power + noise).astype(np.float32), noise.mean(axis=0).astype(np.float32)


def random_channel(n_bands: int, harshness: float, rng: np.random.Generator) -> Floats:
    """A microphone's log gain in each band; now and then a telephone's."""
    place = np.linspace(0, 1, n_bands)
    decibels = harshness * (rng.normal(0, 6) * (place - 0.5) + 2.5 * smooth_curve(n_bands, 7, rng))
    if rng.random() < 0.17 * harshness:
        decibels -= np.clip((place - rng.uniform(0.68, 0.95)) * rng.uniform(200, 900), 0, 55)
        decibels -= np.clip((rng.uniform(-0.05, 0.13) - place) * 250, 0, 40)
    return (decibels * DECIBEL).astype(np.float32)


def smooth_curve(n_points: int, n_knots: int, rng: np.random.Generator) -> Doubles:
    """Straight lines between standard normal values."""
    knots = rng.standard_normal(n_knots)
    curve: Doubles = np.interp(np.linspace(0, n_knots - 1, n_points), np.arange(n_knots), knots)
    return curve


def random_gain(rng: np.random.Generator, low_decibels: float, high_decibels: float) -> float:
    return float(np.exp(rng.uniform(low_decibels, high_decibels) * DECIBEL))


def _colour(n_bands: int, rng: np.random.Generator) -> Floats:
    """A spectrum of total power 1, anywhere from a rumble to a hiss."""
    decibels = rng.uniform(-35, 15) * np.linspace(0, 1, n_bands) + 3 * smooth_curve(n_bands, 8, rng)
    colour: Floats = np.exp(decibels * DECIBEL).astype(np.float32)
    colour /= colour.sum()
    return colour


def random_chord(rng: np.random.Generator) -> Floats:
    """The samples of one to three pitches, each with a few harmonics."""
    seconds = np.arange(_LONGEST_CHORD * HOP) / SAMPLE_RATE
    pitches = np.exp(rng.uniform(5.3, 7.6)) * 2 ** (rng.integers(12, size=rng.integers(1, 4)) / 12)
    harmonics = np.arange(1, rng.integers(2, 7))
    samples = np.zeros(len(seconds), np.float32)
    for hertz in np.outer(pitches, harmonics).ravel():
        if hertz < SAMPLE_RATE / 2:
            strength = rng.uniform(0.3, 1) * pitches.min() / hertz
            samples += strength * np.sin((2 * np.pi * hertz * seconds).astype(np.float32))
    return samples


def _reverberation(power: Floats, rng: np.random.Generator) -> Floats:
    frames_to_die = rng.uniform(15, 65)  # by 60 dB
    decay = np.exp(-60 * DECIBEL / frames_to_die)
    tail: Floats = scipy.signal.lfilter([0, 1 - decay], [1, -decay], power, axis=0)
    return tail * random_gain(rng, -14, 2)


def _bursts(pauses: Flags, n_bands: int, rng: np.random.Generator) -> Doubles:
    """Breaths and clicks, in the pauses."""
    frames = np.arange(len(pauses))
    total = np.zeros((len(pauses), n_bands))
    for centre in rng.choice(np.flatnonzero(pauses), rng.integers(1, 6)):
        if rng.random() < 0.4:
            envelope = np.exp(-(((frames - centre) / rng.uniform(3, 12)) ** 2)) * random_gain(
                rng, -32, -14
            )
        else:
            fading = np.exp(-np.abs(frames - centre) * rng.uniform(0.7, 3))
            envelope = (frames >= centre) * fading * random_gain(rng, -25, 0)
        total += np.outer(envelope * pauses, _colour(n_bands, rng))
    return total
