"""`tangora toggle`, as the process that a shortcut starts."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import tangora
from tangora.desktop.answering import answering

SCRIPT = """import sys
before = set(sys.modules)
from tangora.__main__ import main
main()
print(*set(sys.modules) - before)"""


def toggle(*arguments):
    command = [sys.executable, "-c", SCRIPT, "toggle", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("variable", ["TANGORA_HOME", "XDG_RUNTIME_DIR"])
def test_toggle_loads_next_to_nothing(variable, tmp_path, monkeypatch):
    monkeypatch.delenv("TANGORA_HOME")
    monkeypatch.setenv(variable, str(tmp_path))
    with answering(str.upper):
        answer, *loaded = toggle("on").stdout.split()
    assert answer == "ON"
    assert not {"click", "lazy_loader", "platformdirs", "pathlib", "typing"} & set(loaded)


def test_toggle_says_what_is_wrong():
    assert "Error: no dictation is running" in toggle().stderr
    assert "'maybe' is not one of" in toggle("maybe").stderr


def test_a_long_answer_arrives_whole():
    with answering(lambda request: "£" * 500_000):
        assert tangora.ask_dictation("recall 50") == "£" * 500_000


@pytest.mark.timeout(60)
def test_it_ends_while_a_request_is_being_answered():
    is_asked = threading.Event()

    def slowly(request):
        is_asked.set()
        time.sleep(0.3)
        return request

    with ThreadPoolExecutor() as threads:
        with answering(slowly):
            answer = threads.submit(tangora.ask_dictation, "on")
            is_asked.wait()
        assert answer.result() == "on"
