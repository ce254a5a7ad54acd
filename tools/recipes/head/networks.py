"""The head in PyTorch, whose 16-bit products train it faster. A test holds it to the package's."""

from collections.abc import Mapping

from torch import Tensor
from torch.nn import functional

from tangora.frontend.network import FRAMES_PER_STEP, MARGIN, Network
from tangora.whisper import inputs

Tensors = Mapping[str, Tensor]


def let_in(head: Tensors, taps: Tensor, bands: Tensor) -> Tensor:
    """`Head.features`."""
    steps = (taps @ head["from_layers"]).repeat_interleave(inputs.FRAMES_PER_STEP, dim=1)
    return steps + bands @ head["from_bands"]


def vectors_of(weights: Tensors, features: Tensor) -> Tensor:
    """`Network.forward`, for a whole number of steps."""
    network, size = Network(dict(weights)), FRAMES_PER_STEP + 2 * MARGIN
    windows = functional.pad(features, (0, 0, MARGIN, MARGIN)).unfold(1, size, FRAMES_PER_STEP)
    trunk = windows.mT.flatten(2) @ weights["input"] + weights["input.bias"]
    for block in range(network.n_blocks):
        taps, delay = weights[f"{block}.taps"], network.delay(block)
        padded = functional.pad(trunk.mT, (delay, len(taps) - 1 - delay))
        filtered = functional.conv1d(padded, taps.T[:, None], groups=taps.shape[1]).mT
        hidden = _normalised(filtered) @ weights[f"{block}.expand"] + weights[f"{block}.bias"]
        trunk = trunk + hidden.relu() @ weights[f"{block}.reduce"]
    return (_normalised(trunk) @ weights["output"]).reshape(*features.shape[:2], -1)


def _normalised(rows: Tensor) -> Tensor:
    return functional.rms_norm(rows.float(), [rows.shape[-1]], eps=1e-6)
