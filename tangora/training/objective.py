"""What the network is trained to minimise."""

from dataclasses import dataclass

import numpy as np

from tangora.acoustic.hmm import PhoneHmms
from tangora.arrays import Floats, Ints
from tangora.compiled import vector_kernel
from tangora.training.sequence import SCALE, Competitors, add_mutual_information


@dataclass(frozen=True)
class TrainingObjective:
    """Cross-entropy on each frame's state, and with `competitors` on whole strings of states too.

    A frame's posterior is modelled as likelihood times `log_prior`, the states' shares of the
    training data. So the weights learn likelihoods, and no state is marked down for being rare.
    """

    log_prior: Floats
    competitors: Competitors | None = None
    frame_weight: float = 1.0

    @classmethod
    def of(
        cls, hmms: PhoneHmms, states: Ints, frame_weight: float | None = None
    ) -> "TrainingObjective":
        """From the labels of some examples. With no `frame_weight`, frames are all that count."""
        counts = np.bincount(states[states >= 0], minlength=hmms.n_states) + 1.0
        log_prior = np.log(counts / counts.sum()).astype(np.float32)
        if frame_weight is None:
            return cls(log_prior)
        return cls(log_prior, Competitors.of(hmms, states), frame_weight)

    def __call__(self, scores: Floats, bias: Floats, states: Ints) -> float:
        """Overwrite `scores` with the gradient, and return the frames' mean cross-entropy.

        Parameters
        ----------
        scores
            Log-likelihoods less `bias`, of shape (sequences * frames, states).
        states
            Shape (sequences, frames). Negative where the state is unknown.
        """
        _shift_to_zero(scores, bias + self.log_prior)
        if self.competitors:
            likelihoods = scores - self.log_prior
            likelihoods *= SCALE
            np.exp(likelihoods, out=likelihoods)
        loss = _to_softmax_gradient(np.exp(scores, out=scores), states.ravel(), self.frame_weight)
        if self.competitors:
            shape = (*states.shape, -1)
            add_mutual_information(
                scores.reshape(shape), likelihoods.reshape(shape), states, self.competitors
            )
        return loss


@vector_kernel
def _shift_to_zero(scores: Floats, bias: Floats) -> None:
    """Add the bias and make each row's maximum 0. The floor keeps denormals, which crawl, away."""
    for row in range(len(scores)):
        peak = np.float32(-1e30)
        for i in range(len(bias)):
            scores[row, i] += bias[i]
            peak = max(peak, scores[row, i])
        for i in range(len(bias)):
            scores[row, i] = max(scores[row, i] - peak, np.float32(-50))


@vector_kernel
def _to_softmax_gradient(exponentials: Floats, states: Ints, weight: float) -> float:
    """Overwrite exp(scores) with `weight` times the mean loss's gradient; return that loss."""
    loss = 0.0
    for row in range(len(states)):
        values = exponentials[row]
        if states[row] < 0:
            values[:] = 0
            continue
        total = np.float32(0)
        for i in range(len(values)):
            total += values[i]
        loss -= np.log(values[states[row]] / total)
        values[states[row]] -= total
        scale = np.float32(weight / (total * len(states)))
        for i in range(len(values)):
            values[i] *= scale
    return loss / len(states)
