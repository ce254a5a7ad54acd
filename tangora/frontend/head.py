"""The second labeler: a small network on the layers of Whisper's frozen encoder."""

from dataclasses import dataclass

import numpy as np

from tangora.arrays import Floats, Symbols
from tangora.frontend.network import Network
from tangora.frontend.quantizer import Quantizer
from tangora.whisper.encoder import Encoding
from tangora.whisper.inputs import FRAMES_PER_STEP


@dataclass(frozen=True)
class Head:
    """`from_layers` and `from_bands` bring the encoder's output and its input to one width.

    The layers know what was said, every 20 ms, and the bands add when.
    """

    filterbank: Floats
    from_layers: Floats
    from_bands: Floats
    network: Network
    quantizer: Quantizer

    def features(self, encoding: Encoding) -> Floats:
        """What the network is given, of shape (frames, inputs). Enrolment leaves this as it is."""
        steps = np.repeat(encoding.taps @ self.from_layers, FRAMES_PER_STEP, axis=0)
        features: Floats = steps[: len(encoding.bands)] + encoding.bands @ self.from_bands
        return features

    def __call__(self, encoding: Encoding) -> Symbols:
        return self.quantizer(self.network(self.features(encoding)))
