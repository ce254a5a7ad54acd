"""Reading files out of a git repository, bare or not, and fetching only those that are wanted."""

import hashlib
import os
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tangora.errors import TangoraError

_FETCH = ("fetch", "--quiet", "--no-tags", "--filter=blob:none", "origin")


def blob_id(content: bytes) -> str:
    """The name that git gives a file's content."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


@dataclass(frozen=True)
class Git:
    """`folder` is what git calls the git directory."""

    folder: Path

    @classmethod
    def at(cls, path: Path) -> Self | None:
        """The repository at `path`, if it is one."""
        if (path / ".git").exists():
            return cls(path / ".git")
        return cls(path) if (path / "HEAD").is_file() and (path / "objects").is_dir() else None

    @classmethod
    def outline(cls, url: str, revision: str, folder: Path) -> Self:
        """Fetch one commit into `folder`, with the names of its files but not their contents."""
        git = cls(folder)
        folder.mkdir(parents=True, exist_ok=True)
        git.run("init", "--quiet", "--bare")
        git.run("config", "remote.origin.url", url)
        if not git.run("for-each-ref", f"refs/tags/at-{revision}"):
            git.run(*_FETCH, "--depth=1", f"{revision}:refs/tags/at-{revision}")
        return git

    def run(self, *arguments: str, lines: Iterable[str] = ()) -> bytes:
        try:
            done = subprocess.run(
                ["git", f"--git-dir={self.folder}", *arguments],
                input="".join(f"{line}\n" for line in lines).encode(),
                capture_output=True,
                env={**os.environ, "GIT_TERMINAL_PROMPT": "0"},
            )
        except FileNotFoundError:
            raise TangoraError("git is needed, and is not installed") from None
        if done.returncode:
            raise TangoraError(f"git: {' '.join(done.stderr.decode(errors='replace').split())}")
        return done.stdout

    def has(self, revision: str) -> bool:
        return b" commit " in self.run("cat-file", "--batch-check", lines=[revision])

    def files(self, revision: str, folder: str = "") -> dict[str, str]:
        """The blob of each plain file below `folder`, by its path from there."""
        prefix, files = f"{folder}/" if folder else "", {}
        for entry in self.run("ls-tree", "-rz", revision, prefix or ".").split(b"\0")[:-1]:
            details, path = os.fsdecode(entry).split("\t", 1)
            mode, _, blob = details.split()
            if mode.startswith("100") and ".." not in path.split("/"):
                files[path.removeprefix(prefix)] = blob
        return files

    def fetch(self, blobs: Sequence[str]) -> None:
        """Git passes over those that it has, and with all of them makes no connection."""
        # Without "noop", the server would assume that we have all the files of our commit.
        self.run("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--stdin", lines=blobs)

    def read(self, blobs: Sequence[str]) -> Iterator[bytes]:
        output, start = self.run("cat-file", "--batch", lines=blobs), 0
        for blob in blobs:
            end = output.index(b"\n", start)
            if not (size := output[start:end].split()[-1]).isdigit():
                raise TangoraError(f"{self.folder}: incomplete, since it lacks the file {blob}")
            yield output[end + 1 : end + 1 + int(size)]
            start = end + int(size) + 2
