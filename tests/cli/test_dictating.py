import builtins
import io
import json
import signal
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
import soxr
from click.testing import CliRunner

import tangora
from tangora.cli import main
from tangora.cli.display import Display
from tangora.personal.speakers import list_unfinished_speakers


def pcm(samples):
    return (samples * 32_767).astype("<i2").tobytes()


@pytest.fixture
def sounddevice(monkeypatch):
    """Stands in for the library. Each time it is opened, it plays the next of `takes` and dies."""
    facts = {"name": "Desk", "default_samplerate": 48_000.0, "max_input_channels": 1}

    class InputStream:
        active = False

        def __init__(self, callback, **_):
            samples = soxr.resample(library.takes.pop(0), 16_000, 48_000)[:, None]
            for block in np.array_split(samples, 50):
                callback(block, len(block), None, SimpleNamespace(input_overflow=False))

        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

    library = SimpleNamespace(
        takes=[],
        InputStream=InputStream,
        PortAudioError=RuntimeError,
        query_devices=lambda *device: facts if device else [facts],
    )
    monkeypatch.setitem(sys.modules, "sounddevice", library)
    return library


def test_each_format_from_a_pipe(sample_lines):
    content = io.BytesIO()
    soundfile.write(content, sample_lines[1][1], 16_000, "FLOAT", format="WAV")
    letter = tangora.Recognizer().transcribe(sample_lines[1][1])

    def output(format):
        return CliRunner().invoke(main, ["dictate", "-", "--format", format], content.getvalue())

    assert output("text").output == f"{letter.text}\n"
    assert output("words").output.split() == [word.spoken for word in letter.words]
    steps = map(json.loads, output("json").output.splitlines())
    assert "".join(step["text"] for step in steps) == letter.text


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send one process Ctrl-C")
def test_ctrl_c_keeps_all_that_was_said(sample_samples):
    command = [sys.executable, "-c", "from tangora.cli import main; main()", "dictate"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(pcm(sample_samples))
        process.stdin.flush()
        early = process.stdout.read1()  # so text comes while the pipe is still open
        process.send_signal(signal.SIGINT)
        text = (early + process.stdout.read()).decode()
    assert process.returncode == 0
    assert text.startswith("Dear")
    assert "Mary Johnson" in text


def test_a_microphone_that_is_pulled_out_takes_no_words(run, sounddevice, sample_lines):
    sounddevice.takes.append(np.pad(sample_lines[1][1], (0, 8_000)))
    result = run("dictate", status=1)
    assert result.stdout.startswith("Thank you for your letter")
    assert "Desk: the microphone is gone" in result.stderr
    assert run("dictate", "--list-devices").stdout == "0\tDesk\n"


def test_a_missing_microphone_is_explained(run, sounddevice):
    def query_devices(*device):
        if device:
            raise sounddevice.PortAudioError
        return []

    sounddevice.query_devices = query_devices
    assert "no microphone was found" in run("dictate", status=1).stderr


@pytest.mark.parametrize(("error", "cure"), [(ImportError, "[microphone]"), (OSError, "portaudio")])
def test_a_missing_library_is_explained(run, monkeypatch, error, cure):
    def failing(name, *arguments, usual=builtins.__import__, **options):
        if name == "sounddevice":
            raise error
        return usual(name, *arguments, **options)

    monkeypatch.setattr(builtins, "__import__", failing)
    assert cure in run("dictate", status=1).stderr


def test_tentative_text_never_reaches_standard_output(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    display = Display(shows_pending=True)
    display.show("", "Deer")
    display.show("Dear", " sir")
    display.close()
    out, err = capsys.readouterr()
    assert out == "Dear\n"
    assert "Deer" in err


def test_recording_the_script_checks_takes_and_resumes(sounddevice, short_script):
    takes = [np.pad(samples, (0, 40_000)) for _, samples in short_script]

    def record(keys, *sounds):
        sounddevice.takes += sounds
        result = CliRunner().invoke(main, ["enroll", "Zoë", "--record"], keys)
        assert result.exit_code == 0, result.output
        return result.stderr

    bad = np.pad(takes[0] / 300, (0, 160_000)), np.clip(takes[0] * 30, -1, 1), takes[2]
    first = record("\n\n\n\ns\nq\n", *bad, takes[0])
    assert first.index("Too quiet") < first.index("Too loud") < first.index("did not sound like")
    assert tangora.ScriptReading("zoë").states()[:3] == ["read", "skipped", "unread"]
    assert list_unfinished_speakers() == ["Zoë"]

    second = record("\nr\n\n\n\n\n", takes[2], *takes[2:])
    assert "1/5" not in second
    assert "Enrolled Zoë (learned) on 4 recordings" in second
    assert tangora.list_speakers() == ["Zoë"]
