"""The ways in which a corpus is obtained. Each ends in a folder of the wanted files."""

import hashlib
import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from corpora.prepare.archives import check, download, unpack
from corpora.prepare.git import Git, blob_id
from tangora.cli.terminal import bar
from tangora.errors import TangoraError

_BATCHES = 20  # so that an interruption loses a twentieth at most


@dataclass(frozen=True, kw_only=True)
class Source(ABC):
    """`wanted` has shell patterns, in which * matches a slash too."""

    name: str
    url: str
    licence: str
    megabytes: int
    wanted: tuple[str, ...] = ("*",)

    def obtain(self, folder: Path, kept: Path, copy: Path | None) -> None:
        """Fill a new `folder` from the local `copy`, or else from the corpus's home.

        What is downloaded stays in `kept`, so that a later call goes on from there.
        """
        folder.mkdir()
        self._fill(folder, kept, copy)
        if not any(folder.iterdir()):
            raise TangoraError(f"{copy or self.url}: holds no {' or '.join(self.wanted)}")

    @property
    @abstractmethod
    def pin(self) -> str:
        """What the download is checked against, in words."""

    @abstractmethod
    def _fill(self, target: Path, kept: Path, copy: Path | None) -> None: ...

    def wants(self, path: str) -> bool:
        return any(fnmatchcase(path, pattern) for pattern in self.wanted)

    def _in_folder(self, folder: Path) -> dict[str, Path]:
        paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
        return {name: path for name, path in paths.items() if self.wants(name) and path.is_file()}

    def _in_git(self, git: Git, revision: str, folder: str = "") -> dict[str, str]:
        return {name: b for name, b in git.files(revision, folder).items() if self.wants(name)}

    def _copy(self, files: Mapping[str, Path], target: Path) -> None:
        for name in bar(files, f"Copying {self.name}", len(files)):
            shutil.copyfile(files[name], _place(target / name))

    def _export(self, git: Git, blobs: Mapping[str, str], target: Path, *, fetch: bool) -> None:
        batches = [batch for n in range(_BATCHES) if (batch := [*blobs][n::_BATCHES])]
        for batch in bar(batches, f"Reading {self.name}", len(batches)):
            ids = [blobs[name] for name in batch]
            if fetch:
                git.fetch(ids)
            for name, content in zip(batch, git.read(ids), strict=True):
                _place(target / name).write_bytes(content)


@dataclass(frozen=True, kw_only=True)
class Repository(Source):
    """Files below `folder` at one commit. `digest` lets any other copy of them be checked."""

    revision: str
    digest: str | None
    folder: str = ""

    @property
    def pin(self) -> str:
        return f"commit {self.revision[:8]}"

    def _fill(self, target: Path, kept: Path, copy: Path | None) -> None:
        if copy and copy.is_file():
            raise TangoraError(f"{copy}: unpack this, and name the folder")
        git = Git.at(copy) if copy else Git.outline(self.url, self.revision, kept)
        if git:
            revision = self.revision if git.has(self.revision) else "HEAD"
            blobs = self._in_git(git, revision, self.folder)
            self._check(blobs, copy)
            self._export(git, blobs, target, fetch=not copy)
        elif copy:
            files = self._in_folder(copy / self.folder if (copy / self.folder).is_dir() else copy)
            self._check({name: blob_id(path.read_bytes()) for name, path in files.items()}, copy)
            self._copy(files, target)

    def _check(self, blobs: Mapping[str, str], copy: Path | None) -> None:
        if self.digest and digest_of(blobs) != self.digest:
            raise TangoraError(
                f"{copy or self.url}: its files are not those of {self.name} at {self.revision}"
            )


@dataclass(frozen=True, kw_only=True)
class Archive(Source):
    """`checksum` is such as "sha256:9f86...", where one is published. It cannot check a folder."""

    checksum: str | None

    @property
    def pin(self) -> str:
        return self.checksum[:15] if self.checksum else "no checksum"

    def _fill(self, target: Path, kept: Path, copy: Path | None) -> None:
        if copy and (git := Git.at(copy)):
            self._export(git, self._in_git(git, "HEAD"), target, fetch=False)
        elif copy and copy.is_dir():
            self._copy(self._in_folder(copy), target)
        elif copy:
            check(copy, self.checksum)
            unpack(copy, target, self.wants)
        else:
            unpack(self._download(kept), target, self.wants)

    def _download(self, folder: Path) -> Path:
        return download(self.url, folder, self.checksum)


@dataclass(frozen=True, kw_only=True)
class ByHand(Archive):
    """What no program can download. `how` says what to do at `url`."""

    how: str
    checksum: str | None = None

    def _download(self, folder: Path) -> Path:
        raise TangoraError(f"{self.how} ({self.url}); then add --source {self.name}=PATH")


def digest_of(blobs: Mapping[str, str]) -> str:
    listing = "".join(f"{blobs[name]} {name}\n" for name in sorted(blobs))
    return hashlib.sha256(listing.encode()).hexdigest()


def _place(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
