"""Seeded changes to a recording: other levels, microphones, rooms, noises and pauses.

They work on samples, and share no code with the imitations that the network is trained on. The
room and the noises are synthetic; the other talkers are the `strangers`, whom nothing trained on.
"""

import io
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import librosa
import numpy as np
import scipy.signal
import soundfile
import soxr

from corpora.common_voice import strangers
from tangora.arrays import Doubles, Floats
from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.audio.recordings import Recording
from tangora.textfiles import read_text

_N_TALKERS, _LEAST_CLIPS = 8, 3


@dataclass(frozen=True)
class Scene:
    """A recording, the first and last sample of each of its words, and the data folder."""

    samples: Floats
    words: list[tuple[int, int]]
    data: Path
    rng: np.random.Generator

    @classmethod
    def of(cls, samples: Floats, recording: Recording, data: Path) -> "Scene":
        rows = map(str.split, read_text(recording.path.with_suffix(".times")).splitlines())
        words = [(_n_samples(float(start)), _n_samples(float(end))) for start, end, _ in rows]
        return cls(samples, words, data, np.random.default_rng(int(recording.name)))

    @property
    def speech(self) -> Floats:
        return np.concatenate([self.samples[start:end] for start, end in self.words])

    @property
    def pauses(self) -> list[tuple[int, int]]:
        return [(end, start) for (_, end), (start, _) in itertools.pairwise(self.words)]

    def noise(self, low: float, high: float, order: int = 2) -> Doubles:
        """As long as the recording, and of unit power."""
        noise = _band(self.rng.standard_normal(len(self.samples)), low, high, order)
        noise /= noise.std()
        return noise

    def with_noise(self, noise: Doubles, decibels: float = -15) -> Doubles:
        """The noise is set against the words, pauses not counted."""
        gain = 10 ** (decibels / 20)
        mixed: Doubles = self.samples + noise * (gain * self.speech.std() / noise.std())
        return mixed


def quiet(scene: Scene) -> Floats:
    return scene.samples * np.float32(10 ** (-30 / 20))


def clipped(scene: Scene) -> Floats:
    """One in fifty of the words' samples is clipped."""
    limit = float(np.percentile(np.abs(scene.speech), 98))
    return scene.samples.clip(-limit, limit)


def microphone(scene: Scene) -> Doubles:
    """200 to 6,000 Hz, with the top 14 dB above the bottom."""
    return _band(scipy.signal.lfilter([1, -0.7], [1], scene.samples), 200, 6000, 2)


def room(scene: Scene) -> Doubles:
    """An echo that falls 60 dB in 0.3 s, with half the energy of the direct sound."""
    times = np.arange(_n_samples(0.3)) / SAMPLE_RATE
    response = scene.rng.standard_normal(len(times)) * 1e-3 ** (times / 0.3) * (times > 0.004)
    response *= 0.5**0.5 / np.linalg.norm(response)
    response[0] = 1
    heard: Doubles = scipy.signal.fftconvolve(scene.samples, response)[: len(scene.samples)]
    return heard


def fan(scene: Scene) -> Doubles:
    """A steady rush, and the hum of the blades."""
    phases = 2 * np.pi * np.arange(len(scene.samples)) / SAMPLE_RATE * scene.rng.uniform(90, 130)
    hum = sum(np.sin(harmonic * phases) / harmonic for harmonic in range(1, 6))
    return scene.with_noise(scene.noise(80, 1200, 1) + 0.4 * hum)


def street(scene: Scene) -> Doubles:
    """A rumble, and the hiss of a car that passes every four seconds or so."""
    times = np.arange(len(scene.samples)) / SAMPLE_RATE
    traffic = np.zeros(len(times))
    for passing in scene.rng.uniform(0, times[-1], int(times[-1] / 4) + 1):
        traffic += scene.rng.uniform(0.5, 2) / (1 + (times - passing) ** 2)
    return scene.with_noise(scene.noise(40, 400, 1) + traffic * scene.noise(300, 2500, 1))


def talkers(scene: Scene) -> Doubles:
    return scene.with_noise(np.sum([_talking(scene) for _ in range(_N_TALKERS)], axis=0))


def one_talker(scene: Scene) -> Doubles:
    """20 dB below the words, and with no echo to give them away."""
    return scene.with_noise(_talking(scene), decibels=-20)


def _talking(scene: Scene) -> Doubles:
    """One stranger's sentences without a break, as long as the recording, and of unit power."""
    voices = _voices(scene.data)
    voice = np.roll(voices[scene.rng.integers(len(voices))], scene.rng.integers(1 << 20))
    return np.resize(voice / voice.std(), len(scene.samples)).astype(np.float64)


@cache
def _voices(data: Path) -> list[Floats]:
    clips: dict[str | None, list[Floats]] = {}
    for recording in strangers(data):
        spoken, _ = librosa.effects.trim(read_samples(recording), top_db=25)
        clips.setdefault(recording.speaker, []).append(spoken)
    return [np.concatenate(own) for own in clips.values() if len(own) >= _LEAST_CLIPS]


def telephone(scene: Scene) -> Floats:
    """300 to 3,400 Hz, at 8 kHz in mu-law."""
    narrow = soxr.resample(_band(scene.samples, 300, 3400, 4), SAMPLE_RATE, 8000)
    wide: Floats = soxr.resample(_coded(narrow, 8000, "WAV", "ULAW"), 8000, SAMPLE_RATE)
    return wide


def mp3(scene: Scene) -> Floats:
    """32 kbit/s, which at 16 kHz is this level of compression."""
    options = {"bitrate_mode": "CONSTANT", "compression_level": 0.84}
    return _coded(scene.samples, SAMPLE_RATE, "MP3", "MPEG_LAYER_III", **options)


def short_pauses(scene: Scene) -> Floats:
    kept, half = np.ones(len(scene.samples), np.bool_), _n_samples(0.015)
    for start, end in scene.pauses:
        kept[start + half : end - half] = False
    return scene.samples[kept]


def fidgeting(scene: Scene) -> Doubles:
    """Half of the pauses get a breath 20 dB below the words, a click, or some keys."""
    breath, rattle = scene.noise(400, 3500), scene.noise(700, 7000, 1)
    sounds = np.zeros(len(scene.samples))
    for start, end in scene.pauses:
        kind = scene.rng.choice(["nothing", "breath", "click", "keys"], p=[0.5, 0.2, 0.15, 0.15])
        if kind == "breath":
            sounds[start:end] += 0.1 * np.hanning(end - start) ** 0.5 * breath[start:end]
        elif kind != "nothing":
            seconds, n_strokes = (0.002, 1) if kind == "click" else (0.008, (end - start) // 1500)
            for stroke in scene.rng.integers(start, end, max(n_strokes, 1)):
                fading = np.exp(-np.arange(end - stroke) / _n_samples(seconds))
                sounds[stroke:end] += scene.rng.uniform(0.5, 2) * fading * rattle[stroke:end]
    mixed: Doubles = scene.samples + scene.speech.std() * sounds
    return mixed


def careless_reading(scene: Scene) -> Floats:
    """One word in twenty is skipped, said twice, or replaced by another of the recording's."""
    pieces = np.split(scene.samples, [(start + end) // 2 for start, end in scene.pauses])
    said: list[Floats] = []
    for piece in pieces:
        slips: list[list[Floats]] = [[], [piece, piece], [pieces[scene.rng.integers(len(pieces))]]]
        said += slips[scene.rng.integers(3)] if scene.rng.random() < 0.05 else [piece]
    return np.concatenate(said)


Change = Callable[[Scene], Floats | Doubles]


def _n_samples(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def _band(samples: Floats | Doubles, low: float, high: float, order: int) -> Doubles:
    sections = scipy.signal.butter(order, (low, high), "bandpass", fs=SAMPLE_RATE, output="sos")
    filtered: Doubles = scipy.signal.sosfilt(sections, samples)
    return filtered


def _coded(samples: Floats, rate: int, format: str, subtype: str, **options: object) -> Floats:
    file = io.BytesIO()
    soundfile.write(file, samples.clip(-1, 1), rate, subtype, format=format, **options)
    file.seek(0)
    decoded: Floats = soundfile.read(file, dtype="float32")[0]
    return decoded
