"""Training a speaker-independent model from recordings and their texts alone.

Gaussians find the first alignments. The network then trains in rounds, each on alignments made by
the one before; after the first it also ties the states anew, by its own idea of what sounds alike.
"""

import hashlib
import itertools
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from tangora.acoustic.graph import text_graph
from tangora.acoustic.hmm import PAUSE, PhoneHmms
from tangora.acoustic.trellis import viterbi
from tangora.arrays import Floats
from tangora.errors import AlignmentError, TangoraError
from tangora.frontend.adaptation import Adaptation
from tangora.frontend.network import Network, NetworkShape, Weights
from tangora.model import AcousticModel
from tangora.progress import Progress, silent
from tangora.storage import Arrays, load_arrays, save_arrays
from tangora.training.codebooks import principal_axes, quantized_model, sample_vectors
from tangora.training.corpus import Labels, Utterance, speaker_means, with_durations
from tangora.training.descent import Schedule, descend
from tangora.training.examples import Examples
from tangora.training.gaussians import Moments, cepstra, fit_gaussians, flat_start
from tangora.training.objective import TrainingObjective
from tangora.training.optimiser import Optimiser
from tangora.training.retiming import Variety
from tangora.training.tying import grow_trees

_log = logging.getLogger(__name__)

_KIND, _VERSION = "training checkpoint", 1
_STEPS_BETWEEN_CHECKPOINTS = 200
_MONOPHONE_PASSES = 10
_MONOPHONE_FRAMES = 500_000
_LEAST_FRAMES_A_STATE = 300
_COUNTED_EXAMPLES = 3000
_FRAME_WEIGHT = 0.12
_CHUNK = 16  # one utterance is too little work to send to a cluster
# Silence is so common that its likelihood barely beats any other state's, even in a pause. Without
# a bonus, the edges of words swallow more of each pause with every alignment.
_PAUSE_BONUS = 2.5


@dataclass(frozen=True)
class StarterRecipe:
    """`rounds` holds the number of steps between one alignment and the next."""

    rounds: tuple[int, ...] = (700, 2300, 11_000)
    n_states: int = 1024
    shape: NetworkShape = field(default_factory=NetworkShape)
    seed: int = 0

    def lasting(self, n_steps: int) -> "StarterRecipe":
        """The same recipe with each round made longer or shorter in proportion."""
        rounds = (max(1, steps * n_steps // sum(self.rounds)) for steps in self.rounds)
        return replace(self, rounds=tuple(rounds))

    @property
    def schedule(self) -> Schedule:
        return Schedule(
            n_steps=sum(self.rounds),
            n_shards=4,
            rate=4e-3,
            decay=0.08,
            n_warm_up=50,
            cooling_share=0.55,
            seed=self.seed,
        )


@dataclass
class _State:
    """All that training needs in order to go on."""

    step: int
    weights: Weights
    optimiser: Optimiser
    hmms: PhoneHmms
    labels: list[Labels]


@dataclass(frozen=True)
class _Encoder:
    """An utterance's vectors. It is sent to workers, so it holds nothing else of the corpus."""

    means: dict[str, Floats]
    encode: Callable[[Floats], Floats]

    def __call__(self, utterance: Utterance) -> Floats:
        return self.encode(Adaptation(self.means[utterance.speaker]).push(utterance.power))


def _count(encoder: _Encoder, utterance: Utterance, labels: Labels) -> Moments:
    return Moments.of(encoder(utterance), labels.contexts)


def _align(
    encoder: _Encoder, score: Callable[[Floats], Floats], hmms: PhoneHmms, utterance: Utterance
) -> Labels:
    scores = score(encoder(utterance))
    try:
        return Labels.of(viterbi(text_graph(utterance.text, hmms), [scores]))
    except AlignmentError:
        return Labels.unknown(len(scores))


def _state_scores(weights: Floats, bias: Floats, vectors: Floats) -> Floats:
    return vectors @ weights + bias


def _share_aligned(labels: Sequence[Labels]) -> float:
    return float(np.concatenate([each.contexts >= 0 for each in labels]).mean())


class StarterTraining:
    """Trains from `checkpoint` if it exists, and keeps that file up to date.

    `executor` aligns and counts each utterance. The network's steps run here, on `jobs` threads.
    """

    def __init__(
        self,
        utterances: Sequence[Utterance],
        filterbank: Floats,
        recipe: StarterRecipe,
        checkpoint: Path,
        executor: Executor,
        *,
        jobs: int | None = None,
        progress: Progress = silent,
    ) -> None:
        self._utterances, self._filterbank, self._recipe = utterances, filterbank, recipe
        self._checkpoint, self._jobs, self._progress = checkpoint, jobs, progress
        self._executor, self._means = executor, speaker_means(utterances)
        self._lengths = [len(utterance.power) for utterance in utterances]
        texts = [utterance.text for utterance in utterances]
        identity = (self._lengths, texts, recipe.rounds, recipe.n_states, recipe.shape, recipe.seed)
        self._fingerprint = hashlib.sha256(repr(identity).encode()).hexdigest()

    def run(self) -> AcousticModel:
        state = self._load() if self._checkpoint.exists() else self._bootstrap()
        ends = list(itertools.accumulate(self._recipe.rounds))
        for end in ends[:-1]:
            if state.step < end:
                self._train(state, end, self._examples(state))
                self._realign(state, retie=end == ends[0])
                self._save(state)
        examples = self._examples(state)
        self._train(state, ends[-1], examples, _FRAME_WEIGHT)
        self._save(state)
        mean = np.mean(list(self._means.values()), axis=0)
        return quantized_model(state.weights, state.hmms, self._filterbank, mean, examples)

    def _bootstrap(self) -> _State:
        stride = 1 + sum(self._lengths) // _MONOPHONE_FRAMES
        some = self._utterances[::stride]
        hmms, labels = PhoneHmms.monophones(), [flat_start(utterance) for utterance in some]
        for number in range(1, _MONOPHONE_PASSES + 1):
            score = fit_gaussians(self._moments(some, labels, cepstra), hmms)
            some = some if number < _MONOPHONE_PASSES else self._utterances
            labels = self._align_by_gaussians(some, hmms, score)
        moments = self._moments(some, labels, cepstra)
        hmms = grow_trees(moments, self._recipe.n_states, _LEAST_FRAMES_A_STATE)
        labels = self._align_by_gaussians(some, hmms, fit_gaussians(moments, hmms))
        shape, rng = self._recipe.shape, np.random.default_rng(self._recipe.seed)
        weights = Network.random(shape, rng).weights
        weights["states"] = rng.normal(0, 0.03, (shape.n_outputs, hmms.n_states)).astype(np.float32)
        weights["states.bias"] = np.zeros(hmms.n_states, np.float32)
        state = _State(0, weights, Optimiser(), with_durations(hmms, labels), labels)
        self._save(state)
        return state

    def _align_by_gaussians(
        self, utterances: Sequence[Utterance], hmms: PhoneHmms, score: Callable[[Floats], Floats]
    ) -> list[Labels]:
        labels = self._align(utterances, hmms, cepstra, score)
        if not _share_aligned(labels):
            raise TangoraError("no recording could be aligned with its text")
        return labels

    def _examples(self, state: _State) -> Examples:
        return Examples(self._utterances, state.labels, self._filterbank, Variety())

    def _train(
        self, state: _State, end: int, examples: Examples, frame_weight: float | None = None
    ) -> None:
        steps = range(state.step, end)
        descent = descend(
            state.weights,
            state.optimiser,
            examples,
            state.hmms,
            TrainingObjective.of(
                state.hmms,
                state.hmms.states(examples.some_contexts(_COUNTED_EXAMPLES)),
                frame_weight,
            ),
            self._recipe.schedule,
            steps,
            jobs=self._jobs,
        )
        losses = []
        for loss in self._progress(descent, "Training", len(steps)):
            state.step += 1
            losses.append(loss)
            if state.step % _STEPS_BETWEEN_CHECKPOINTS == 0 and state.step < end:
                _log.info("step %d: loss %.3f", state.step, np.mean(losses))
                losses.clear()
                self._save(state)

    def _realign(self, state: _State, *, retie: bool) -> None:
        weights, network = state.weights, Network(state.weights)
        bias = weights["states.bias"].copy()
        bias[PAUSE] += _PAUSE_BONUS
        layer = partial(_state_scores, weights["states"], bias)
        labels = self._align(self._utterances, state.hmms, network, layer)
        # After a very short round, the network may align far less than its teacher did.
        if _share_aligned(labels) > _share_aligned(state.labels) / 2:
            state.labels = labels
        if retie:
            axes = principal_axes(sample_vectors(weights, self._examples(state)), weights["states"])
            moments = self._moments(self._utterances, state.labels, lambda x: network(x) @ axes)
            hmms = grow_trees(moments, self._recipe.n_states, _LEAST_FRAMES_A_STATE)
            # A new state starts as the old state of its commonest context.
            by_count = moments.contexts[np.argsort(moments.rows[:, 0])]
            parents = np.zeros(hmms.n_states, np.int64)
            parents[hmms.states(by_count)] = state.hmms.states(by_count)
            for arrays in weights, state.optimiser.memory:
                arrays |= {
                    name: a[..., parents].copy() for name, a in arrays.items() if "states" in name
                }
            state.hmms = hmms
        state.hmms = with_durations(state.hmms, state.labels)

    def _moments(
        self,
        utterances: Sequence[Utterance],
        labels: Sequence[Labels],
        encode: Callable[[Floats], Floats],
    ) -> Moments:
        count = partial(_count, _Encoder(self._means, encode))
        return Moments.total(self._executor.map(count, utterances, labels, chunksize=_CHUNK))

    def _align(
        self,
        utterances: Sequence[Utterance],
        hmms: PhoneHmms,
        encode: Callable[[Floats], Floats],
        score: Callable[[Floats], Floats],
    ) -> list[Labels]:
        align = partial(_align, _Encoder(self._means, encode), score, hmms)
        aligned = self._executor.map(align, utterances, chunksize=_CHUNK)
        labels = list(self._progress(aligned, "Aligning", len(utterances)))
        _log.info("aligned %.1f%% of the frames", 100 * _share_aligned(labels))
        return labels

    def _save(self, state: _State) -> None:
        arrays: Arrays = {
            "tying": state.hmms.tying,
            "stay_probs": state.hmms.stay_probs,
            "contexts": np.concatenate([each.contexts for each in state.labels]),
            "word_starts": np.concatenate([each.word_starts for each in state.labels]),
            **state.weights,
            **state.optimiser.memory,
        }
        save_arrays(
            self._checkpoint,
            _KIND,
            _VERSION,
            arrays,
            step=state.step,
            fingerprint=self._fingerprint,
            weights=list(state.weights),
        )

    def _load(self) -> _State:
        arrays, settings = load_arrays(self._checkpoint, _KIND, _VERSION)
        if settings["fingerprint"] != self._fingerprint:
            raise TangoraError(f"{self._checkpoint}: made from another corpus or recipe")
        cuts = np.cumsum(self._lengths)[:-1]
        columns = (np.split(arrays.pop(name), cuts) for name in ("contexts", "word_starts"))
        labels = list(map(Labels, *columns))
        hmms = PhoneHmms(arrays.pop("tying"), arrays.pop("stay_probs"))
        weights = {name: arrays.pop(name) for name in settings["weights"]}
        return _State(settings["step"], weights, Optimiser(arrays), hmms, labels)
