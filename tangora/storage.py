"""Our own files, written so that a crash leaves the old content or the new."""

import json
import os
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from tangora.errors import TangoraError

Result = TypeVar("Result")
Arrays = dict[str, NDArray[Any]]

NEWER_FORMAT = "written by a newer release of tangora; please upgrade"

_SCRATCH = ".writing-"
# Windows will not replace a file that anyone has open, nor open one that is being replaced.
_PATIENCE_SECONDS = 5 if sys.platform == "win32" else 0


def read_text(path: Path) -> str:
    """A file that tangora wrote, so anything but UTF-8 is damage. `textfiles` reads users' own."""
    try:
        with suppress(UnicodeDecodeError):
            if "\0" not in (
                text := patiently(lambda: path.read_text("utf-8-sig"))
            ):  # what a power cut leaves
                return text
    except OSError as error:
        raise TangoraError(f"{path}: {error.strerror or error}") from None
    raise TangoraError(f"{path}: damaged")


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` in one step. A new file is readable by its owner alone."""
    with writing(path):
        if path.is_char_device() or path.is_fifo():  # such as /dev/stdout, which must stay
            with path.open("wb") as file:
                yield file
            return
        path = Path(os.path.realpath(path))
        with scratch_in(path.parent) as scratch:
            descriptor, draft = tempfile.mkstemp(dir=scratch)
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                sync(descriptor)
            if path.is_file():
                shutil.copymode(path, draft)
            move_into_place(Path(draft), path)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a full disk or a closed folder as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        raise TangoraError(f"{path}: cannot write: {error.strerror or error}") from None


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A private, hidden folder, from which things can be moved into `folder` in one step."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=_SCRATCH) as scratch:
        yield Path(scratch)


def clear_scratch(folder: Path) -> None:
    """Remove what killed writers left. The caller's lock must keep live ones out of `folder`."""
    for scratch in folder.glob(f"{_SCRATCH}*"):
        shutil.rmtree(scratch)


def move_into_place(source: Path, target: Path) -> None:
    """Rename, and wait for the disk, so that a power cut cannot keep a later step without it."""
    patiently(lambda: source.replace(target))
    with suppress(OSError):  # Windows and some network drives cannot sync a folder
        descriptor = os.open(target.parent, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def sync(descriptor: int) -> None:
    """Wait for the disk. On macOS, `fsync` would leave what was written in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # some file systems lack it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def patiently(action: Callable[[], Result]) -> Result:
    """Wait out a reader, a virus scanner or an indexer that has a file open on Windows."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.002)
    return action()


def save_arrays(
    path: Path, kind: str, version: int, arrays: Mapping[str, NDArray[Any]], **settings: Any
) -> None:
    """Write arrays and JSON-able settings as one safetensors file, marked with its format."""
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    header = {"kind": kind, "version": version, "settings": settings, "crc": _crc(contiguous)}
    write_atomically(path, safetensors.numpy.save(contiguous, {"tangora": json.dumps(header)}))


def load_arrays(path: Path, kind: str, version: int) -> tuple[Arrays, dict[str, Any]]:
    """Read what `save_arrays` wrote, refusing another kind of file, a newer format or damage."""
    if not path.is_file():
        raise TangoraError(f"{path}: no such file")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()["tangora"])
            if header["kind"] != kind:
                raise TangoraError(f"{path}: holds a {header['kind']}, not a {kind}")
            if header["version"] > version:
                raise TangoraError(f"{path}: {NEWER_FORMAT}")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if "crc" in header and header["crc"] != _crc(arrays):
            raise ValueError("the checksum differs")
        return arrays, header["settings"]
    except OSError as error:
        raise TangoraError(f"{path}: cannot read: {error}") from None
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        raise TangoraError(f"{path}: damaged, or not a tangora {kind}") from None


def stored_kind(path: Path) -> str:
    """The kind that `save_arrays` was given; or "" if it is not such a file."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            return str(json.loads(file.metadata()["tangora"])["kind"])
    except (OSError, safetensors.SafetensorError, KeyError, TypeError, ValueError):
        return ""


def _crc(arrays: Arrays) -> int:
    """The kernels check no bounds, so one changed bit could crash them."""
    crc = 0
    for name, array in sorted(arrays.items()):
        crc = zlib.crc32(f"{name} {array.dtype.name} {array.shape}".encode(), crc)
        crc = zlib.crc32(array.data, crc)
    return crc
