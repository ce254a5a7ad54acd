"""Letting a run of descent that was stopped go on where it was."""

import logging
from pathlib import Path

import numpy as np

from tangora.frontend.network import Weights
from tangora.storage import load_arrays, save_arrays
from tangora.training.optimiser import Optimiser

_log = logging.getLogger(__name__)

_VERSION = 1
_STEPS_BETWEEN_SAVES = 100


class Checkpointed:
    """The `weights`, `optimiser` and `step` that `path` holds, or else those to start with."""

    def __init__(self, path: Path, kind: str, first_weights: Weights) -> None:
        self._path, self._kind = path, kind
        self._losses: list[float] = []
        arrays, self.step = dict(first_weights), 0
        if path.exists():
            arrays, settings = load_arrays(path, kind, _VERSION)
            self.step = settings["step"]
        self.weights = {name: arrays.pop(name).copy() for name in first_weights}
        self.optimiser = Optimiser(arrays)

    def count_step(self, loss: float) -> None:
        self.step += 1
        self._losses.append(loss)
        if self.step % _STEPS_BETWEEN_SAVES == 0:
            _log.info("step %d: loss %.3f", self.step, np.mean(self._losses))
            self._losses.clear()
            arrays = self.weights | self.optimiser.memory
            save_arrays(self._path, self._kind, _VERSION, arrays, step=self.step)
