"""The model of quality `best`: the built-in labeler's codebooks, and the head's beside them."""

import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from tangora.acoustic.hmm import PhoneHmms
from tangora.acoustic.tables import OutputTables
from tangora.frontend.encoders import encoder_arrays, stored_network
from tangora.frontend.head import Head
from tangora.frontend.quantizer import Quantizer
from tangora.model import AcousticModel
from tangora.search.tuning import Tuning
from tangora.shipped import MODELS
from tangora.storage import Arrays, load_arrays, save_arrays

HEAD = MODELS / "head" / "head.safetensors"

_KIND, _VERSION = "head", 1


class Shares(NamedTuple):
    """The weights of the scores that `best` adds up. The decoder's also pays for each word."""

    builtin: float
    head: float
    decoder: float
    word: float


@dataclass(frozen=True)
class HeadModel:
    """`states` is the `states_of` those HMMs that its tables score."""

    head: Head
    tables: OutputTables
    states: int
    shares: Shares
    tuning: Tuning

    def fits(self, model: AcousticModel) -> bool:
        """Whether its tables can stand beside the model's: same states, codebooks of one shape."""
        is_alike = model.tables.codes.shape[1:] == self.tables.codes.shape[1:]
        return model.recipe == "learned" and is_alike and states_of(model.hmms) == self.states

    def save(self, path: Path) -> None:
        head, tables = self.head, self.tables
        large = encoder_arrays(head.network)
        large |= {"from_layers": head.from_layers, "from_bands": head.from_bands}
        arrays: Arrays = {name: array.astype(np.float16) for name, array in large.items()}
        arrays |= {"filterbank": head.filterbank, "factors": tables.factors, "bias": tables.bias}
        arrays |= {"projection": head.quantizer.projection, "prototypes": tables.codes}
        settings = {"states": self.states, "shares": self.shares, "tuning": self.tuning.to_json()}
        save_arrays(path, _KIND, _VERSION, arrays, **settings)

    @classmethod
    def load(cls, path: Path) -> Self:
        stored, settings = load_arrays(path, _KIND, _VERSION)
        arrays = {name: array.astype(np.float32) for name, array in stored.items()}
        quantizer = Quantizer(arrays["projection"], arrays["prototypes"])
        inlets = arrays["filterbank"], arrays["from_layers"], arrays["from_bands"]
        return cls(
            Head(*inlets, stored_network(arrays), quantizer),
            OutputTables(arrays["prototypes"], arrays["factors"], arrays["bias"]),
            settings["states"],
            Shares(*settings["shares"]),
            Tuning.from_json(settings["tuning"]),
        )


@dataclass(frozen=True)
class BestModel:
    builtin: AcousticModel
    borrowed: HeadModel

    @property
    def hmms(self) -> PhoneHmms:
        return self.builtin.hmms

    @property
    def tuning(self) -> Tuning:
        return self.borrowed.tuning

    @cached_property
    def tables(self) -> OutputTables:
        """For the built-in labeler's symbols followed by the head's."""
        first, second, shares = self.builtin.tables, self.borrowed.tables, self.borrowed.shares
        return OutputTables(
            np.concatenate([first.codes, second.codes]),
            np.concatenate([shares.builtin * first.factors, shares.head * second.factors]),
            shares.builtin * first.bias + shares.head * second.bias,
        )


def states_of(hmms: PhoneHmms) -> int:
    """Tells one tying of states from another."""
    return zlib.crc32(hmms.tying.tobytes())


@cache
def shipped_head() -> HeadModel:
    return HeadModel.load(HEAD)
