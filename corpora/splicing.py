"""Spliced dictation: words that were said alone, joined with pauses and faint noise."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.audio.recordings import Recording
from tangora.frontend.spectrum import HOP
from tangora.textfiles import read_text

WORD_PAUSE_SECONDS = (0.12, 0.35)
NOISE_DB = -35.0

_OPENING_SECONDS = (0.4, 0.8)
_SENTENCE_PAUSE_SECONDS = (0.7, 1.2)
_LEVEL_JITTER_DB = 3.0
_LOWEST_NOISE_HZ = 20


class RecordedWords:
    """A folder of words said alone, with a Shtooka index."""

    def __init__(self, folder: Path) -> None:
        index = read_text(folder / "index.tags.txt")
        entries = re.findall(r"\[(\w+)\.wav\][^[]*?SWAC_TEXT=(.*)", index)
        paths = {word.strip().lower(): folder / f"{name}.mp3" for name, word in entries}
        self.paths = {word: path for word, path in paths.items() if path.exists()}
        self.say: Callable[[str], Floats] = cache(self._say)

    def has(self, words: Iterable[str]) -> bool:
        return all(word in self.paths for word in words)

    def _say(self, word: str) -> Floats:
        return trim(read_samples(Recording(self.paths[word])))


class Spliced(NamedTuple):
    """`spans` has the start and the end of each word, in seconds."""

    samples: Floats
    spans: list[tuple[float, float]]


def splice(
    sentences: Sequence[Sequence[str]], say: Callable[[str], Floats], rng: np.random.Generator
) -> Spliced:
    """A pause follows each word, and a longer one each sentence. Pink noise lies under all."""

    def pause(seconds: tuple[float, float]) -> Floats:
        return np.zeros(round(rng.uniform(*seconds) * SAMPLE_RATE), np.float32)

    parts = [pause(_OPENING_SECONDS)]
    for sentence in filter(None, sentences):
        for word in sentence:
            gain = 10 ** (rng.uniform(-_LEVEL_JITTER_DB, _LEVEL_JITTER_DB) / 20)
            parts += [gain * say(word), pause(WORD_PAUSE_SECONDS)]
        parts[-1] = pause(_SENTENCE_PAUSE_SECONDS)
    ends = (np.cumsum([len(part) for part in parts]) / SAMPLE_RATE).tolist()
    speech, level = np.concatenate(parts), np.concatenate(parts[1::2]).std()
    noise = _pink_noise(len(speech), rng) * (level * 10 ** (NOISE_DB / 20))
    return Spliced(speech + noise, list(zip(ends[:-1:2], ends[1::2], strict=True)))


def trim(samples: Floats) -> Floats:
    """Cut the silence round a word, and fade its edges."""
    frames = samples[: len(samples) // HOP * HOP].reshape(-1, HOP)
    power = (frames**2).mean(axis=1)
    audible = np.flatnonzero(power > power.max() * 1e-4)
    # A sound that follows a quarter of a second of silence is a breath, not part of the word.
    sounds = np.split(audible, np.flatnonzero(np.diff(audible) > 25) + 1)
    sound = max(sounds, key=lambda indices: float(power[indices].sum()))
    word: Floats = frames[max(sound[0] - 1, 0) : sound[-1] + 2].flatten()
    fade = np.linspace(0, 1, HOP // 2, dtype=np.float32)
    word[: len(fade)] *= fade
    word[-len(fade) :] *= fade[::-1]
    return word


def _pink_noise(n_samples: int, rng: np.random.Generator) -> Floats:
    """Of unit power, which is shared equally among the octaves."""
    length = 1 << n_samples.bit_length()  # a power of two transforms quickly
    hertz = np.fft.rfftfreq(length, 1 / SAMPLE_RATE)
    slope = (hertz >= _LOWEST_NOISE_HZ) / np.sqrt(hertz.clip(_LOWEST_NOISE_HZ))
    noise = np.fft.irfft(np.fft.rfft(rng.standard_normal(length)) * slope)[:n_samples]
    scaled: Floats = (noise / noise.std()).astype(np.float32)
    return scaled
