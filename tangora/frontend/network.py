"""The learned labeler's network: features -> a short vector for each frame.

It steps every 30 ms. Each residual block filters every channel along time, then mixes the channels
with two matrices, which buys a long context for few multiplications. This forward pass serves
recognition and training alike; `training.gradients` is its derivative.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tangora.arrays import Floats
from tangora.compiled import inline_kernel, vector_kernel

Weights = dict[str, Floats]

FRAMES_PER_STEP = 3
MARGIN = 2  # frames on each side of a step that the input layer also sees
_TAPS = 5
_LOOKING_BLOCKS = 4  # these look one step ahead, the rest not at all: 160 ms with the margin


@dataclass(frozen=True)
class NetworkShape:
    """The default costs 0.38 M multiply-adds a frame."""

    n_bands: int = 40
    width: int = 192
    hidden: int = 384
    n_blocks: int = 7
    n_outputs: int = 64


@dataclass
class Tape:
    """What a forward pass leaves behind for the backward pass."""

    windows: Floats = field(init=False)
    # For each block and then the output layer: its input, that input filtered and normalised,
    # and the factor that normalised it.
    filterings: list[tuple[Floats, Floats, Floats]] = field(default_factory=list)
    activations: list[Floats] = field(default_factory=list)


@dataclass(frozen=True)
class Network:
    weights: Weights

    frames_per_step = FRAMES_PER_STEP

    @classmethod
    def random(cls, shape: NetworkShape, rng: np.random.Generator) -> "Network":
        def matrix(rows: int, columns: int, gain: float = 1.0) -> Floats:
            return rng.normal(0, gain / rows**0.5, (rows, columns)).astype(np.float32)

        n_inputs = (FRAMES_PER_STEP + 2 * MARGIN) * shape.n_bands
        n_outputs = FRAMES_PER_STEP * shape.n_outputs
        weights = {
            "input": matrix(n_inputs, shape.width),
            "input.bias": np.zeros(shape.width, np.float32),
            "output": matrix(shape.width, n_outputs),
        }
        for block in range(shape.n_blocks):
            weights[f"{block}.taps"] = matrix(_TAPS, shape.width)
            weights[f"{block}.expand"] = matrix(shape.width, shape.hidden)
            weights[f"{block}.bias"] = np.zeros(shape.hidden, np.float32)
            weights[f"{block}.reduce"] = matrix(shape.hidden, shape.width, gain=0.5)
        return cls(weights)

    @property
    def n_blocks(self) -> int:
        return sum(name.endswith(".taps") for name in self.weights)

    @property
    def steps_before(self) -> int:
        return 1 + sum(self.delay(block) for block in range(self.n_blocks))

    @property
    def steps_after(self) -> int:
        return 1 + min(self.n_blocks, _LOOKING_BLOCKS)

    def delay(self, block: int) -> int:
        """How many steps back a block's first tap reaches."""
        return _TAPS - 1 - (block < _LOOKING_BLOCKS)

    def __call__(self, features: Floats) -> Floats:
        """(frames, bands) -> (frames, outputs)."""
        vectors: Floats = self.forward(features[None])[0]
        return vectors

    def forward(self, features: Floats, tape: Tape | None = None) -> Floats:
        """(sequences, frames, bands) -> (sequences, frames, outputs)."""
        weights = self.weights
        n_sequences, n_frames, _ = features.shape
        n_steps = max(1, -(-n_frames // FRAMES_PER_STEP))
        windows = _windows(features, n_steps)
        trunk = windows @ weights["input"] + weights["input.bias"]

        def filtered(taps: Floats, delay: int) -> Floats:
            normalised, factors = _filter_and_normalise(trunk, taps, delay, n_steps)
            if tape:
                tape.filterings.append((trunk, normalised, factors))
            return normalised

        for block in range(self.n_blocks):
            mixed = filtered(weights[f"{block}.taps"], self.delay(block))
            activation = mixed @ weights[f"{block}.expand"]
            _rectify(activation, weights[f"{block}.bias"])
            update = activation @ weights[f"{block}.reduce"]
            trunk = np.add(update, trunk, out=update)
            if tape:
                tape.activations.append(activation)
        if tape:
            tape.windows = windows
        vectors = filtered(identity_taps(trunk), 0) @ weights["output"]
        return vectors.reshape(n_sequences, n_steps * FRAMES_PER_STEP, -1)[:, :n_frames]


def identity_taps(trunk: Floats) -> Floats:
    """The filter that changes nothing: the output layer only normalises."""
    return np.ones((1, trunk.shape[1]), np.float32)


def _windows(features: Floats, n_steps: int) -> Floats:
    """The frames that each step sees, side by side: (sequences * steps, frames * bands)."""
    n_sequences, n_frames, n_bands = features.shape
    padded = np.zeros((n_sequences, n_steps * FRAMES_PER_STEP + 2 * MARGIN, n_bands), np.float32)
    padded[:, MARGIN : MARGIN + n_frames] = features
    size = (FRAMES_PER_STEP + 2 * MARGIN) * n_bands
    views = sliding_window_view(padded.reshape(n_sequences, -1), size, axis=1)
    return np.ascontiguousarray(views[:, :: FRAMES_PER_STEP * n_bands]).reshape(-1, size)


@vector_kernel
def _filter_and_normalise(
    trunk: Floats, taps: Floats, delay: int, n_steps: int
) -> tuple[Floats, Floats]:
    """Filter each channel along time, then scale each step to a root mean square of 1."""
    n_rows, width = trunk.shape
    output, total = np.empty((n_rows, width), np.float32), np.empty(width, np.float32)
    factors = np.empty(n_rows, np.float32)
    for row in range(n_rows):
        total[:] = 0
        for tap in taps_within(row, n_steps, len(taps), delay):
            for i in range(width):
                total[i] += taps[tap, i] * trunk[row + tap - delay, i]
        energy = np.float32(0)
        for i in range(width):
            energy += total[i] * total[i]
        factor = np.float32(1 / np.sqrt(energy / width + 1e-6))
        for i in range(width):
            output[row, i] = total[i] * factor
        factors[row] = factor
    return output, factors


@inline_kernel
def taps_within(row: int, n_steps: int, n_taps: int, delay: int) -> range:
    """Those that reach a step of this row's own sequence."""
    first = delay - row % n_steps
    return range(max(first, 0), min(first + n_steps, n_taps))


@vector_kernel
def _rectify(values: Floats, bias: Floats) -> None:
    for row in range(len(values)):
        for i in range(len(bias)):
            values[row, i] = max(values[row, i] + bias[i], np.float32(0))
