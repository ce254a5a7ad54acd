"""The derivative of the network and its state layer, so that enrolment needs only numpy."""

import numpy as np

from tangora.arrays import Floats, Ints
from tangora.compiled import vector_kernel
from tangora.frontend.network import Network, Tape, Weights, identity_taps, taps_within
from tangora.training.objective import TrainingObjective


def loss_and_gradients(
    weights: Weights, features: Floats, states: Ints, objective: TrainingObjective
) -> tuple[float, Weights]:
    """One pass forward and back.

    Parameters
    ----------
    weights
        The network's, with the state layer's "states" (outputs, states) and "states.bias".
    features
        Shape (sequences, frames, bands), a whole number of steps.
    states
        Shape (sequences, frames). Negative where the state is unknown.
    """
    network, tape = Network(weights), Tape()
    vectors = network.forward(features, tape).reshape(states.size, -1)
    scores = vectors @ weights["states"]
    loss = objective(scores, weights["states.bias"], states)
    gradients = _backward(network, tape, scores @ weights["states"].T, len(features))
    gradients["states"] = vectors.T @ scores
    gradients["states.bias"] = scores.sum(axis=0)
    return loss, gradients


def _backward(network: Network, tape: Tape, d_vectors: Floats, n_sequences: int) -> Weights:
    weights = network.weights
    trunk, normalised, factors = tape.filterings[-1]
    n_steps = len(trunk) // n_sequences
    d_output = d_vectors.reshape(len(trunk), -1)
    gradients = {"output": normalised.T @ d_output}
    d_trunk = np.zeros_like(trunk)
    d_normalised = d_output @ weights["output"].T
    _unfilter(d_normalised, trunk, normalised, factors, identity_taps(trunk), 0, n_steps, d_trunk)
    for block in reversed(range(network.n_blocks)):
        activation = tape.activations[block]
        trunk, normalised, factors = tape.filterings[block]
        gradients[f"{block}.reduce"] = activation.T @ d_trunk
        d_activation = d_trunk @ weights[f"{block}.reduce"].T
        gradients[f"{block}.bias"] = _unrectify(d_activation, activation)
        gradients[f"{block}.expand"] = normalised.T @ d_activation
        d_normalised = d_activation @ weights[f"{block}.expand"].T
        taps, delay = weights[f"{block}.taps"], network.delay(block)
        gradients[f"{block}.taps"] = _unfilter(
            d_normalised, trunk, normalised, factors, taps, delay, n_steps, d_trunk
        )
    gradients["input"] = tape.windows.T @ d_trunk
    gradients["input.bias"] = d_trunk.sum(axis=0)
    return gradients


@vector_kernel
def _unrectify(gradient: Floats, activation: Floats) -> Floats:
    """Carry a gradient back through the rectifier, in place, and return the bias's."""
    d_bias = np.zeros(gradient.shape[1], np.float32)
    for row in range(len(gradient)):
        for i in range(len(d_bias)):
            passed = gradient[row, i] * np.float32(activation[row, i] > 0)
            gradient[row, i] = passed
            d_bias[i] += passed
    return d_bias


@vector_kernel
def _unfilter(
    gradient: Floats,
    trunk: Floats,
    normalised: Floats,
    factors: Floats,
    taps: Floats,
    delay: int,
    n_steps: int,
    d_trunk: Floats,
) -> Floats:
    """Carry a gradient back through norm and filter, add it to `d_trunk`, and return the taps'."""
    n_rows, width = trunk.shape
    d_taps = np.zeros(taps.shape, np.float32)
    d_filtered = np.empty(width, np.float32)
    for row in range(n_rows):
        along = np.float32(0)
        for i in range(width):
            along += gradient[row, i] * normalised[row, i]
        along /= np.float32(width)
        factor = factors[row]
        for i in range(width):
            d_filtered[i] = (gradient[row, i] - along * normalised[row, i]) * factor
        for tap in taps_within(row, n_steps, len(taps), delay):
            for i in range(width):
                d_taps[tap, i] += d_filtered[i] * trunk[row + tap - delay, i]
            for i in range(width):
                d_trunk[row + tap - delay, i] += d_filtered[i] * taps[tap, i]
    return d_taps
