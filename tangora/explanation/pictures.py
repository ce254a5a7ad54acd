"""The pictures of the page, as images and as coordinates."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import librosa
import numpy as np
from PIL import Image

from tangora.acoustic.hmm import CONTEXT_SHAPE, STATES_PER_PHONE
from tangora.arrays import Floats, Symbols
from tangora.audio.reading import SAMPLE_RATE
from tangora.explanation.account import WordAccount
from tangora.frontend.spectrum import HOP

_N_BANDS = 64
_RANGE_DECIBELS = 60
_N_GREYS = 16  # more would only swell the page
_PREEMPHASIS = 0.9
_FFT_SIZE = 512
# Symbols have no order, so neighbours get colours that are far apart.
_SYMBOL_COLOURS = np.random.default_rng(0).integers(110, 240, (256, 3)).astype(np.uint8)


class FrameRun(NamedTuple):
    """Frames that have something in common."""

    start: int
    length: int
    label: str
    level: float = 0  # from 0 at a word's first state to 1 at its last


@dataclass(frozen=True)
class WordPicture:
    spectrogram: str
    symbol_colours: str
    symbols: list[int]  # of the first codebook
    states: list[FrameRun]
    phones: list[FrameRun]


def spectrogram(samples: Floats) -> Symbols:
    """Greys of shape (bands, frames), with the high bands on top and the loud sounds dark."""
    # librosa centres frame t on sample t * HOP, and the recognizer on half a hop later.
    padded = np.pad(samples[HOP // 2 :], (0, _FFT_SIZE))
    power = librosa.feature.melspectrogram(
        y=librosa.effects.preemphasis(padded, coef=_PREEMPHASIS),
        sr=SAMPLE_RATE,
        n_fft=_FFT_SIZE,
        win_length=400,
        hop_length=HOP,
        n_mels=_N_BANDS,
    )[::-1, : len(samples) // HOP]
    loudest = max(power.max(initial=0), 1e-4)
    below = -librosa.power_to_db(power, ref=loudest, top_db=None) / _RANGE_DECIBELS
    levels = np.rint(below.clip(0, 1) * (_N_GREYS - 1))
    greys: Symbols = (levels * (255 // (_N_GREYS - 1))).astype(np.uint8)
    return greys


def data_url(pixels: Symbols) -> str:
    """A PNG image of shape (rows, columns), or (rows, columns, 3)."""
    file = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(pixels)).save(file, "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def word_picture(
    account: WordAccount, greys: Symbols, symbols: Symbols, phone_set: Sequence[str]
) -> WordPicture:
    path = account.path
    frames = slice(account.first_frame, account.first_frame + len(path.nodes))
    # A pause has several nodes, which are drawn as one.
    nodes = np.where(path.words < 0, -1, path.nodes)
    steps = _runs(nodes.tolist())
    states = [
        FrameRun(start, length, str(account.states[start]), number / max(len(steps) - 1, 1))
        for number, (start, length) in enumerate(steps)
    ]
    names = np.array(phone_set)[np.unravel_index(path.contexts, CONTEXT_SHAPE)[1]]
    phones = [
        FrameRun(start, length, names[start])
        for start, length in _runs((path.contexts // STATES_PER_PHONE).tolist())
        if path.words[start] >= 0
    ]
    colours = data_url(_SYMBOL_COLOURS[symbols[frames].T])
    first_codebook = symbols[frames, 0].tolist()
    return WordPicture(data_url(greys[:, frames]), colours, first_codebook, states, phones)


def _runs(values: list[int]) -> list[tuple[int, int]]:
    """The start and the length of each."""
    lengths = [len(list(run)) for _, run in groupby(values)]
    return list(zip(np.cumsum([0, *lengths]).tolist(), lengths, strict=False))
