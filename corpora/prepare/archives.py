"""Downloading, checking and unpacking tar and zip archives."""

import hashlib
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

import requests
from tqdm import tqdm

from tangora.cli.terminal import bar
from tangora.errors import TangoraError

_PATIENCE_SECONDS = 60
_CHUNK_BYTES = 1 << 16


def download(url: str, folder: Path, checksum: str | None) -> Path:
    """Into `folder`, going on from what an earlier call left there."""
    path = folder / url.rpartition("/")[2]
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.part")
    try:
        _append_rest(url, partial)
    except requests.RequestException as error:
        raise TangoraError(f"{url}: {_cause(error)}; run this again to go on") from None
    try:
        check(partial, checksum)
    except TangoraError:
        fault = "has the wrong checksum"
    else:
        if zipfile.is_zipfile(partial) or tarfile.is_tarfile(partial):
            return partial.rename(path)
        fault = "is not a tar or zip archive"
    partial.unlink()
    raise TangoraError(f"{url}: what it sent {fault}, and was deleted")


def _append_rest(url: str, partial: Path) -> None:
    n_held = partial.stat().st_size if partial.exists() else 0
    headers = {"Range": f"bytes={n_held}-", "Accept-Encoding": "identity"}
    with requests.get(url, headers=headers, stream=True, timeout=_PATIENCE_SECONDS) as reply:
        if n_held and reply.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # nothing is left
        reply.raise_for_status()
        if reply.status_code != HTTPStatus.PARTIAL_CONTENT:  # this server cannot resume
            n_held = 0
        total = n_held + int(reply.headers.get("Content-Length", -n_held))
        meter = tqdm(
            desc=partial.stem, total=total, initial=n_held, unit="B", unit_scale=True, disable=None
        )
        with meter, partial.open("ab" if n_held else "wb") as file:
            for chunk in reply.iter_content(_CHUNK_BYTES):
                meter.update(file.write(chunk))


def _cause(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"{error.response.status_code} {error.response.reason}"
    return "the connection failed"


def check(path: Path, checksum: str | None) -> None:
    if checksum:
        algorithm, expected = checksum.split(":")
        with path.open("rb") as file:
            if hashlib.file_digest(file, algorithm).hexdigest() != expected:
                raise TangoraError(f"{path}: its {algorithm} is not {expected}")


def unpack(path: Path, folder: Path, wants: Callable[[str], bool]) -> None:
    """Only plain files come out, and nothing lands outside `folder`."""
    title = f"Unpacking {path.name}"
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as zipped:
                names = list(filter(wants, zipped.namelist()))
                zipped.extractall(folder, bar(names, title, len(names)))
        else:
            with tarfile.open(path) as tar:
                files = (member for member in tar if member.isfile() and wants(member.name))
                tar.extractall(folder, bar(files, title, None), filter="data")
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError):
        raise TangoraError(f"{path}: damaged, or not a tar or zip archive; get it again") from None
