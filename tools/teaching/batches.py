"""Scenes as the head and the starter each hear them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tangora.acoustic.hmm import PAUSE
from tangora.arrays import Floats, Ints, Longs
from tangora.frontend.adaptation import DECIBEL, Adaptation, speech_mean
from tangora.model import AcousticModel
from tangora.training.scenes import Scenes
from tangora.whisper.inputs import N_BANDS, level_of, window_of

_WINDOW_FRAMES = (150, 300, 600, 600, 600, 1200, 1200, 1200)
_LEAD_FRAMES = 200  # heard before the window, so that levels have settled
_WIDEST_MASK = 7  # of the starter's bands


class Batch(NamedTuple):
    features: Floats  # the starter's
    windows: Floats  # Whisper's, with its positions and their weights
    positions: Longs
    log_weights: Floats
    states: Ints


@dataclass(frozen=True)
class Batches:
    """A batch depends on its step alone. `filterbank` has Whisper's bands, then the starter's."""

    scenes: Scenes
    seed_model: AcousticModel
    filterbank: Floats
    n_frames: int

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng(step)
        length = _WINDOW_FRAMES[step % len(_WINDOW_FRAMES)]
        features, windows, contexts = [], [], []
        for _ in range(self.n_frames // length):
            lead = _LEAD_FRAMES * (rng.random() < 0.8)
            power, labels = self.scenes.draw(lead + length, self.filterbank, rng, turn=lead)
            mel, bands = power[:, :N_BANDS], np.ascontiguousarray(power[:, N_BANDS:])
            voice_level = level_of(mel[:lead][labels[:lead] != PAUSE])
            windows.append(window_of(mel[lead:], voice_level))
            features.append(self._adapted(bands, rng)[lead:])
            contexts.append(labels[lead:])
        return Batch(
            np.stack(features),
            np.stack([window.features for window in windows]),
            windows[0].positions,
            windows[0].log_weights,
            self.seed_model.hmms.states(np.stack(contexts)),
        )

    def _adapted(self, power: Floats, rng: np.random.Generator) -> Floats:
        """Adaptation starts anywhere from a stranger's mean to this scene's own."""
        own, usual = speech_mean(power), self.seed_model.labeler.mean
        familiarity = min(1.0, rng.uniform(0, 1.3))
        mean = familiarity * own + (1 - familiarity) * (usual - usual.mean() + own.mean())
        surprise = rng.normal(0, 18 if rng.random() < 0.15 else 3) * DECIBEL
        features = Adaptation(mean + surprise).push(power)
        lowest = rng.integers(power.shape[1])
        features[:, lowest : lowest + max(0, int(rng.integers(-5, _WIDEST_MASK + 1)))] = 0
        return features
