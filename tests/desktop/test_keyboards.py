import os
import shutil
import subprocess
from contextlib import closing

import pytest

from tangora.desktop.systems import open_keyboard
from tangora.errors import TangoraError

ASCII = "".join(map(chr, range(32, 127)))
TEXT = f"-M ctrl Dear Zoë,\n\n{ASCII}\nÉlodie’s “café” in Łódź—£6.20, €5, ^a ñ ß İ Ж 中 🙂."
A, F9, CAPS_LOCK, SCROLL_LOCK = 38, 75, 66, 78  # the last is made to choose the next group


@pytest.fixture(autouse=True)
def _patience(monkeypatch):
    """A machine that runs tests may be slower than any that a user would bear."""
    for name in "_MOST_SECONDS_TO_ASK", "_PATIENCE_SECONDS":
        monkeypatch.setattr(f"tangora.desktop.wayland.{name}", 120)
    monkeypatch.setattr("tangora.desktop.wayland._SECONDS_TO_PASTE", 1)


def keyboard(key=None, on_key=None):
    return closing(open_keyboard(key, on_key))


def press(code):
    """xdotool would set the group to suit itself."""
    from Xlib import X, display

    with closing(display.Display()) as screen:
        screen.xtest_fake_input(X.KeyPress, code)
        screen.xtest_fake_input(X.KeyRelease, code)
        screen.sync()


@pytest.mark.parametrize("kind", ["gtk", "chromium"])
def test_any_character_arrives_in_any_x11_layout(x11, open_box, until, kind):
    read, expected = open_box(kind), ""
    steps = [("us", 0), ("fr", CAPS_LOCK), ("de,ru", SCROLL_LOCK)]
    for layout, key in steps:
        subprocess.check_call(["setxkbmap", layout, "-option", "grp:sclk_toggle"])
        if key:
            press(key)
        with keyboard() as keys:
            keys.type(TEXT)
            until(read, expected := expected + TEXT)
            assert not keys.was_disturbed()
    press(A)
    until(read, f"{expected}Ф")  # so the user's group and Caps Lock are back


def test_a_slow_program_reads_each_borrowed_key_as_it_was_meant(x11, open_box, until):
    read, greek = open_box(), "αβγδεζηθικλμνξοπρστυφχψω"
    with keyboard() as keys:
        keys.type(greek[:15])  # on as many keys as can be borrowed
        until(read, greek[:15])
        read.stall(3)
        keys.type(greek)
    until(read, greek[:15] + greek)


def test_borrowed_keys_are_given_back(x11):
    from Xlib.display import Display

    def mapping():
        return [[k for k in row[:2] if k] for row in Display().get_keyboard_mapping(8, 248)]

    before = mapping()
    with keyboard() as keys:
        keys.type("é£")
        assert mapping() != before
    assert mapping() == before


@pytest.mark.parametrize("action", [("key", "a"), ("click", 1), ("mousemove", 900, 900)])
def test_a_key_a_click_or_a_change_of_focus_is_noticed(x11, open_box, until, action):
    open_box()
    with keyboard() as keys:
        keys.type("a")
        x11(*action)
        until(keys.was_disturbed)
        assert not keys.was_disturbed()


def test_a_focus_that_leaves_and_comes_back_is_noticed(x11, open_box):
    open_box(), open_box()
    first, second = x11("search", "--onlyvisible", "--name", "Box").split()
    x11("windowfocus", "--sync", first)
    with keyboard() as keys:
        x11("windowfocus", "--sync", second, "windowfocus", "--sync", first)
        assert keys.was_disturbed()


def test_the_quickest_tap_of_the_global_key_is_whole(x11, until):
    with keyboard("f9", (seen := []).append) as keys:
        for n_taps in 1, 2:
            press(F9)
            until(lambda: seen, [True, False] * n_taps)
        assert not keys.was_disturbed()


def test_text_is_typed_while_the_global_key_is_held(x11, open_box, until):
    read, seen = open_box(), []
    with keyboard("f9", seen.append) as keys:
        with pytest.raises(TangoraError, match="another program has taken F9"):
            open_keyboard("f9", None)
        x11("keydown", "F9")
        until(lambda: seen, [True])
        keys.type("held")
        until(read, "held")
        x11("keyup", "F9")
        until(lambda: seen, [True, False])
        assert not keys.was_disturbed()
        x11("keydown", "ctrl")
        assert keys.is_modified()


@pytest.mark.parametrize("kind", ["gtk", "chromium"])
def test_any_character_arrives_on_wayland(wayland, open_box, until, kind):
    read = open_box(kind)
    with keyboard() as keys:
        keys.type(TEXT)
    until(read, TEXT)


def test_the_clipboard_is_kept_until_chromium_has_its_text(
    wayland, open_box, until, tmp_path, monkeypatch
):
    read = open_box("chromium")
    (slow := tmp_path / "cat").write_text(f'#!/bin/sh\nsleep 2\nexec {shutil.which("cat")} "$@"\n')
    slow.chmod(0o700)  # wl-copy hands its text over with cat
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with keyboard() as keys:
        keys.type("a🙂.")
    until(read, "a🙂.")


@pytest.fixture
def without_virtual_keyboards(wayland, tmp_path, monkeypatch):
    """As on GNOME. The kernel's device is not to be had here, so wtype plays ydotool's part."""
    wtype = subprocess.getoutput("command -v wtype")
    scripts = {
        "wtype": "exit 1",
        "ydotool": f"""case "$*" in
            debug) ;;
            "key 42:1 110:1 110:0 42:0") {wtype} -p F1 -M shift -k Insert -m shift -p F2;;
            "key 28:1 28:0") {wtype} -p F1 -k Return;;
            *) exit 1;;
        esac""",
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")


@pytest.mark.parametrize(("kind", "content"), [("text/plain", b"mine\n"), ("image/png", b"\x89\0")])
def test_pasting_waits_for_a_slow_program_and_restores_the_clipboard(
    without_virtual_keyboards, open_box, until, kind, content
):
    read = open_box()
    subprocess.run(["wl-copy", "--type", kind], input=content, check=True)
    with keyboard() as keys:
        read.stall(2)
        keys.type("Zoë,\n£5")
    until(read, "Zoë,\n£5")
    assert subprocess.check_output(["wl-paste", "--no-newline", "--type", kind]) == content
    assert subprocess.run(["wl-paste", "--primary"], capture_output=True).stdout == b""


@pytest.mark.parametrize(
    ("variable", "remedy"),
    [("TERM", "graphical session"), ("WAYLAND_DISPLAY", "needs wtype, so install")],
)
def test_what_is_missing_is_named(monkeypatch, tmp_path, variable, remedy):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv(variable, "none")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TangoraError, match=remedy):
        open_keyboard(None, None)
