"""The networks in PyTorch, which can use a GPU. Tests hold them equal to those that ship."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from tangora.frontend.network import FRAMES_PER_STEP, MARGIN, Network
from tangora.whisper import inputs

Tensors = Mapping[str, Tensor]


def encoded(whisper: Tensors, features: Tensor, positions: Tensor, log_weights: Tensor) -> Tensor:
    """The tapped layers, each normalised, side by side: (windows, steps, layers * width)."""

    def weights(name: str) -> tuple[Tensor, Tensor | None]:
        return whisper[f"model.encoder.{name}.weight"], whisper.get(f"model.encoder.{name}.bias")

    def normalised(rows: Tensor, name: str) -> Tensor:
        return functional.layer_norm(rows, [inputs.WIDTH], *weights(name))

    trunk = functional.gelu(functional.conv1d(features.mT, *weights("conv1"), padding=1))
    trunk = functional.gelu(functional.conv1d(trunk, *weights("conv2"), stride=2, padding=1))
    trunk, taps = (trunk.mT + weights("embed_positions")[0][positions]).contiguous(), []
    for layer in range(inputs.N_LAYERS):
        name = f"layers.{layer}"
        rows = normalised(trunk, f"{name}.self_attn_layer_norm")
        parts = (functional.linear(rows, *weights(f"{name}.self_attn.{p}_proj")) for p in "qkv")
        heads = (part.unflatten(2, (inputs.N_HEADS, -1)).transpose(1, 2) for part in parts)
        rows = functional.scaled_dot_product_attention(*heads, log_weights[None])
        rows = rows.transpose(1, 2).flatten(2)
        trunk = trunk + functional.linear(rows, *weights(f"{name}.self_attn.out_proj"))
        rows = normalised(trunk, f"{name}.final_layer_norm")
        rows = functional.gelu(functional.linear(rows, *weights(f"{name}.fc1")))
        trunk = trunk + functional.linear(rows, *weights(f"{name}.fc2"))
        if layer in inputs.TAPPED_LAYERS:
            taps.append(functional.layer_norm(trunk, [inputs.WIDTH]))
    return torch.cat(taps, dim=2)


def let_in(head: Tensors, taps: Tensor, features: Tensor) -> Tensor:
    """What the head's network is given, for each frame."""
    steps = (taps @ head["inlet.layers"]).repeat_interleave(inputs.FRAMES_PER_STEP, dim=1)
    return steps + features @ head["inlet.bands"]


def vectors_of(weights: Tensors, features: Tensor, dropout: float = 0.0) -> Tensor:
    """`Network.forward`, for a whole number of steps."""
    network, size = Network(dict(weights)), FRAMES_PER_STEP + 2 * MARGIN
    windows = functional.pad(features, (0, 0, MARGIN, MARGIN)).unfold(1, size, FRAMES_PER_STEP)
    trunk = windows.mT.flatten(2) @ weights["input"] + weights["input.bias"]
    for block in range(network.n_blocks):
        taps, delay = weights[f"{block}.taps"], network.delay(block)
        padded = functional.pad(trunk.mT, (delay, len(taps) - 1 - delay))
        filtered = functional.conv1d(padded, taps.T[:, None], groups=taps.shape[1]).mT
        hidden = _normalised(filtered) @ weights[f"{block}.expand"] + weights[f"{block}.bias"]
        trunk = trunk + functional.dropout(hidden.relu(), dropout) @ weights[f"{block}.reduce"]
    return (_normalised(trunk) @ weights["output"]).reshape(*features.shape[:2], -1)


def _normalised(rows: Tensor) -> Tensor:
    return functional.rms_norm(rows.float(), [rows.shape[-1]], eps=1e-6)
