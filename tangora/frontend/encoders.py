"""The encoders that a model's file can hold. It holds no code, so it only names any other."""

import numpy as np

from tangora.frontend.ear import EarModel
from tangora.frontend.labeler import Encoder, Neighbours
from tangora.frontend.network import Network
from tangora.storage import Arrays

_NETWORK = "network."
_BY_REACH: dict[str, type[Neighbours]] = {"ear": EarModel, "reach": Neighbours}


def encoder_arrays(encoder: Encoder) -> Arrays:
    if type(encoder) is Network:
        return {_NETWORK + name: array for name, array in encoder.weights.items()}
    return {
        name: np.array([encoder.steps_after])
        for name, kind in _BY_REACH.items()
        if type(encoder) is kind
    }


def stored_encoder(arrays: Arrays) -> Encoder | None:
    for name, kind in _BY_REACH.items():
        if name in arrays:
            return kind(int(arrays[name][0]))
    return network if (network := stored_network(arrays)).weights else None


def stored_network(arrays: Arrays) -> Network:
    names = (name for name in arrays if name.startswith(_NETWORK))
    return Network({name.removeprefix(_NETWORK): arrays[name] for name in names})
