"""An acoustic model: all that is learned from voices, and its file."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from tangora.acoustic.hmm import PhoneHmms
from tangora.acoustic.stored import StoredHmms
from tangora.acoustic.tables import OutputTables
from tangora.arrays import Floats, Symbols
from tangora.frontend.ear import Ear
from tangora.frontend.labeler import Labeler, Neighbours
from tangora.frontend.network import Network
from tangora.frontend.quantizer import Quantizer
from tangora.shipped import MODELS
from tangora.storage import Arrays, load_arrays, save_arrays

STARTER = MODELS / "starter" / "acoustic.safetensors"

_KIND, _VERSION = "acoustic model", 1
_NETWORK = "network."
_FRAMES_IN_CACHE = 150


@dataclass(frozen=True)
class AcousticModel:
    labeler: Labeler
    hmms: PhoneHmms
    tables: OutputTables

    @property
    def recipe(self) -> str:
        return "learned" if isinstance(self.labeler.encoder, Network) else "classic"

    def scores(self, symbols: Symbols) -> Iterator[Floats]:
        """Log-likelihoods of shape (frames, states), a few frames at a time."""
        for first in range(0, len(symbols), _FRAMES_IN_CACHE):
            yield self.tables.score(symbols[first : first + _FRAMES_IN_CACHE])

    def save(self, path: Path) -> None:
        labeler, encoder = self.labeler, self.labeler.encoder
        arrays: Arrays = {
            "filterbank": labeler.filterbank,
            "mean": labeler.mean,
            "projection": labeler.quantizer.projection,
            "prototypes": labeler.quantizer.prototypes,
            "tying": self.hmms.tying,
            "stay_probs": self.hmms.stay_probs,
            "codes": self.tables.codes,
            "factors": self.tables.factors,
            "bias": self.tables.bias,
        }
        if isinstance(encoder, Network):
            arrays |= {_NETWORK + name: array for name, array in encoder.weights.items()}
        else:
            arrays["ear" if isinstance(encoder, Ear) else "reach"] = np.array([encoder.reach])
        if isinstance(self.hmms, StoredHmms):
            arrays |= self.hmms.to_arrays()
        save_arrays(path, _KIND, _VERSION, arrays)

    @classmethod
    def load(cls, path: Path) -> "AcousticModel":
        arrays, _ = load_arrays(path, _KIND, _VERSION)
        weights = {
            name.removeprefix(_NETWORK): array
            for name, array in arrays.items()
            if name.startswith(_NETWORK)
        }
        encoder: Network | Neighbours
        if "ear" in arrays:
            encoder = Ear(int(arrays["ear"][0]))
        else:
            encoder = Network(weights) if weights else Neighbours(int(arrays["reach"][0]))
        hmms = PhoneHmms(arrays["tying"], arrays["stay_probs"])
        quantizer = Quantizer(arrays["projection"], arrays["prototypes"])
        return cls(
            Labeler(arrays["filterbank"], arrays["mean"], encoder, quantizer),
            StoredHmms.from_arrays(arrays) if "strings" in arrays else hmms,
            OutputTables(arrays["codes"], arrays["factors"], arrays["bias"]),
        )


@cache
def starter_model() -> AcousticModel:
    """The shipped model, which knows no one voice."""
    return AcousticModel.load(STARTER)


@cache
def starter_fingerprint() -> str:
    """Tells this release's starter from another's."""
    with STARTER.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
