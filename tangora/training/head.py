"""Enrolment for quality `best`: training the head further on one voice.

Whisper's encoder is the costly part and never changes. So it hears a fixed stock of scenes once,
and the head then trains on pieces of what it gave.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tangora.acoustic.hmm import PAUSE, PhoneHmms
from tangora.arrays import Floats, Ints
from tangora.best import HeadModel
from tangora.frontend.head import Head
from tangora.frontend.network import Network
from tangora.parallel import ordered_map
from tangora.progress import Progress, silent
from tangora.training.codebooks import quantized, sample_vectors
from tangora.training.corpus import Labels, Utterance
from tangora.training.examples import EXAMPLE_FRAMES
from tangora.training.personal import AdaptationRecipe, adapted_weights
from tangora.training.retiming import Variety
from tangora.training.scenes import Scenes
from tangora.whisper.encoder import encode

_WINDOW_FRAMES = 900
_FRAMES_FOR_ALL_STEPS = 100_000
_MOST_WINDOWS, _MOST_STEPS = 260, 160
_VARIETY = Variety(stretch=(0.8, 1.25), warp=(0.97, 1.03), harshness=0.8, recombining=0.2)


@dataclass(frozen=True)
class EncodedScenes:
    """The head's features, of shape (windows, frames, inputs), and each frame's context."""

    features: Floats
    contexts: Ints

    def batch(self, n_examples: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        windows = rng.integers(len(self.features), size=(n_examples, 1))
        starts = rng.integers(_WINDOW_FRAMES - EXAMPLE_FRAMES + 1, size=(n_examples, 1))
        frames = starts + np.arange(EXAMPLE_FRAMES)
        return self.features[windows, frames].astype(np.float32), self.contexts[windows, frames]

    def some_contexts(self, n_examples: int) -> Ints:
        return self.contexts


def adapt_head(
    shipped: HeadModel,
    hmms: PhoneHmms,
    utterances: Sequence[Utterance],
    sounds: Sequence[Floats],
    labels: Sequence[Labels],
    *,
    jobs: int | None = None,
    progress: Progress = silent,
) -> HeadModel:
    share = min(1.0, (sum(len(each.contexts) for each in labels) / _FRAMES_FOR_ALL_STEPS) ** 0.5)
    scenes = Scenes(utterances, sounds, labels, _VARIETY)
    examples = _encoded(shipped.head, scenes, round(_MOST_WINDOWS * share), jobs, progress)
    recipe = AdaptationRecipe(round(_MOST_STEPS * share), rate=1e-3 * share, decay=6.0)
    weights = adapted_weights(shipped.head.network, hmms, examples, recipe, jobs, progress)
    quantizer, tables = quantized(weights, sample_vectors(weights, examples))
    tables.bias[PAUSE] += (
        shipped.tables.bias[PAUSE] - shipped.head.network.weights["states.bias"][PAUSE]
    )
    head = replace(shipped.head, network=Network(weights), quantizer=quantizer)
    return replace(shipped, head=head, tables=tables)


def _encoded(
    head: Head, scenes: Scenes, n_windows: int, jobs: int | None, progress: Progress
) -> EncodedScenes:
    def heard(number: int) -> tuple[Floats, Ints]:
        scene = scenes.draw(_WINDOW_FRAMES, head.filterbank, np.random.default_rng(number))
        return head.features(encode(scene.power, 0.0)).astype(np.float16), scene.contexts

    windows = progress(ordered_map(heard, range(n_windows), jobs), "Encoding", n_windows)
    return EncodedScenes(*map(np.stack, zip(*windows, strict=True)))
