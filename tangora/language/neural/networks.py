"""Four ways to sum up a history as one vector, from which `output` predicts the next token.

A network reads several lanes of text at once, a stretch at a time, and carries a state from each
stretch to the next. Where the text is cut makes no difference to the result. So one function
serves training, a whole text, and a tree of rivals, whose branches are lanes.
"""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import ClassVar

import numpy as np

from tangora.arrays import Floats
from tangora.errors import TangoraError
from tangora.language.neural.operations import Array, Operations, Weights

Shapes = dict[str, tuple[int, ...]]
State = list[Array]
"""The first axis of each array is the lane."""

_LARGEST_SIZE = 16_384


@dataclass(frozen=True)
class Architecture(ABC):
    """An architecture and its sizes, without weights.

    Attributes
    ----------
    width
        The length of a word's vector.
    hidden
        Units in a hidden layer.
    """

    NAME: ClassVar[str]

    width: int = 192
    hidden: int = 384
    layers: int = 1

    def __post_init__(self) -> None:
        for name, size in asdict(self).items():
            if not isinstance(size, int) or not 1 <= size <= _LARGEST_SIZE:
                raise TangoraError(
                    f"{name} must be a whole number from 1 to {_LARGEST_SIZE:,}, not {size}"
                )

    def shapes(self) -> Shapes:
        """Of the weights, by name."""
        shapes: Shapes = {"exit": (self.width, self._n_outputs)}
        for n in range(self.layers):
            shapes |= {f"{n}.{name}": shape for name, shape in self._layer_shapes(n).items()}
        return shapes

    def start(self, n_lanes: int) -> list[Floats]:
        """The state before any text."""
        shapes = map(self._state_shape, range(self.layers))
        return [np.zeros((n_lanes, *shape), np.float32) for shape in shapes]

    def read(
        self, ops: Operations, weights: Weights, x: Array, state: State
    ) -> tuple[Array, State]:
        """From words' vectors (n_lanes, n_steps, width) to summaries of the same shape."""
        following = []
        x = ops.dropout(x)
        for n, before in enumerate(state):
            own = {name: weights[f"{n}.{name}"] for name in self._layer_shapes(n)}
            x, after = self._layer(ops, own, x, before)
            following.append(after)
        return ops.linear(self._finish(ops, x), weights["exit"]), following

    def _n_inputs(self, layer: int) -> int:
        return self._n_outputs if layer else self.width

    @property
    def _n_outputs(self) -> int:
        return self.hidden

    def _finish(self, ops: Operations, x: Array) -> Array:
        return x

    @abstractmethod
    def _layer_shapes(self, layer: int) -> Shapes: ...

    @abstractmethod
    def _state_shape(self, layer: int) -> tuple[int, ...]: ...

    @abstractmethod
    def _layer(self, ops: Operations, w: Weights, x: Array, state: Array) -> tuple[Array, Array]:
        """A layer's outputs for a stretch of inputs, and its next state."""


@dataclass(frozen=True)
class FeedForward(Architecture):
    """Bengio, Ducharme, Vincent and Jauvin (2003): the last ``order - 1`` vectors, side by side."""

    NAME = "feed-forward"

    order: int = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.order < 2:
            raise TangoraError("a feed-forward network's order must be at least 2")

    def _n_seen(self, layer: int) -> int:
        return 1 if layer else self.order - 1

    def _layer_shapes(self, layer: int) -> Shapes:
        n_inputs = self._n_seen(layer) * self._n_inputs(layer)
        return {"input": (self.hidden, n_inputs), "bias": (self.hidden,)}

    def _state_shape(self, layer: int) -> tuple[int, ...]:
        return self._n_seen(layer) - 1, self._n_inputs(layer)

    def _layer(self, ops: Operations, w: Weights, x: Array, state: Array) -> tuple[Array, Array]:
        n_steps, text = x.shape[1], ops.join([state, x], 1)
        windows = ops.join([text[:, n : n + n_steps] for n in range(state.shape[1] + 1)], -1)
        return ops.dropout(ops.tanh(ops.linear(windows, w["input"], w["bias"]))), text[:, n_steps:]


@dataclass(frozen=True)
class Rnn(Architecture):
    """Elman's network, as Mikolov and others used it (2010): its last output is an input."""

    NAME = "rnn"

    def _layer_shapes(self, layer: int) -> Shapes:
        return _recurrent_shapes(self.hidden, self._n_inputs(layer), self.hidden)

    def _state_shape(self, layer: int) -> tuple[int, ...]:
        return 1, self.hidden

    def _layer(self, ops: Operations, w: Weights, x: Array, state: Array) -> tuple[Array, Array]:
        outputs = []
        for drive in _drives(ops, w, x):
            state = ops.tanh(drive + ops.linear(state, w["loop"]))
            outputs.append(state)
        return ops.dropout(ops.join(outputs, 1)), state


@dataclass(frozen=True)
class Lstm(Architecture):
    """Hochreiter and Schmidhuber (1997), with a forget gate: gates guard a cell that only adds."""

    NAME = "lstm"

    def _layer_shapes(self, layer: int) -> Shapes:
        return _recurrent_shapes(4 * self.hidden, self._n_inputs(layer), self.hidden)

    def _state_shape(self, layer: int) -> tuple[int, ...]:
        return 2, self.hidden

    def _layer(self, ops: Operations, w: Weights, x: Array, state: Array) -> tuple[Array, Array]:
        output, cell = ops.split(state, [1, 1], 1)
        outputs = []
        for drive in _drives(ops, w, x):
            gates = drive + ops.linear(output, w["loop"])
            admit, keep, news, show = ops.split(gates, [self.hidden] * 4, -1)
            cell = ops.sigmoid(keep) * cell + ops.sigmoid(admit) * ops.tanh(news)
            output = ops.sigmoid(show) * ops.tanh(cell)
            outputs.append(output)
        return ops.dropout(ops.join(outputs, 1)), ops.join([output, cell], 1)


def _recurrent_shapes(n_units: int, n_inputs: int, n_outputs: int) -> Shapes:
    return {"input": (n_units, n_inputs), "loop": (n_units, n_outputs), "bias": (n_units,)}


def _drives(ops: Operations, w: Weights, x: Array) -> list[Array]:
    """Each step's input to a recurrent layer. It waits for no state, so all are found at once."""
    return list(ops.split(ops.linear(x, w["input"], w["bias"]), [1] * x.shape[1], 1))


@dataclass(frozen=True)
class Transformer(Architecture):
    """Vaswani and others (2017), the decoder alone. Each layer attends to the last `window` tokens.

    Attention falls with distance (Press, Smith and Lewis's ALiBi, 2022), and there are no other
    positions. So the window slides, and the state is the keys and values that are still in it.
    """

    NAME = "transformer"

    layers: int = 2
    heads: int = 4
    window: int = 48

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width % self.heads:
            raise TangoraError(f"a Transformer's width must divide among its {self.heads} heads")

    @property
    def _n_outputs(self) -> int:
        return self.width

    def _finish(self, ops: Operations, x: Array) -> Array:
        return ops.dropout(ops.normalise(x))

    def _layer_shapes(self, layer: int) -> Shapes:
        width, hidden = self.width, self.hidden
        return {
            "query": (width, width),
            "key_value": (2 * width, width),
            "gather": (width, width),
            "expand": (hidden, width),
            "shrink": (width, hidden),
        }

    def _state_shape(self, layer: int) -> tuple[int, ...]:
        return self.window - 1, 2 * self.width

    def _layer(self, ops: Operations, w: Weights, x: Array, state: Array) -> tuple[Array, Array]:
        normal = ops.normalise(x)
        memory = ops.join([state, ops.linear(normal, w["key_value"])], 1)
        queries, keys, values = (
            part.reshape(*part.shape[:2], self.heads, -1).swapaxes(1, 2)
            for part in (ops.linear(normal, w["query"]), *ops.split(memory, [self.width] * 2, -1))
        )
        matches = queries @ keys.swapaxes(2, 3) * (self.width // self.heads) ** -0.5
        attention = ops.softmax(matches + ops.constant(self._nearness(x.shape[1])))
        x = x + ops.linear((attention @ values).swapaxes(1, 2).reshape(x.shape), w["gather"])
        x = x + ops.linear(ops.relu(ops.linear(ops.normalise(x), w["expand"])), w["shrink"])
        return x, memory[:, x.shape[1] :]

    def _nearness(self, n_steps: int) -> Floats:
        """(heads, n_steps, n_keys) Each head forgets at its own rate. None sees the future."""
        distances = np.arange(n_steps)[:, None] - np.arange(1 - self.window, n_steps)
        slopes = np.geomspace(1, 1 / self.window, self.heads)[:, None, None]
        visible = (distances >= 0) & (distances < self.window)
        return np.where(visible, -slopes * distances, -np.inf).astype(np.float32)


def network_named(name: str, **sizes: int) -> Architecture:
    """The network with this `NAME`, and its usual sizes but for those given."""
    networks: list[type[Architecture]] = [FeedForward, Rnn, Lstm, Transformer]
    for network in networks:
        if name == network.NAME:
            return network(**sizes)
    raise TangoraError(f"no network is called {name!r}")
