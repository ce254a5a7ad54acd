"""Muon (Jordan and others, 2024), in a precision that the processor has.

PyTorch's own always works in bfloat16, which most processors emulate very slowly.
"""

import torch

_MOMENTUM = 0.95
# Five rounds of this odd polynomial take all singular values close to 1.
_N_ROUNDS, _LINEAR, _CUBIC, _QUINTIC = 5, 3.4445, -4.775, 2.0315
_ADAMS_STEP = 0.2  # as a root mean square, so that the two can share a learning rate


class Muon(torch.optim.Optimizer):  # type: ignore[misc]
    """For one matrix. It steps equally far along each singular direction of the gradient."""

    def __init__(self, matrix: torch.Tensor, weight_decay: float, precision: torch.dtype) -> None:
        super().__init__([matrix], {"lr": 0.0})
        self._matrix, self._weight_decay, self._precision = matrix, weight_decay, precision

    def step(self) -> None:
        matrix, gradient, rate = self._matrix.data, self._matrix.grad, self.param_groups[0]["lr"]
        if gradient is None:
            return
        average = self.state[self._matrix].setdefault("momentum_buffer", torch.zeros_like(matrix))
        average.lerp_(gradient, 1 - _MOMENTUM)
        direction = _evened(gradient.lerp(average, _MOMENTUM).to(self._precision))
        matrix *= 1 - rate * self._weight_decay
        matrix.sub_(direction, alpha=rate * _ADAMS_STEP * max(matrix.shape) ** 0.5)


def _evened(matrix: torch.Tensor) -> torch.Tensor:
    if len(matrix) > matrix.shape[1]:  # the products are smaller the other way round
        return _evened(matrix.T).T
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_N_ROUNDS):
        square = matrix @ matrix.T
        higher = square.addmm(square, square, beta=_CUBIC, alpha=_QUINTIC)
        matrix = matrix.addmm(higher, matrix, beta=_LINEAR)
    return matrix
