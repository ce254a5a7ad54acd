"""What Windows, macOS and a full disk do differently, simulated on any system."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import tangora
from tangora import storage

TANGORA = [sys.executable, "-c", "from tangora.cli import main; main()"]


def test_redirected_output_is_utf_8_whatever_the_code_page():
    tangora.ScriptReading("Łukasz").begin()
    tangora.add_word("Łukasz", phones="W UW K AA SH")
    windows = {"env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "capture_output": True}
    assert subprocess.run([*TANGORA, "words", "list"], **windows).stdout.startswith("Łu".encode())
    assert "Łukasz".encode() in subprocess.run([*TANGORA, "speakers"], **windows).stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device stands for a full disk")
@pytest.mark.parametrize("argument", ["script", "--help"])
def test_a_full_disk_on_standard_output_gets_one_line(argument):
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run([*TANGORA, argument], stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 1
    assert result.stderr.startswith(b"Error: ")
    assert result.stderr.endswith(b"No space left on device\n")
    assert result.stderr.count(b"\n") == 1


@pytest.mark.parametrize("step", ["replace", "read_text"])
def test_a_file_that_another_has_open_is_waited_for(tmp_path, monkeypatch, step):
    refusals, real = [PermissionError(13, "Access is denied")] * 3, getattr(Path, step)

    def as_on_windows(*arguments):
        if refusals:
            raise refusals.pop()
        return real(*arguments)

    monkeypatch.setattr(storage, "_PATIENCE_SECONDS", 600)
    monkeypatch.setattr(Path, step, as_on_windows)
    storage.write_atomically(tmp_path / "draft", b"new")
    assert (storage.read_text(tmp_path / "draft"), refusals) == ("new", [])


def test_macos_is_asked_to_empty_the_drives_cache_before_the_rename(tmp_path, monkeypatch):
    calls = []
    record = lambda _, command: calls.append((command, (tmp_path / "a").exists()))  # noqa: E731
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=record))
    monkeypatch.setattr(storage, "sys", SimpleNamespace(platform="darwin"))
    storage.write_atomically(tmp_path / "a", b"new")
    assert calls[0] == (51, False)
