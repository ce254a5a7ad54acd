"""Reading text, and writing files so that a crash leaves the old content or the new."""

import gzip
import json
import lzma
import os
import shutil
import tempfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from tangora.errors import TangoraError

Arrays = dict[str, NDArray[Any]]

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}


def read_text(path: Path) -> str:
    """Read UTF-8 text, plain or compressed (.gz, .xz), with any line ends."""
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as file:
            text: str = file.read()
    except UnicodeDecodeError:
        raise TangoraError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise TangoraError(f"{path}: {error.strerror or error}") from None
    except (EOFError, lzma.LZMAError, zlib.error):
        raise TangoraError(f"{path}: the compressed data is damaged or cut off") from None
    return text


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` in one step. A new file is readable by its owner alone."""
    try:
        if path.is_char_device() or path.is_fifo():  # such as /dev/stdout, which must stay
            path.write_bytes(content)
            return
        path = Path(os.path.realpath(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
            descriptor, draft = tempfile.mkstemp(dir=folder)
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            if path.is_file():
                shutil.copymode(path, draft)
            Path(draft).replace(path)
    except OSError as error:
        raise TangoraError(f"{path}: cannot write: {error.strerror}") from None


def save_arrays(
    path: Path, kind: str, version: int, arrays: Mapping[str, NDArray[Any]], **settings: Any
) -> None:
    """Write arrays and JSON-able settings as one safetensors file, marked with its format."""
    header = json.dumps({"kind": kind, "version": version, "settings": settings})
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    write_atomically(path, safetensors.numpy.save(contiguous, {"tangora": header}))


def load_arrays(path: Path, kind: str, version: int) -> tuple[Arrays, dict[str, Any]]:
    """Read what `save_arrays` wrote, refusing another kind of file or a newer format."""
    if not path.is_file():
        raise TangoraError(f"{path}: no such file")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()["tangora"])
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        raise TangoraError(f"{path}: damaged, or not a tangora {kind}") from None
    if header["kind"] != kind:
        raise TangoraError(f"{path}: holds a {header['kind']}, not a {kind}")
    if header["version"] > version:
        raise TangoraError(f"{path}: written by a newer release of tangora; please upgrade")
    return arrays, header["settings"]
