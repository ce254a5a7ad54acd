"""Running a function of a whole sequence on a stream of chunks."""

from collections.abc import Callable

import numpy as np

from tangora.arrays import Floats


class Overlap:
    """Gives what `function` would give on the whole input, however that is cut into chunks.

    The function maps each step of `inputs_per_step` rows to `outputs_per_step` rows, and may look
    `steps_before` back and `steps_after` ahead. That much input is kept and computed again.
    It is never given no rows: `nothing`, an output of no rows, is the answer then.
    """

    def __init__(
        self,
        function: Callable[[Floats], Floats],
        nothing: Floats,
        *,
        inputs_per_step: int,
        outputs_per_step: int,
        steps_before: int,
        steps_after: int,
    ) -> None:
        self._function, self._nothing = function, nothing
        self._inputs, self._outputs = inputs_per_step, outputs_per_step
        self._before, self._after = steps_before, steps_after
        self._held: Floats | None = None
        self._n_given = 0  # steps of the held input whose output has been returned

    def push(self, chunk: Floats, *, last: bool = False) -> Floats:
        """Return the output rows that later input cannot change; with `last`, all the rest."""
        held = chunk if self._held is None else np.concatenate([self._held, chunk])
        first = self._n_given
        if last:
            return self._function(held)[first * self._outputs :] if len(held) else self._nothing
        end = max(first, len(held) // self._inputs - self._after)
        n_dropped = max(0, end - self._before)
        self._held, self._n_given = held[n_dropped * self._inputs :].copy(), end - n_dropped
        if end == first:
            return self._nothing
        return self._function(held)[first * self._outputs : end * self._outputs]
