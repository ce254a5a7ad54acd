"""Other rooms, noises and microphones, imitated on band power, where it costs next to nothing.

The network survives only what it was trained with.
"""

from dataclasses import dataclass

import numpy as np
import scipy.signal

from tangora.arrays import Doubles, Flags, Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.frontend.adaptation import DECIBEL
from tangora.frontend.spectrum import HOP, band_power

_BANK_FRAMES = 20_000
_N_TALKERS = 7
_N_CHORDS, _LONGEST_CHORD = 200, 100


@dataclass(frozen=True)
class Places:
    """Impulse responses of unit energy, of shape (rooms, samples), and noise of unit power."""

    rooms: Floats
    noise: Floats


class Surroundings:
    """Adds to speech whose loud frames have a total power of about 1.

    Without `places`, all rooms and noises are synthetic.
    """

    def __init__(self, filterbank: Floats, speech: Floats, places: Places | None = None) -> None:
        rng, self._speech = np.random.default_rng(0), speech
        # Real noise, since how much a band's power flickers depends on its width.
        noise = band_power(rng.standard_normal(_BANK_FRAMES * HOP, np.float32), filterbank)
        self._flicker = noise / noise.mean(axis=0)
        # Talkers played backwards sound like a crowd and say nothing that could be learned.
        starts = rng.integers(len(speech), size=(_N_TALKERS, _BANK_FRAMES // 500, 1))
        talkers = speech[(starts - np.arange(500)) % len(speech)]
        babble = talkers.sum(axis=0).reshape(_BANK_FRAMES, -1)
        self._babble = _levelled(babble)
        self._chords = [band_power(random_chord(rng), filterbank) for _ in range(_N_CHORDS)]
        self._echoes = [_echo(room, filterbank) for room in places.rooms] if places else []
        self._din = _levelled(band_power(places.noise, filterbank)) if places else None

    def talker(self, n_frames: int, rng: np.random.Generator) -> Floats:
        """Someone else in the room, too quiet to be the one who dictates."""
        frames = rng.integers(len(self._speech)) + np.arange(n_frames)
        speech = self._speech.take(frames, axis=0, mode="wrap")
        if rng.random() < 0.4:
            speech += self._reverberation(speech, rng)
        # An enrolment has one voice only, so move its formants and colour it.
        bands = np.arange(speech.shape[1])
        moved = (bands * rng.uniform(0.88, 1.12)).round().astype(int).clip(max=bands[-1])
        colour = np.exp(3 * DECIBEL * smooth_curve(len(bands), 5, rng)) * random_gain(rng, -29, -16)
        talker: Floats = speech[:, moved] * colour.astype(np.float32)
        return talker

    def chime(self, rng: np.random.Generator) -> Floats:
        """A beep, a ring or a few notes, of at most two seconds. Steady tones resemble vowels."""
        notes = []
        for _ in range(rng.integers(1, 4)):
            chord = self._chords[rng.integers(_N_CHORDS)][: rng.integers(12, _LONGEST_CHORD)]
            fading = np.exp(-np.arange(len(chord)) * max(rng.uniform(-0.1, 0.12), 0))
            notes.append(_levelled(chord) * fading[:, None])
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
            power = power + self._reverberation(power, rng) * excerpt(self._flicker)
        if rng.random() < 0.08 * harshness:  # clipping spreads loud frames over all bands
            excess = np.maximum(power.sum(axis=1, keepdims=True) - 1, 0)
            power = power + excess * _colour(n_bands, rng) * random_gain(rng, -35, -18)
        noisy = rng.random() < 0.3 * harshness
        level = random_gain(rng, -25, -8) if noisy else random_gain(rng, -60, -25)
        swell = np.exp(smooth_curve(n_frames, 6, rng) * rng.uniform(0, 3) * DECIBEL)
        noise = excerpt(self._flicker) * np.outer(swell * level, _colour(n_bands, rng))
        if rng.random() < 0.17 * harshness:
            noise += excerpt(self._babble) * random_gain(rng, -25, -11)
        if self._din is not None and rng.random() < 0.17 * harshness:
            noise += excerpt(self._din) * random_gain(rng, -32, -10)
        if rng.random() < 0.3 * harshness and pauses.any():
            power = np.add(power, _bursts(pauses, n_bands, rng) * excerpt(self._flicker))
        return (power + noise).astype(np.float32), noise.mean(axis=0).astype(np.float32)

    def by_telephone(
        self, power: Floats, mean: Floats, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """The power and its mean log, with only hiss left outside the line's band.

        A mere gain would not do, however low: adaptation undoes it, and an "s" is back.
        """
        place = np.linspace(0, 1, len(mean))
        above = (place - rng.uniform(0.67, 0.76)) * rng.uniform(500, 1200)
        below = (rng.uniform(0, 0.14) - place) * rng.uniform(150, 350)
        channel = -DECIBEL * (above.clip(0, 100) + below.clip(0, 40))
        hiss, start = random_gain(rng, -95, -60), rng.integers(_BANK_FRAMES - len(power))
        heard = power * np.exp(channel) + hiss * self._flicker[start : start + len(power)]
        return heard.astype(np.float32), np.logaddexp(mean + channel, np.log(hiss))

    def _reverberation(self, power: Floats, rng: np.random.Generator) -> Floats:
        if self._echoes and rng.random() < 0.6:
            echo = self._echoes[rng.integers(len(self._echoes))]
            wetness = min(1.0, random_gain(rng, -10, 2) / echo.sum(axis=0).mean())
            heard = scipy.signal.fftconvolve(power.astype(float), echo, axes=0)[: len(power)]
            tail: Floats = heard.clip(0) * wetness
            return tail
        frames_to_die = rng.uniform(15, 65)  # by 60 dB
        decay = np.exp(-60 * DECIBEL / frames_to_die)
        tail = scipy.signal.lfilter([0, 1 - decay], [1, -decay], power, axis=0)
        return tail * random_gain(rng, -14, 2)


def random_channel(n_bands: int, harshness: float, rng: np.random.Generator) -> Floats:
    """A microphone's log gain in each band; now and then a telephone's."""
    place = np.linspace(0, 1, n_bands)
    decibels = harshness * (rng.normal(0, 6) * (place - 0.5) + 2.5 * smooth_curve(n_bands, 7, rng))
    if rng.random() < 0.19 * harshness:
        is_telephone = rng.random() < 0.5
        lowest = rng.uniform(0.06, 0.14) if is_telephone else rng.uniform(-0.05, 0.1)
        highest = rng.uniform(0.67, 0.76) if is_telephone else rng.uniform(0.76, 0.95)
        decibels -= np.clip((place - highest) * rng.uniform(200, 900), 0, rng.uniform(35, 80))
        decibels -= np.clip((lowest - place) * rng.uniform(150, 350), 0, 40)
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


def _levelled(power: Floats) -> Floats:
    """With a mean total power of 1 in a frame."""
    levelled: Floats = power / power.sum(axis=1).mean()
    return levelled


def _echo(response: Floats, filterbank: Floats) -> Floats:
    """A room's power in each band at each later frame, as a share of the direct sound's."""
    power = band_power(np.pad(response, (HOP // 2, 0)), filterbank)
    echo: Floats = power / power[0].clip(0.1 * power.sum(axis=0))
    echo[0] = 0
    return echo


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
