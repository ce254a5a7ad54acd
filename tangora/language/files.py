"""Language models on disk, in whichever format."""

import re
from functools import cache
from pathlib import Path

from tangora.errors import TangoraError
from tangora.language.counting.arpa import read_arpa, write_arpa
from tangora.language.counting.classes import ClassModel
from tangora.language.counting.model import NgramModel
from tangora.language.interface import LanguageModel
from tangora.language.kinds import KINDS, kind_named
from tangora.language.own import AnyModel, as_language_model
from tangora.language.pretrained.model import PretrainedModel
from tangora.shipped import MODELS
from tangora.storage import scratch_in, stored_kind, write_atomically, writing
from tangora.textfiles import PACKED_SUFFIXES

DEFAULT_PATH = MODELS / "language" / "trigram.safetensors"

_ARPA_SUFFIXES = {".arpa", ".lm", *PACKED_SUFFIXES}
_SHIPPED, _HUB = "shipped", "hf:"


def load_language_model(path: Path | str) -> NgramModel:
    """Read an n-gram model in our own format or in ARPA's (plain or compressed)."""
    # What would be refused is not worth a download.
    model = None if _pretrained_source(path) else load_any_language_model(path)
    if not isinstance(model, NgramModel):
        raise TangoraError(f"{path}: only word n-grams can be searched; give this to --rescore")
    return model


def load_any_language_model(path: Path | str) -> LanguageModel:
    """Read a model of any kind: a file, a Hugging Face model's folder, "hf:NAME" or "shipped".

    Only "hf:NAME", or a mixture that was made with it, is ever looked for on the network.
    """
    if source := _pretrained_source(path):
        trigram = default_language_model()
        return PretrainedModel(source, trigram.words, trigram.unigram_log_probs)
    path = Path(path)
    if str(path) == _SHIPPED and not path.exists():
        return default_language_model()
    try:
        with path.open("rb") as file:
            opening = file.read(9)
    except OSError as error:
        is_name = re.fullmatch(r"[\w-]+/[\w.-]+", path.as_posix()) and not path.parent.exists()
        advice = f"; to download a Hugging Face model, give {_HUB}{path.as_posix()}"
        raise TangoraError(f"{path}: {error.strerror}{advice if is_name else ''}") from None
    # A safetensors file opens with a 64-bit length, and then JSON.
    if opening[4:] != b"\0\0\0\0{" and path.suffix != ".safetensors":
        return read_arpa(path)
    name = stored_kind(path)
    return (kind_named(name) if name in KINDS else NgramModel).load(path)


def _pretrained_source(path: Path | str) -> Path | str | None:
    if (name := Path(path).as_posix()).startswith(_HUB):
        return name.removeprefix(_HUB)
    return Path(path) if Path(path).is_dir() else None


def check_model_path(path: Path | str, kind: str) -> None:
    """Refuse a path that cannot take this `kind` of model, which is not word n-grams."""
    path = Path(path)
    if path.is_dir():
        raise TangoraError(f"{path}: is a folder; name a .safetensors file")
    if not path.exists():
        with writing(path), scratch_in(path.parent):
            pass
    if path.suffix.lower() in _ARPA_SUFFIXES:
        raise TangoraError(f"{path}: ARPA has no place for a {kind}; name a .safetensors file")


def save_language_model(model: AnyModel, path: Path | str) -> None:
    """Write ARPA if `path` ends in .arpa, .lm, .gz, .xz or .bz2, and otherwise our own format."""
    model = as_language_model(model)
    if not isinstance(model, NgramModel):
        check_model_path(path, model.KIND)
    elif Path(path).suffix.lower() in _ARPA_SUFFIXES:
        write_arpa(model, path)
        return
    model.save(Path(path))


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
