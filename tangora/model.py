"""An acoustic model: all that is learned from voices, and its file."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from tangora.acoustic.hmm import PhoneHmms
from tangora.acoustic.stored import StoredHmms
from tangora.acoustic.tables import OutputTables
from tangora.errors import TangoraError
from tangora.frontend.encoders import encoder_arrays, stored_encoder
from tangora.frontend.labeler import Encoder, Labeler
from tangora.frontend.quantizer import OwnQuantizer, Quantize, Quantizer
from tangora.lexicon.accent import Accent
from tangora.lexicon.dictionary import lexicon_arrays
from tangora.lexicon.own import OwnLexicon
from tangora.paths import AnyPath
from tangora.search.tuning import FIRST_TUNINGS, Tuning
from tangora.shipped import MODELS
from tangora.storage import Arrays, load_arrays, save_arrays

STARTER = MODELS / "starter" / "acoustic.safetensors"

_KIND, _VERSION = "acoustic model", 3
_LEXICON = "lexicon."


@dataclass(frozen=True)
class AcousticModel:
    """`recipe` is "learned" or "classic". With no `lexicon`, its words and phones are English."""

    labeler: Labeler
    hmms: PhoneHmms
    tables: OutputTables
    recipe: str
    tuning: Tuning
    lexicon: OwnLexicon | None = None

    def with_accent(self, accent: Accent) -> "AcousticModel":
        return replace(self, hmms=replace(self.hmms, accent=accent))

    def save(self, path: AnyPath) -> None:
        labeler = self.labeler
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
            **encoder_arrays(labeler.encoder),
        }
        if isinstance(self.hmms, StoredHmms):
            arrays |= self.hmms.to_arrays()
        settings: dict[str, Any] = {"recipe": self.recipe, "tuning": self.tuning.to_json()}
        accent = list(self.hmms.accent.rules.items())
        if self.lexicon:
            arrays |= {_LEXICON + name: a for name, a in lexicon_arrays(self.lexicon).items()}
            settings["phones"] = self.lexicon.phones
        # A file with nothing of format 3 stays open to the releases before it.
        version = _VERSION if self.lexicon or isinstance(labeler.quantizer, OwnQuantizer) else 2
        save_arrays(Path(path), _KIND, version, arrays, **settings, accent=accent)

    @classmethod
    def load(
        cls, path: AnyPath, encoder: Encoder | None = None, quantizer: Quantize | None = None
    ) -> "AcousticModel":
        """A file holds no code, so pass again any `encoder` or `quantizer` of your own."""
        arrays, settings = load_arrays(Path(path), _KIND, _VERSION)
        if not (encoder := encoder or stored_encoder(arrays)):
            raise TangoraError(f"{path}: its encoder is its author's own, and must be passed in")
        if not settings:  # format 1
            recipe = "learned" if "network.input" in arrays else "classic"
            settings = {"recipe": recipe, "tuning": FIRST_TUNINGS[recipe].to_json()}
        accent = Accent(dict(settings.get("accent", ())))
        hmms = PhoneHmms(arrays["tying"], arrays["stay_probs"], accent=accent)
        labelling = Quantizer(arrays["projection"], arrays["prototypes"])
        if quantizer:
            n_codebooks, n_symbols, _ = labelling.prototypes.shape
            labelling = OwnQuantizer.of(
                quantizer, len(labelling.projection), n_codebooks, n_symbols
            )
        elif not labelling.prototypes.size:
            raise TangoraError(f"{path}: its quantizer is its author's own, and must be passed in")
        words = {name.removeprefix(_LEXICON): a for name, a in arrays.items() if _LEXICON in name}
        return cls(
            Labeler(arrays["filterbank"], arrays["mean"], encoder, labelling),
            StoredHmms.from_arrays(arrays) if "strings" in arrays else hmms,
            OutputTables(arrays["codes"], arrays["factors"], arrays["bias"]),
            settings["recipe"],
            Tuning.from_json(settings["tuning"]),
            OwnLexicon(words, settings["phones"]) if words else None,
        )


@cache
def starter_model() -> AcousticModel:
    """The shipped model, which knows no one voice."""
    return AcousticModel.load(STARTER)


def starter_fingerprint() -> str:
    return fingerprint(STARTER)


@cache
def fingerprint(shipped: Path) -> str:
    """Tells this release's model from another's."""
    with shipped.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
