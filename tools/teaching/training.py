"""One run that trains the head, and goes on training the seed model with the head for a teacher.

The seed model aligns the speech. The head learns those labels frame by frame, aligns the speech
again, and then both learn by maximum mutual information.
"""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tangora.acoustic.hmm import PAUSE
from tangora.arrays import Floats
from tangora.frontend.network import Network, NetworkShape, Weights
from tangora.model import AcousticModel
from tangora.training.corpus import Labels
from tangora.training.descent import Schedule
from tangora.training.objective import Objective
from tangora.training.optimiser import INNER_MATRICES
from tangora.training.retiming import Variety
from tangora.training.scenes import Places, Scenes
from tangora.whisper import inputs
from tools.teaching.batches import Batch, Batches
from tools.teaching.corpus import Corpus
from tools.teaching.networks import Tensors, encoded, let_in, vectors_of
from tools.teaching.sequences import MutualInformation

_log = logging.getLogger(__name__)

_HEAD = NetworkShape(n_bands=192, width=288, hidden=640, n_blocks=6)
_VARIETY = Variety(stretch=(0.82, 1.35), spaced_share=0.2, recombining=0.12)
_FIRST_ROUND = 0.12  # of the steps
_FRAME_WEIGHT, _TEACHER_SHARE, _DROPOUT = 0.15, 0.6, 0.1
_PAUSE_BONUS = 2.0  # or the edges of words swallow more of each pause with every alignment
_WINDOW, _CONTEXT = 1200, 120  # frames, when aligning
_STEPS_BETWEEN_CHECKPOINTS = 500


@dataclass(frozen=True)
class Lesson:
    """How long and how wide a run is."""

    n_steps: int
    batch_frames: int = 36_000

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.n_steps, 1, 3e-3, 0.06, n_warm_up=100, cooling_share=0.7)


class Teaching:
    """Trains from `checkpoint` if it exists. The corpus's bands are Whisper's, then the seed's."""

    def __init__(
        self,
        corpus: Corpus,
        filterbank: Floats,
        places: Places,
        seed: AcousticModel,
        whisper: Tensors,
        lesson: Lesson,
        checkpoint: Path,
    ) -> None:
        self._corpus, self._filterbank, self._places = corpus, filterbank, places
        self._seed, self._lesson, self._checkpoint = seed, lesson, checkpoint
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._whisper = {name: each.to(self._device) for name, each in whisper.items()}
        assert isinstance(seed.labeler.encoder, Network)
        self._head, self._pupil = (
            {k: torch.tensor(v, device=self._device, requires_grad=True) for k, v in each.items()}
            for each in (_random_head(seed.hmms.n_states), seed.labeler.encoder.weights)
        )
        named = [*self._head.items(), *self._pupil.items()]
        inner = [each for name, each in named if name.endswith(INNER_MATRICES)]
        outer = [each for name, each in named if not name.endswith(INNER_MATRICES)]
        decay = lesson.schedule.decay
        self._optimisers = (
            torch.optim.Muon(inner, weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(outer, betas=(0.9, 0.99), weight_decay=decay, fused=True),
        )
        self._step, self.labels = self._resume() if checkpoint.exists() else self._begin()

    def run(self) -> Iterator[tuple[Weights, Floats]]:
        """The head's weights and a sample of its vectors, and then the pupil's."""
        first_round = round(_FIRST_ROUND * self._lesson.n_steps)
        if self._step < first_round:
            self._train(self._batches(), first_round, by_sequence=False)
            self.labels = self._realigned()
            self._save()
        batches = self._batches()
        self._train(batches, self._lesson.n_steps, by_sequence=True)
        self._save()
        with torch.no_grad():
            samples = [self._vectors(self._on_device(batches[step])) for step in range(2, 6)]
        for weights, parts in zip(
            (self._head, self._pupil), zip(*samples, strict=True), strict=True
        ):
            arrays = {name: each.detach().cpu().numpy() for name, each in weights.items()}
            yield arrays, torch.cat(parts)[::4].cpu().numpy()

    def _batches(self) -> Batches:
        corpus = self._corpus
        scenes = Scenes(corpus.utterances, corpus.sounds, self.labels, _VARIETY, self._places)
        return Batches(scenes, self._seed, self._filterbank, self._lesson.batch_frames)

    def _train(self, batches: Batches, end: int, *, by_sequence: bool) -> None:
        batches[0]  # compiles the kernels before the workers fork
        counted = [each.states.reshape(-1, 150) for each in _loaded(batches, range(48))]
        objective = Objective.of(self._seed.hmms, torch.cat(counted).numpy(), _FRAME_WEIGHT)
        assert objective.competitors
        log_prior = torch.tensor(objective.log_prior, device=self._device)
        sequences = MutualInformation(objective.competitors, self._device) if by_sequence else None
        losses = []
        for batch in _loaded(batches, range(self._step, end)):
            losses.append(self._learn(self._on_device(batch), log_prior, sequences))
            self._step += 1
            if self._step % 100 == 0:
                _log.info("step %d: %s", self._step, torch.stack(losses).mean(0).cpu().numpy())
                losses.clear()
            if self._step % _STEPS_BETWEEN_CHECKPOINTS == 0 and self._step < end:
                self._save()

    def _learn(self, batch: Any, log_prior: Tensor, sequences: MutualInformation | None) -> Tensor:
        """Take a step, and return the head's and the pupil's cross-entropy."""
        states, vectors = batch.states.flatten().long(), self._vectors(batch, _DROPOUT)
        scores = [
            torch.addmm(weights["states.bias"], own, weights["states"])
            for weights, own in zip((self._head, self._pupil), vectors, strict=True)
        ]
        head, pupil = ((each + log_prior).log_softmax(1) for each in scores)
        entropies = torch.stack(
            [functional.nll_loss(p, states, ignore_index=-1) for p in (head, pupil)]
        )
        loss = entropies.sum()
        if sequences:
            taught = -(head.detach().exp() * pupil).sum(1).mean()
            loss = _FRAME_WEIGHT * (loss + _TEACHER_SHARE * (2 * taught - entropies[1]))
            loss = loss + sum(sequences(each, states) for each in scores)
        loss.backward()
        for weights in self._head, self._pupil:
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = self._lesson.schedule.rate_at(self._step)
            optimiser.step()
            optimiser.zero_grad()
        return entropies.detach()

    def _vectors(self, batch: Any, dropout: float = 0.0) -> tuple[Tensor, Tensor]:
        """The head's and the pupil's, of shape (frames, outputs)."""
        with torch.autocast(self._device, torch.bfloat16):
            pupil = vectors_of(self._pupil, batch.features)
        head = self._heard(batch[1:4], batch.features.shape[1], dropout)
        return head.flatten(0, 1), pupil.flatten(0, 1).float()

    def _heard(self, window: tuple[Tensor, ...], n_frames: int, dropout: float = 0.0) -> Tensor:
        features, positions, log_weights = window
        kind = next(iter(self._whisper.values())).dtype
        with torch.no_grad():
            taps = encoded(self._whisper, features.to(kind), positions, log_weights.to(kind))
            taps = functional.dropout(taps[:, : n_frames // inputs.FRAMES_PER_STEP], dropout)
        with torch.autocast(self._device, torch.bfloat16):
            frames = let_in(self._head, taps, features[:, :n_frames])
            return vectors_of(self._head, frames, dropout).float()

    def _on_device(self, batch: Any) -> Batch:
        return Batch(*(torch.as_tensor(each).to(self._device, non_blocking=True) for each in batch))

    @torch.no_grad()
    def _realigned(self) -> list[Labels]:
        """The head hears the whole corpus as one recording, in windows that overlap."""
        spectra = [each.power[:, : inputs.N_BANDS] for each in self._corpus.utterances]
        power = np.concatenate(
            [each / np.float32(inputs.level_of(each) + 1e-12) for each in spectra]
        )
        starts = range(0, len(power), _WINDOW - 2 * _CONTEXT)
        power, parts = np.pad(power, ((_CONTEXT, _WINDOW), (0, 0))), []
        for first in range(0, len(starts), 64):
            windows = [inputs.window_of(power[s : s + _WINDOW]) for s in starts[first : first + 64]]
            arrays = np.stack([each.features for each in windows]), *windows[0][1:]
            heard = self._heard(
                tuple(torch.tensor(a, device=self._device) for a in arrays), _WINDOW
            )
            parts.append(heard[:, _CONTEXT:-_CONTEXT].flatten(0, 1).cpu().numpy())
        vectors = np.split(np.concatenate(parts), np.cumsum([len(each) for each in spectra]))
        states, bias = (self._head[name].cpu().numpy().copy() for name in ("states", "states.bias"))
        bias[PAUSE] += _PAUSE_BONUS
        return self._corpus.aligned(self._seed.hmms, lambda n: vectors[n] @ states + bias)

    def _begin(self) -> tuple[int, list[Labels]]:
        def scores(index: int) -> Floats:
            power = self._corpus.utterances[index].power[:, inputs.N_BANDS :]
            found = self._seed.tables.score(self._seed.labeler(np.ascontiguousarray(power)))
            found[:, PAUSE] += _PAUSE_BONUS
            return found

        return 0, self._corpus.aligned(self._seed.hmms, scores)

    def _save(self) -> None:
        state = {
            "step": self._step,
            "weights": (self._head, self._pupil),
            "optimisers": [optimiser.state_dict() for optimiser in self._optimisers],
            "labels": [
                torch.tensor(np.concatenate([getattr(each, name) for each in self.labels]))
                for name in ("contexts", "word_starts")
            ],
        }
        torch.save(state, draft := self._checkpoint.with_suffix(".partial"))
        draft.replace(self._checkpoint)

    def _resume(self) -> tuple[int, list[Labels]]:
        state = torch.load(self._checkpoint, "cpu")
        for weights, saved in zip((self._head, self._pupil), state["weights"], strict=True):
            for name, each in weights.items():
                each.data.copy_(saved[name])
        for optimiser, saved in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        cuts = np.cumsum([len(each.power) for each in self._corpus.utterances])[:-1]
        return state["step"], list(
            map(Labels, *(np.split(c.numpy(), cuts) for c in state["labels"]))
        )


def _loaded(batches: Any, steps: range) -> Any:
    n_workers = max((os.cpu_count() or 1) - 1, 1)
    return torch.utils.data.DataLoader(
        batches, None, sampler=steps, num_workers=n_workers, pin_memory=torch.cuda.is_available()
    )


def _random_head(n_states: int) -> Weights:
    rng = np.random.default_rng(0)
    n_taps = len(inputs.TAPPED_LAYERS) * inputs.WIDTH
    sizes = {
        "inlet.layers": ((n_taps, _HEAD.n_bands), n_taps**-0.5),
        "inlet.bands": ((inputs.N_BANDS, _HEAD.n_bands), 0.1),
        "states": ((_HEAD.n_outputs, n_states), 0.03),
        "states.bias": ((n_states,), 0.0),
    }
    others = {k: rng.normal(0, sd, shape).astype(np.float32) for k, (shape, sd) in sizes.items()}
    return Network.random(_HEAD, rng).weights | others
