"""Whisper's weights -> ONNX graphs with 8-bit matrices. It runs once, after the download.

They differ from the usual exports in what we need of them. The encoder gives its inner layers too,
and takes short windows. The decoder scores a whole tree of strings in one pass, and writes nothing.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, external_data_helper, helper, numpy_helper

from tangora.arrays import Floats
from tangora.whisper.files import EMBEDDINGS
from tangora.whisper.inputs import N_HEADS, N_LAYERS, TAPPED_LAYERS, WIDTH

_FLOAT, _LONG = TensorProto.FLOAT, TensorProto.INT64
_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_LARGEST_WEIGHT = 63  # with the eighth bit, processors that lack VNNI would overflow


def encoder_graph(weights: Mapping[str, Floats]) -> bytes:
    """From an `inputs.Window`: "taps" for the head and "memory" for the decoder, a row a step."""
    graph = _Graph(weights, "model.encoder.")
    trunk = graph.node("Unsqueeze", graph.node("Transpose", "features"), np.array([0]))
    for name, stride in ("conv1", 1), ("conv2", 2):
        trunk = graph.node("Conv", trunk, *graph.parameters(name), pads=[1, 1], strides=[stride])
        trunk = graph.node("Gelu", trunk)
    trunk = graph.node("Transpose", graph.node("Squeeze", trunk, np.array([0])))
    trunk, taps = graph.placed(trunk), []
    for layer in range(N_LAYERS):
        trunk = graph.attended(trunk, f"layers.{layer}.self_attn", "log_weights")
        trunk = graph.transformed(trunk, f"layers.{layer}")
        if layer in TAPPED_LAYERS:
            taps.append(graph.node("LayerNormalization", trunk, np.ones(WIDTH, np.float32)))
    return graph.finish(
        {"features": _FLOAT, "positions": _LONG, "log_weights": _FLOAT},
        taps=graph.node("Concat", *taps, axis=1),
        memory=graph.normalised(trunk, "layer_norm"),
    )


def embeddings(weights: Mapping[str, Floats]) -> NDArray[np.float16]:
    """They have a file of their own, which is mapped, so that only the rows in use take memory."""
    return weights["model.decoder.embed_tokens.weight"].astype("<f2")


def decoder_graph(weights: Mapping[str, Floats]) -> bytes:
    """The last layer at some `rows` of a tree. `mask` says who sees whom."""
    graph = _Graph(weights, "model.decoder.")
    table = graph.outside(embeddings(weights), EMBEDDINGS)
    trunk = graph.node("Cast", graph.node("Gather", table, "tokens"), to=_FLOAT)
    trunk = graph.placed(trunk)
    for layer in range(N_LAYERS):
        trunk = graph.attended(trunk, f"layers.{layer}.self_attn", "mask")
        trunk = graph.attended(trunk, f"layers.{layer}.encoder_attn", "log_weights", "memory")
        trunk = graph.transformed(trunk, f"layers.{layer}")
    rows = graph.normalised(graph.node("Gather", trunk, "rows"), "layer_norm")
    numbers = dict.fromkeys(["tokens", "positions", "rows"], _LONG)
    return graph.finish(
        numbers | dict.fromkeys(["mask", "memory", "log_weights"], _FLOAT),
        hidden=rows,
    )


def logits_graph(weights: Mapping[str, Floats]) -> bytes:
    """Apart from the decoder, so that a few of its very wide rows can be made at a time."""
    graph = _Graph(weights, "model.decoder.")
    return graph.finish({"hidden": _FLOAT}, logits=graph.linear("hidden", "embed_tokens"))


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Mapping[str, Floats], prefix: str) -> None:
        self._weights, self._prefix = weights, prefix
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def outside(self, array: NDArray[Any], file: str) -> str:
        """A constant whose bytes are in a file beside the graph's."""
        name = self._constant(array)
        external_data_helper.set_external_data(self._constants[-1], file)
        self._constants[-1].ClearField("raw_data")
        return name

    def parameters(self, name: str) -> list[Floats]:
        """A layer's weight and, if it has one, its bias."""
        keys = (f"{self._prefix}{name}.{part}" for part in ("weight", "bias"))
        return [self._weights[key] for key in keys if key in self._weights]

    def placed(self, rows: str) -> str:
        places = self.node("Gather", *self.parameters("embed_positions"), "positions")
        return self.node("Add", rows, places)

    def normalised(self, rows: str, name: str) -> str:
        return self.node("LayerNormalization", rows, *self.parameters(name))

    def linear(self, rows: str, name: str, gain: float = 1.0) -> str:
        matrix, *bias = (gain * each for each in self.parameters(name))
        scales = np.abs(matrix).max(axis=1).clip(1e-9) / _LARGEST_WEIGHT
        rounded = np.round(matrix.T / scales).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", rows, rounded, scales, "", *bias, domain=_RUNTIME)

    def attended(self, trunk: str, name: str, bias: str, memory: str | None = None) -> str:
        def heads(rows: str, part: str, order: list[int], gain: float = 1.0) -> str:
            projected = self.linear(rows, f"{name}.{part}_proj", gain)
            split = self.node("Reshape", projected, np.array([0, N_HEADS, -1]))
            return self.node("Transpose", split, perm=order)

        rows = self.normalised(trunk, f"{name}_layer_norm")
        queries = heads(rows, "q", [1, 0, 2], (WIDTH / N_HEADS) ** -0.5)
        scores = self.node("MatMul", queries, heads(memory or rows, "k", [1, 2, 0]))
        shares = self.node("Softmax", self.node("Add", scores, bias))
        mixed = self.node("MatMul", shares, heads(memory or rows, "v", [1, 0, 2]))
        joined = self.node("Flatten", self.node("Transpose", mixed, perm=[1, 0, 2]))
        return self.node("Add", trunk, self.linear(joined, f"{name}.out_proj"))

    def transformed(self, trunk: str, name: str) -> str:
        hidden = self.linear(self.normalised(trunk, f"{name}.final_layer_norm"), f"{name}.fc1")
        return self.node("Add", trunk, self.linear(self.node("Gelu", hidden), f"{name}.fc2"))

    def finish(self, inputs: dict[str, int], **outputs: str) -> bytes:
        self._nodes += [helper.make_node("Identity", [v], [name]) for name, v in outputs.items()]
        graph = helper.make_graph(
            self._nodes,
            self._prefix,
            [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(name, _FLOAT, None) for name in outputs],
            self._constants,
        )
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=9)
        return bytes(model.SerializeToString())

    def _constant(self, array: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)
