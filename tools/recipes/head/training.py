"""Training the head on the stock: frame by frame at first, then by maximum mutual information."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from tangora.arrays import Floats
from tangora.frontend.network import Network, NetworkShape, Weights
from tangora.model import starter_model
from tangora.training.descent import Schedule
from tangora.training.objective import TrainingObjective
from tangora.whisper import inputs
from tools.recipes.checkpoints import Checkpointed
from tools.recipes.head.networks import let_in, vectors_of
from tools.recipes.head.stock import TAP_SCALE

_SHAPE = NetworkShape(n_bands=160, width=256, hidden=512, n_blocks=4)
_SHARE_BY_FRAMES, _FRAME_WEIGHT = 0.4, 0.15
_BATCHES_TO_SAMPLE = 40
_HAS_16_BITS = torch.backends.cpu.get_cpu_capability() == "AVX512"


class HeadTraining:
    """Goes on from `checkpoint` if it exists, and keeps that file up to date."""

    def __init__(self, stock: Sequence[Path], n_steps: int, checkpoint: Path) -> None:
        self._stock = stock
        self._run = Checkpointed(checkpoint, "head checkpoint", _first_weights())
        self._schedule = Schedule(n_steps, 3, 3e-3, 0.06, n_warm_up=30, cooling_share=0.7)
        self._arrays = self._run.weights
        # These share their memory with the arrays, which the package's optimiser changes.
        self._weights = {k: torch.from_numpy(v).requires_grad_() for k, v in self._arrays.items()}

    def run(self) -> tuple[Weights, Floats]:
        """The weights, and a sample of the vectors that they give."""
        schedule, hmms, rng = self._schedule, starter_model().hmms, np.random.default_rng(0)
        n_passes = 1 + schedule.n_steps * schedule.n_shards // len(self._stock)
        order = np.concatenate([rng.permutation(len(self._stock)) for _ in range(n_passes)])
        counted = [np.load(path)["states"].reshape(-1, 150) for path in self._stock[::3]]
        states = np.concatenate(counted).astype(np.int32)
        by_frames, by_strings = (
            TrainingObjective.of(hmms, states, w) for w in (None, _FRAME_WEIGHT)
        )
        for step in range(self._run.step, schedule.n_steps):
            objective = by_frames if step < _SHARE_BY_FRAMES * schedule.n_steps else by_strings
            shards = order[step * schedule.n_shards :][: schedule.n_shards]
            losses = [self._add_gradients(self._stock[number], objective) for number in shards]
            self._update(step)
            self._run.count_step(float(np.mean(losses)))
        with torch.no_grad():
            sample = [self._vectors(self._stock[n])[::5] for n in order[:_BATCHES_TO_SAMPLE]]
        return self._arrays, torch.cat(sample).numpy()

    def _update(self, step: int) -> None:
        for name, array in self._arrays.items():
            gradient, self._weights[name].grad = self._weights[name].grad, None
            direction = self._run.optimiser.direction(name, np.asarray(gradient), step)
            array -= self._schedule.rate_at(step) * (direction + self._schedule.decay * array)

    def _add_gradients(self, batch: Path, objective: TrainingObjective) -> float:
        """The objective is the package's own, so PyTorch takes over from its gradient."""
        scores, bias = self._vectors(batch) @ self._weights["states"], self._weights["states.bias"]
        gradient, states = scores.detach().numpy().copy(), np.load(batch)["states"].astype(np.int32)
        loss = objective(gradient, bias.detach().numpy(), states)
        gradients = [torch.from_numpy(each) for each in (gradient, gradient.sum(axis=0))]
        torch.autograd.backward([scores, bias], gradients)
        return loss

    def _vectors(self, batch: Path) -> Tensor:
        arrays = np.load(batch)
        taps, bands = (torch.from_numpy(arrays[name]).float() for name in ("taps", "bands"))
        with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_16_BITS):
            features = let_in(self._weights, taps / TAP_SCALE, bands)
            return vectors_of(self._weights, features).float().flatten(0, 1)


def _first_weights() -> Weights:
    rng, n_states = np.random.default_rng(0), starter_model().hmms.n_states
    n_taps = len(inputs.TAPPED_LAYERS) * inputs.WIDTH
    weights = Network.random(_SHAPE, rng).weights | {
        "from_layers": rng.normal(0, n_taps**-0.5, (n_taps, _SHAPE.n_bands)),
        "from_bands": rng.normal(0, 0.1, (inputs.N_BANDS, _SHAPE.n_bands)),
        "states": rng.normal(0, 0.03, (_SHAPE.n_outputs, n_states)),
        "states.bias": np.zeros(n_states),
    }
    return {name: array.astype(np.float32) for name, array in weights.items()}
