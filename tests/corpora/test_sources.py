import hashlib
import io
import random
import subprocess
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from corpora.prepare.git import Git, blob_id
from corpora.prepare.sources import Archive, Repository, digest_of
from tangora.errors import TangoraError

FILES = {"a.txt": b"one\n", "deep/é b.txt": random.Random(0).randbytes(300_000)}
ABOUT = {"name": "toy", "licence": "CC0", "megabytes": 1, "wanted": ("*.txt",)}


@pytest.fixture
def obtain(tmp_path_factory, tmp_path):
    def run(source, copy=None):
        folder = tmp_path_factory.mktemp("out") / "files"
        source.obtain(folder, tmp_path / "kept", copy)
        paths = filter(lambda path: path.is_file(), folder.rglob("*"))
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    return run


def git(folder, *arguments):
    person = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "core.autocrlf=false"]
    command = ["git", *person, "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def origin(tmp_path):
    """A repository whose head has moved on from the pinned commit, and the source that pins it."""
    folder = tmp_path / "origin"
    (folder / "words" / "deep").mkdir(parents=True)
    for name, content in {**FILES, "unwanted.bin": b"no", "../outside.txt": b"nor"}.items():
        (folder / "words" / name).write_bytes(content)
    git(folder, "init")
    git(folder, "config", "uploadpack.allowFilter", "true")
    git(folder, "config", "uploadpack.allowAnySHA1InWant", "true")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "pinned")
    source = Repository(
        url=folder.as_uri(),
        revision=git(folder, "rev-parse", "HEAD"),
        folder="words",
        digest=digest_of({name: git(folder, "rev-parse", f"HEAD:words/{name}") for name in FILES}),
        **ABOUT,
    )
    (folder / "words" / "a.txt").write_bytes(b"changed\n")
    git(folder, "commit", "-am", "later")
    return folder, source


def test_only_the_wanted_files_of_the_pinned_commit_are_fetched_and_once(obtain, origin, tmp_path):
    folder, source = origin
    assert obtain(source) == FILES
    held = git(tmp_path / "kept", "--git-dir=.", "cat-file", "--batch-all-objects", "--batch-check")
    assert held.count(" blob ") == len(FILES)
    folder.rename(tmp_path / "gone")
    assert obtain(source) == FILES


def test_a_fetch_that_was_cut_off_goes_on(obtain, origin, monkeypatch):
    def interrupted(self, blobs):
        if blobs != [blob_id(FILES["a.txt"])]:
            raise KeyboardInterrupt
        fetch(self, blobs)

    fetch = Git.fetch
    monkeypatch.setattr(Git, "fetch", interrupted)
    with pytest.raises(KeyboardInterrupt):
        obtain(origin[1])
    monkeypatch.setattr(Git, "fetch", fetch)
    assert obtain(origin[1]) == FILES


def test_a_clone_a_bare_clone_and_a_plain_folder_give_the_same(obtain, origin, tmp_path):
    folder, source = origin
    git(tmp_path, "clone", "--bare", folder, "bare")
    assert obtain(source, folder) == obtain(source, tmp_path / "bare") == FILES
    with pytest.raises(TangoraError, match="not those of toy at"):
        obtain(source, folder / "words")
    (folder / "words" / "a.txt").write_bytes(FILES["a.txt"])
    assert obtain(source, folder / "words") == FILES
    (folder / ".git").rename(tmp_path / "history")
    assert obtain(source, folder) == FILES


def test_a_repository_without_the_commit_must_have_the_same_files(obtain, origin):
    folder, source = origin
    with pytest.raises(TangoraError, match="not those of toy at"):
        obtain(replace(source, revision="1" * 40), folder)


def packed(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return content.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, start = self.server, int(self.headers["Range"].strip("bytes=-"))
        server.starts.append(start)
        body = server.content[start if server.resumes else 0 :]
        self.send_response(server.status or (206 if server.resumes else 200))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: server.cut])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content = packed({**FILES, "unwanted.bin": b"no"})
        server.starts, server.resumes, server.cut, server.status = [], True, None, None
        server.source = Archive(
            url=f"http://127.0.0.1:{server.server_port}/toy.tar.gz",
            checksum=f"sha256:{hashlib.sha256(server.content).hexdigest()}",
            **ABOUT,
        )
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("resumes", [True, False])
def test_a_download_that_was_cut_off_goes_on_and_is_then_kept(obtain, server, resumes):
    server.resumes, server.cut = resumes, 200_000
    with pytest.raises(TangoraError, match="run this again"):
        obtain(server.source)
    server.cut = None
    assert obtain(server.source) == obtain(server.source) == FILES
    first, second = server.starts
    assert first == 0
    assert 100_000 < second <= 200_000


def test_a_wrong_download_is_refused_and_not_kept(obtain, server):
    right, server.content = server.content, packed({"a.txt": b"another"})
    with pytest.raises(TangoraError, match="wrong checksum"):
        obtain(server.source)
    server.content, server.status = right, 404
    with pytest.raises(TangoraError, match="404 Not Found"):
        obtain(server.source)
    server.status = None
    assert obtain(server.source) == FILES


def test_a_page_in_place_of_an_archive_with_no_checksum_is_not_kept(obtain, server):
    source, right = replace(server.source, checksum=None), server.content
    server.content = b"<p>Moved</p>"
    with pytest.raises(TangoraError, match="not a tar or zip archive"):
        obtain(source)
    server.content = right
    assert obtain(source) == FILES


def test_a_local_archive_is_checked_and_a_zip_is_read(obtain, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "toy.zip", "w") as archive:
        for name, content in FILES.items():
            archive.writestr(name, content)
    source = Archive(url="", checksum=f"md5:{hashlib.md5(path.read_bytes()).hexdigest()}", **ABOUT)
    assert obtain(source, path) == FILES
    with pytest.raises(TangoraError, match="its md5 is not"):
        obtain(replace(source, checksum="md5:0"), path)


def test_nothing_is_unpacked_outside_its_folder(obtain, tmp_path):
    (path := tmp_path / "toy.tgz").write_bytes(packed({"../../out.txt": b"x"}))
    with pytest.raises(TangoraError, match="damaged"):
        obtain(Archive(url="", checksum=None, **ABOUT), path)
    assert not (tmp_path.parent / "out.txt").exists()
