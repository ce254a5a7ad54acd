"""Turning gradients into changes of the weights."""

import numpy as np

from tangora.arrays import Floats
from tangora.frontend.network import Weights

_MOMENTUM = np.float32(0.9)
_SQUARE_MEMORY = np.float32(0.99)
_INNER_MATRICES = ("input", "expand", "reduce", "output", "from_layers")


class Optimiser:
    """Muon (Jordan et al. 2024) for the network's matrices, and Adam for all else.

    Muon takes a step of equal size along every singular direction of a matrix's gradient, which
    gets further than Adam on the few passes over the data that a CPU can afford.
    """

    def __init__(self, memory: Weights | None = None) -> None:
        self.memory: Weights = memory or {}

    def direction(self, name: str, gradient: Floats, step: int) -> Floats:
        """What to subtract from one array at a learning rate of 1. Steps count from 0."""
        mean = self._average(f"mean.{name}", gradient, _MOMENTUM)
        if name.endswith(_INNER_MATRICES):
            nesterov = _MOMENTUM * mean + (1 - _MOMENTUM) * gradient
            # Scaled to the size of a typical Adam step, so that one rate serves both.
            return _orthogonalised(nesterov) * np.float32(0.2 * max(mean.shape) ** 0.5)
        square = self._average(f"square.{name}", gradient**2, _SQUARE_MEMORY)
        spread = np.sqrt(square / (1 - _SQUARE_MEMORY ** (step + 1))) + 1e-9
        direction: Floats = mean / (1 - _MOMENTUM ** (step + 1)) / spread
        return direction

    def _average(self, name: str, value: Floats, keep: np.float32) -> Floats:
        self.memory[name] = keep * self.memory.get(name, np.float32(0)) + (1 - keep) * value
        return self.memory[name]


def _orthogonalised(matrix: Floats) -> Floats:
    """Push every singular value near 1, by five steps of a Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + np.float32(1e-12))
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * (gram @ gram.T) - 4.7750 * gram) @ matrix
    return matrix
