"""A step of gradient descent, in PyTorch: on a CUDA GPU if there is one."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch.nn import functional

from tangora.arrays import Floats, Longs
from tangora.language.interface import nest, unnest
from tangora.language.neural.muon import Muon
from tangora.language.neural.networks import Architecture
from tangora.language.neural.operations import NORM_FLOOR, Array, Operations, Weights
from tangora.language.neural.output import score_rows
from tangora.storage import Arrays

_LARGEST_GRADIENT = 1.0
_WEIGHT_DECAY = 0.1


class TorchOperations(Operations):
    """`Operations` with derivatives, and with dropout."""

    def __init__(self, device: torch.device, dropout: float) -> None:
        self.device, self.random, self._kept = device, torch.Generator(device), 1 - dropout

    def constant(self, values: Floats | Longs) -> Array:
        return torch.tensor(values, device=self.device)

    def look_up(self, table: Array, rows: Longs) -> Array:
        return functional.embedding(self.constant(rows), table)

    def linear(self, x: Array, matrix: Array, bias: Array | None = None) -> Array:
        return functional.linear(x.contiguous(), matrix, bias)

    def tanh(self, x: Array) -> Array:
        return x.tanh()

    def sigmoid(self, x: Array) -> Array:
        return x.sigmoid()

    def relu(self, x: Array) -> Array:
        return x.relu()

    def normalise(self, x: Array) -> Array:
        return functional.rms_norm(x, x.shape[-1:], eps=NORM_FLOOR)

    def softmax(self, x: Array) -> Array:
        return x.softmax(-1)

    def log_softmax_at(self, logits: Array, columns: Longs) -> Array:
        return -functional.cross_entropy(logits.float(), self.constant(columns), reduction="none")

    def join(self, arrays: Sequence[Array], axis: int) -> Array:
        return torch.cat(list(arrays), axis)

    def split(self, x: Array, sizes: Sequence[int], axis: int) -> Sequence[Array]:
        return list(torch.split(x, list(sizes), axis))

    def dropout(self, x: Array) -> Array:
        """A lane loses the same units at every step (Gal and Ghahramani, 2016)."""
        draws = torch.rand(len(x), 1, x.shape[2], generator=self.random, device=self.device)
        return x * ((draws < self._kept) / self._kept).to(x.dtype)


class Descent:
    """Weights being trained, with all else that the next step depends on."""

    def __init__(
        self, network: Architecture, weights: Weights, n_lanes: int, dropout: float
    ) -> None:
        self._network, self._ops = network, TorchOperations(_best_device(), dropout)
        self._weights = {
            name: self._ops.constant(w).requires_grad_() for name, w in weights.items()
        }
        self._state = [self._ops.constant(part) for part in network.start(n_lanes)]

        # Muon learns the layers' matrices sooner than Adam, but is not meant for tables or biases.
        precision = torch.bfloat16 if _has_bfloat16(self._ops.device) else torch.float32
        adam = partial(torch.optim.AdamW, betas=(0.9, 0.99), fused=True)
        self._optimisers = {
            name: Muon(weight, _WEIGHT_DECAY, precision)
            if weight.ndim == 2 and name in network.shapes()
            else adam([weight], weight_decay=_WEIGHT_DECAY if weight.ndim == 2 else 0)
            for name, weight in self._weights.items()
        }

    def step(self, batch: Longs, learning_rate: float, seed: int) -> float:
        """Learn to predict each column of `batch` from those before it. Gives the mean loss."""
        ops, weights = self._ops, self._weights
        ops.random.manual_seed(seed)
        targets = batch[:, 1:].ravel()
        predicted = np.flatnonzero(targets)
        with torch.autocast(ops.device.type, torch.bfloat16, enabled=_has_bfloat16(ops.device)):
            vectors = ops.look_up(weights["vectors"], batch[:, :-1])
            summaries, state = self._network.read(ops, weights, vectors, self._state)
            summaries = ops.look_up(summaries.flatten(0, 1), predicted)
            loss = -score_rows(ops, weights, summaries, targets[predicted]).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), _LARGEST_GRADIENT)
        for optimiser in self._optimisers.values():
            optimiser.param_groups[0]["lr"] = learning_rate
            optimiser.step()
            optimiser.zero_grad()
        self._state = [part.detach().float() for part in state]
        return float(loss.detach())

    def weights(self) -> Weights:
        return {name: _copy(weight) for name, weight in self._weights.items()}

    def pack(self) -> Arrays:
        arrays = nest("weights", self.weights())
        arrays |= nest("state", {str(n): _copy(part) for n, part in enumerate(self._state)})
        for name, weight in self._weights.items():
            moments = self._optimisers[name].state[weight]
            arrays |= nest(f"moments/{name}", {key: _copy(m) for key, m in moments.items()})
        return arrays

    def restore(self, arrays: Arrays) -> None:
        """Undo `pack`."""
        constant = self._ops.constant
        self._state = [constant(arrays[f"state/{n}"]) for n in range(len(self._state))]
        for name, weight in self._weights.items():
            weight.data = constant(arrays[f"weights/{name}"])
            moments = unnest(f"moments/{name}", arrays)
            self._optimisers[name].state[weight] = {key: constant(m) for key, m in moments.items()}


def _best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _has_bfloat16(device: torch.device) -> bool:
    """It halves the time where the hardware has it, and is very slow where it is emulated."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _copy(tensor: torch.Tensor) -> Floats:
    return np.array(tensor.numpy(force=True), np.float32)
