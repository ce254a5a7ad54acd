"""Language models on disk, in whichever format."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from tangora.errors import TangoraError
from tangora.language.arpa import read_arpa, write_arpa
from tangora.language.classes import ClassModel
from tangora.language.interface import LanguageModel, Settings, load_packed, unnest
from tangora.language.mixed import MixedModel
from tangora.language.neural.model import NeuralModel
from tangora.language.ngram import NgramModel
from tangora.shipped import MODELS
from tangora.storage import NEWER_FORMAT, Arrays, stored_kind, write_atomically

DEFAULT_PATH = MODELS / "language" / "trigram.safetensors"

_ARPA_SUFFIXES = {".arpa", ".lm", ".gz", ".xz"}


def _unpack_mixed(arrays: Arrays, settings: Settings) -> MixedModel:
    models = []
    for n, part in enumerate(settings["parts"]):
        kind, unpack = _kind(part["kind"])
        if part["version"] > kind.VERSION:
            raise TangoraError(NEWER_FORMAT)
        models.append(unpack(unnest(n, arrays), part["settings"]))
    return MixedModel(tuple(models), tuple(arrays["weights"].reshape(len(models)).tolist()))


# Every kind that can be stored, and what undoes its `pack`.
_UNPACKERS: dict[type[LanguageModel], Callable[[Arrays, Settings], LanguageModel]] = {
    NgramModel: NgramModel.unpack,
    ClassModel: ClassModel.unpack,
    MixedModel: _unpack_mixed,
    NeuralModel: NeuralModel.unpack,
}
_KINDS = {kind.KIND: (kind, unpack) for kind, unpack in _UNPACKERS.items()}
# The search never needs these, so each is imported only for a file that holds it.
_LATER_KINDS = {"structured model": "tangora.language.structured.model:StructuredModel"}


def _kind(name: str) -> tuple[type[LanguageModel], Callable[[Arrays, Settings], LanguageModel]]:
    if name not in _LATER_KINDS:
        return _KINDS[name]
    kind = resolve_name(_LATER_KINDS[name])
    return kind, kind.unpack


def load_language_model(path: Path | str) -> NgramModel:
    """Read an n-gram model in our own format or in ARPA's (plain, .gz or .xz)."""
    if not isinstance(model := load_any_language_model(path), NgramModel):
        raise TangoraError(
            f"{path}: only word n-grams can be searched; give a {model.KIND} to --rescore"
        )
    return model


def load_any_language_model(path: Path | str) -> LanguageModel:
    """Read a model of any kind."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            opening = file.read(9)
    except OSError as error:
        raise TangoraError(f"{path}: {error.strerror}") from None
    # A safetensors file opens with a 64-bit length, and then JSON.
    if opening[4:] != b"\0\0\0\0{" and path.suffix != ".safetensors":
        return read_arpa(path)
    name = stored_kind(path)
    return load_packed(path, *_kind(name if name in _KINDS | _LATER_KINDS else NgramModel.KIND))


def save_language_model(model: LanguageModel, path: Path | str) -> None:
    """Write ARPA if `path` ends in .arpa, .lm, .gz or .xz, and otherwise our own format."""
    path = Path(path)
    if path.suffix.lower() not in _ARPA_SUFFIXES:
        model.save(path)
    elif isinstance(model, NgramModel):
        write_arpa(model, path)
    else:
        raise TangoraError(f"{path}: ARPA has no place for a {model.KIND}; use .safetensors")


def export_language_model(model: LanguageModel, path: Path | str) -> None:
    """Write ARPA. A class model's is over its classes, and `path`.classes lists their words.

    Each line of that list has a class, a word's probability within it, and the word.
    """
    if isinstance(model, NgramModel):
        write_arpa(model, path)
    elif not isinstance(model, ClassModel):
        raise TangoraError(f"{path}: ARPA holds only n-grams, and this is a {model.KIND}")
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
