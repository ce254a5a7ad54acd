"""`tangora dictate --type`, from a recording to the text in a real window."""

import io
import queue
import shutil
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Client
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner

import tangora
from tangora.cli import main
from tangora.desktop import cues
from tangora.live.hearing import Hearing

LETTER = "Dear Zoë,\n\nThe table costs £40. We will write on Friday. Thank you."


@pytest.fixture
def letter(spoken_edits):
    tangora.add_word("Zoë")
    return np.concatenate(list(spoken_edits.values())[:-3])


@pytest.mark.parametrize("kind", ["gtk", "chromium"])
@pytest.mark.parametrize("layout", ["us", "fr"])
@pytest.mark.parametrize("desktop", ["x11", "wayland"])
def test_a_recording_leaves_the_exact_letter(
    request, open_box, until, letter, desktop, layout, kind
):
    request.getfixturevalue(desktop)
    read, pcm = open_box(kind), (letter * 32_767).astype("<i2").tobytes()
    result = CliRunner().invoke(
        main, ["dictate", "--type", "-"], Trickle(pcm), catch_exceptions=False
    )
    assert result.stdout == f"{LETTER}\n", result.output
    until(read, LETTER)


def test_best_puts_its_first_guesses_right_in_place(x11, open_box, until, whisper, letter):
    read, pcm = open_box(), (letter * 32_767).astype("<i2").tobytes()
    arguments = ["dictate", "--type", "--quality", "best", "-"]
    assert CliRunner().invoke(main, arguments, Trickle(pcm), catch_exceptions=False).exit_code == 0
    until(read, LETTER)


class Trickle(io.BytesIO):
    """Gives sound in pieces as small as a microphone's."""

    def read(self, size=-1):
        return super().read(min(size, 3_200))


class SoundCard:
    """Stands in for sounddevice. It is silent, except for what it is given to `say`."""

    PortAudioError = RuntimeError
    active = True

    def __init__(self):
        self.is_open, self._blocks = False, queue.Queue()

    def say(self, samples):
        for block in np.split(samples, range(1_600, len(samples), 1_600)):
            self._blocks.put(block)
        self._blocks.join()

    def query_devices(self, *_):
        return {"name": "Desk", "default_samplerate": 16_000}

    def play(self, *_, **__):
        pass

    @contextmanager
    def InputStream(self, callback, **_):  # noqa: N802
        def record():
            while self.is_open:
                callback(np.empty((0, 1), np.float32), 0, None, status)
                with suppress(queue.Empty):
                    block = self._blocks.get(timeout=0.02)
                    callback(block[:, None], len(block), None, status)
                    self._blocks.task_done()

        self.is_open, status = True, SimpleNamespace(input_overflow=False)
        (thread := threading.Thread(target=record, daemon=True)).start()
        yield self
        self.is_open = False
        thread.join()


@contextmanager
def running():
    sys.modules["sounddevice"], notes = (card := SoundCard()), []  # a fixture puts it back
    with closing(tangora.DesktopDictation(tangora.Recognizer, note=notes.append)) as dictation:
        (thread := threading.Thread(target=dictation.run, args=[tangora.Microphone()])).start()
        try:
            yield card, notes
        finally:
            dictation.stop()
            thread.join()


def test_keys_and_toggle_open_the_microphone(x11, run, until, monkeypatch):
    monkeypatch.setattr("tangora.desktop.switch.monotonic", iter([0, 0.1, 1, 1.1, 2, 9]).__next__)
    assert "no dictation is running" in run("toggle", status=1).stderr
    with running() as (microphone, notes):
        actions = [("key", "F9"), ("key", "F9"), ("keydown", "F9"), ("keyup", "F9"), (), ()]
        for number, action in enumerate(actions):
            assert microphone.is_open == number % 2
            x11(*action) if action else run("toggle")
            until(lambda: len(notes), number + 1)
            until(lambda: microphone.is_open, not number % 2)
        assert "nothing has been dictated" in run("recall", status=1).stderr
        with pytest.raises(tangora.TangoraError, match="is running"):
            tangora.DesktopDictation(tangora.Recognizer, key=None)
    assert notes == ["Listening.", "Not listening."] * 3


def test_the_users_text_is_safe_and_ours_can_be_recalled(x11, open_box, run, until, spoken_edits):
    read = open_box()
    with running() as (microphone, notes):
        run("toggle", "on")
        microphone.say(spoken_edits["we will write on monday period"])
        until(read, "We will write on Monday. ")
        x11("type", "Mine. ")
        until(read, "We will write on Monday. Mine. ")
        microphone.say(np.pad(spoken_edits["replace monday with friday"], (0, 48_000)))
        until(lambda: 'Found no "monday".' in notes)
        assert run("recall").stdout == "We will write on Monday.\n"
        run("recall", "--type")
        until(read, "We will write on Monday. Mine. We will write on Monday.")


def test_nothing_is_typed_while_control_is_held(
    x11, open_box, run, until, spoken_edits, monkeypatch
):
    from tangora.desktop.x11 import X11Keyboard

    read, looks, look = open_box(), [], X11Keyboard.is_modified
    monkeypatch.setattr(X11Keyboard, "is_modified", lambda self: looks.append(1) or look(self))
    with running() as (microphone, _):
        x11("keydown", "ctrl")
        run("toggle")
        microphone.say(spoken_edits["thank you period"])
        looks.clear()
        until(lambda: len(looks) > 5)
        assert read() == ""
        x11("keyup", "ctrl")
        until(read, "Thank you. ")


def test_it_listens_again_while_the_last_words_are_still_being_written(
    x11, open_box, run, until, spoken_edits, monkeypatch
):
    read, is_busy, may_go_on, finish = (
        open_box(),
        threading.Event(),
        threading.Event(),
        Hearing.finish,
    )

    def slowly(hearing):
        is_busy.set()
        may_go_on.wait()
        return finish(hearing)

    monkeypatch.setattr(Hearing, "finish", slowly)
    with running() as (microphone, _):
        try:
            run("toggle", "on")
            microphone.say(spoken_edits["we will write on monday period"])
            run("toggle", "off")
            until(is_busy.is_set)
            run("toggle", "on")
            until(lambda: microphone.is_open)
            microphone.say(spoken_edits["thank you period"])
        finally:
            may_go_on.set()
        until(read, "We will write on Monday. Thank you. ")


def test_a_word_that_is_added_meanwhile_is_used(x11, open_box, run, until, spoken_edits):
    read = open_box()
    with running() as (microphone, _):
        tangora.add_word("Zoë")
        run("toggle")
        microphone.say(spoken_edits["dear zoe comma new paragraph"])
        until(lambda: read()[:9], "Dear Zoë,")


def test_only_its_owner_can_reach_it(x11, home):
    with running() as (microphone, _):
        card = home / "desktop" / "running"
        address = card.read_text().split(" ", 1)[1]
        for path in card, Path(address).parent:
            assert path.stat().st_mode & 0o077 == 0
        with Client(address) as line:
            line.send_bytes(b"guess on")
            with pytest.raises(EOFError):
                line.recv_bytes()
        assert not microphone.is_open
        assert tangora.ask_dictation("toggle") == "on"
    assert not card.exists()


@pytest.mark.parametrize("gain", [0.2, 1, 3])
@pytest.mark.parametrize("is_listening", [True, False])
def test_the_tone_is_not_heard_as_a_word(spoken_edits, is_listening, gain):
    speech = np.pad(spoken_edits["thank you period"], (4_000, 0))
    tone = cues.tone(is_listening=is_listening)[:: cues.TONE_RATE // 16_000]
    speech[800 : 800 + len(tone)] += gain * tone
    assert tangora.Recognizer().transcribe(speech).text == "Thank you."


def test_the_desktop_is_told_when_it_listens(monkeypatch, tmp_path):
    jeepney = pytest.importorskip("jeepney")
    from jeepney.io.blocking import open_dbus_connection

    if not shutil.which("dbus-daemon"):
        pytest.skip("there is no dbus-daemon on the PATH")
    command = ["dbus-daemon", "--session", "--print-address", f"--address=unix:dir={tmp_path}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
            monkeypatch.setattr(cues, "_PATIENCE_SECONDS", 60)
            with open_dbus_connection() as bus, closing(cues.Cues(print)) as signals:
                bus.send_and_get_reply(
                    jeepney.message_bus.RequestName("org.freedesktop.Notifications")
                )
                signals.announce(is_listening=True)
                signals.say("<b>")
                signals.announce(is_listening=False)
                shown = []
                while len(shown) < 3:
                    if (call := bus.receive(timeout=60)).header.message_type.name == "method_call":
                        shown.append((call.body[1], call.body[4], call.body[7]))
                        bus.send(jeepney.new_method_return(call, "u", (len(shown),)))
        finally:
            daemon.terminate()
    assert shown == [(0, "Listening.", 0), (0, "&lt;b&gt;", -1), (1, "Not listening.", -1)]
