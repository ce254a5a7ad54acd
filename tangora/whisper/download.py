"""Getting Whisper base.en, when the user asks: fetched or copied, checked, and converted."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import filelock
import huggingface_hub
import safetensors.numpy

from tangora.errors import TangoraError
from tangora.progress import Progress, silent
from tangora.storage import clear_scratch, scratch_in, write_atomically, writing
from tangora.whisper.files import (
    CHECKSUMS,
    DECODER,
    EMBEDDINGS,
    ENCODER,
    LOGITS,
    TOKENIZER,
    checksums,
    whisper_folder,
)
from tangora.whisper.graphs import decoder_graph, embeddings, encoder_graph, logits_graph

REPOSITORY, REVISION = "openai/whisper-base.en", "911407f4214e0e1d82085af863093ec0b66f9cd6"

_MEGABYTE = 10**6


class _File(NamedTuple):
    name: str
    megabytes: int
    sha256: str


_FILES = (
    _File(TOKENIZER, 3, "5eb60cec1e77aeeb6869a2bb5a8e01a84c3fe5d072d75369343021fe6f5310d0"),
    _File(
        "model.safetensors", 291, "d4dd5542fd6a1d35639e21384238f3bfe6c557c849d392b5905d33ee29e71db5"
    ),
)


def install_whisper(source: Path | None = None, progress: Progress = silent) -> None:
    """From the model hub, or from a folder that has the repository's files."""
    folder = whisper_folder()
    with writing(folder), filelock.FileLock(f"{folder}.lock"), ExitStack() as stack:
        clear_scratch(folder)
        if not source:
            source = stack.enter_context(scratch_in(folder))
            for file in _FILES:
                with (source / file.name).open("wb") as copy:
                    copy.writelines(progress(_fetched(file), f"{file.name}, MB", file.megabytes))
        tokenizer, weights = (_checked(source / file.name, file.sha256) for file in _FILES)
        arrays = safetensors.numpy.load_file(weights)
        write_atomically(folder / ENCODER, encoder_graph(arrays))
        write_atomically(folder / EMBEDDINGS, embeddings(arrays).tobytes())
        write_atomically(folder / DECODER, decoder_graph(arrays))
        write_atomically(folder / LOGITS, logits_graph(arrays))
        write_atomically(folder / TOKENIZER, tokenizer.read_bytes())
        kept = (folder / name for name in (ENCODER, EMBEDDINGS, DECODER, LOGITS, TOKENIZER))
        write_atomically(folder / CHECKSUMS, checksums(kept).encode())


def _fetched(file: _File) -> Iterator[bytes]:
    """A plain request, which carries no token and no report of what is installed here."""
    address = huggingface_hub.hf_hub_url(REPOSITORY, file.name, revision=REVISION)
    try:
        with huggingface_hub.get_session().stream("GET", address, timeout=300) as response:
            yield from response.raise_for_status().iter_bytes(_MEGABYTE)
    except Exception as error:  # each release of the hub's client has an HTTP library of its own
        raise TangoraError(
            f"cannot download {REPOSITORY}: {error}\nIf you have its files, give --from FOLDER"
        ) from None


def _checked(path: Path, sha256: str) -> Path:
    if not path.is_file():
        raise TangoraError(f"{path}: no such file; it is one of those of {REPOSITORY}")
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
            raise TangoraError(
                f"{path}: damaged, or not the file of {REPOSITORY} at {REVISION[:8]}"
            )
    return path
