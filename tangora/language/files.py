"""Language models on disk, in whichever format."""

from functools import cache
from pathlib import Path

from tangora.errors import TangoraError
from tangora.language.arpa import read_arpa, write_arpa
from tangora.language.ngram import NgramModel
from tangora.shipped import MODELS

__all__ = ["default_language_model", "load_language_model", "save_language_model", "write_arpa"]

DEFAULT_PATH = MODELS / "language" / "trigram.safetensors"

_ARPA_SUFFIXES = {".arpa", ".lm", ".gz", ".xz"}


def load_language_model(path: Path | str) -> NgramModel:
    """Read a model in our own format or in ARPA's (plain, .gz or .xz)."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            # A safetensors file opens with a 64-bit length, and then JSON.
            ours = file.read(9)[4:] == b"\0\0\0\0{"
    except OSError as error:
        raise TangoraError(f"{path}: {error.strerror}") from None
    return NgramModel.load(path) if ours or path.suffix == ".safetensors" else read_arpa(path)


def save_language_model(model: NgramModel, path: Path | str) -> None:
    """Write ARPA if `path` ends in .arpa, .lm, .gz or .xz, and otherwise our own format."""
    path = Path(path)
    if path.suffix.lower() in _ARPA_SUFFIXES:
        write_arpa(model, path)
    else:
        model.save(path)


@cache
def default_language_model() -> NgramModel:
    """The trigram that comes with the package."""
    return NgramModel.load(DEFAULT_PATH)
