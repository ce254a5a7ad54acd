"""Language models on disk, in whichever format."""

from functools import cache
from pathlib import Path

from tangora.errors import TangoraError
from tangora.language.arpa import read_arpa, write_arpa
from tangora.language.classes import KIND as CLASS_KIND
from tangora.language.classes import ClassModel, LanguageModel
from tangora.language.ngram import NgramModel
from tangora.shipped import MODELS
from tangora.storage import write_atomically

DEFAULT_PATH = MODELS / "language" / "trigram.safetensors"

_ARPA_SUFFIXES = {".arpa", ".lm", ".gz", ".xz"}
_HEADER_BYTES = 256  # the JSON begins with the kind of file


def load_language_model(path: Path | str) -> NgramModel:
    """Read an n-gram model in our own format or in ARPA's (plain, .gz or .xz)."""
    if isinstance(model := load_any_language_model(path), ClassModel):
        raise TangoraError(f"{path}: this model has classes, and only word n-grams can be searched")
    return model


def load_any_language_model(path: Path | str) -> LanguageModel:
    """Like `load_language_model`, but the model may have classes."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            opening = file.read(_HEADER_BYTES)
    except OSError as error:
        raise TangoraError(f"{path}: {error.strerror}") from None
    # A safetensors file opens with a 64-bit length, and then JSON.
    if opening[4:9] != b"\0\0\0\0{" and path.suffix != ".safetensors":
        return read_arpa(path)
    return ClassModel.load(path) if CLASS_KIND.encode() in opening else NgramModel.load(path)


def save_language_model(model: LanguageModel, path: Path | str) -> None:
    """Write ARPA if `path` ends in .arpa, .lm, .gz or .xz, and otherwise our own format."""
    path = Path(path)
    if path.suffix.lower() not in _ARPA_SUFFIXES:
        model.save(path)
    elif isinstance(model, NgramModel):
        write_arpa(model, path)
    else:
        raise TangoraError(f"{path}: ARPA has no place for classes; name a .safetensors file")


def export_language_model(model: LanguageModel, path: Path | str) -> None:
    """Write ARPA. A class model's is over its classes, and `path`.classes lists their words.

    Each line of that list has a class, a word's probability within it, and the word.
    """
    if isinstance(model, NgramModel):
        write_arpa(model, path)
    elif len(model.parts) > 1:
        raise TangoraError(f"{path}: ARPA cannot hold a mixture with classes; export its parts")
    else:
        write_arpa(model.parts[0].ngrams, path)
        lines = (
            f"{name} {share:.7g} {word}\n"
            for name, members in model.members()
            for word, share in members.items()
        )
        write_atomically(Path(f"{path}.classes"), "".join(lines).encode())


@cache
def default_language_model() -> NgramModel:
    """The trigram that comes with the package."""
    return NgramModel.load(DEFAULT_PATH)
