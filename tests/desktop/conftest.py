"""Desktops of the tests' own: a virtual X screen, and a compositor with no screen."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

PATIENCE_SECONDS = 180


def wait_for(read, wanted=True):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (found := read()) != wanted and time.monotonic() < deadline:
        time.sleep(0.02)
    assert found == wanted


@pytest.fixture(scope="session")
def until():
    return wait_for


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"there is no {program} on the PATH; .ci/run names the packages")


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(autouse=True)
def _no_real_desktop(monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("NO_AT_BRIDGE", "1")
    monkeypatch.setitem(sys.modules, "sounddevice", None)


@pytest.fixture
def layout():
    return "us"


@pytest.fixture
def x11(monkeypatch, tmp_path, layout):
    """Returns a way to do things as the user, by xdotool."""
    need("Xvfb", "xdotool", "setxkbmap")
    pytest.importorskip("Xlib")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with running(command, stdout=subprocess.PIPE) as server:
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        monkeypatch.setenv("XAUTHORITY", str(tmp_path / "none"))

        def user(*action):
            return subprocess.check_output(["xdotool", *map(str, action)], text=True)

        subprocess.check_call(["setxkbmap", layout])
        user("mousemove", 200, 200)  # with no window manager, the focus is under the pointer
        yield user


@pytest.fixture
def wayland(monkeypatch, layout):
    need("sway", "wtype", "wl-copy")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "config").write_text(f"xwayland disable\ninput * xkb_layout {layout}\n")
        monkeypatch.setenv("XDG_RUNTIME_DIR", name)
        headless = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "HOME": name}
        user = "nobody" if os.getuid() == 0 else None  # sway will not run as root
        if user:
            shutil.chown(folder, user)
        command = ["sway", "--config", folder / "config"]
        with running(command, env=os.environ | headless, user=user, group=user and "nogroup"):
            wait_for((folder / "wayland-1").exists)
            monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-1")
            # A desktop has a keyboard, without which no window is given the focus.
            with running(["wtype", "-s", "3600000"]):
                yield


@pytest.fixture
def open_box(tmp_path):
    """Opens a text box, "gtk" or "chromium", and returns a way to read it once it has the focus."""

    def gtk():
        need("chromium")  # which brings GTK
        path = Path(tempfile.mkdtemp(dir=tmp_path)) / "box.txt"
        script = Path(__file__).with_name("text_box.py")
        process = stack.enter_context(running([sys.executable, script, path]))
        wait_for(path.exists)

        def read():
            return path.read_text("utf-8")

        def stall(seconds):
            process.send_signal(signal.SIGSTOP)
            threading.Timer(seconds, process.send_signal, [signal.SIGCONT]).start()

        read.stall = stall
        return read

    def chromium():
        need("chromium")
        driver = stack.enter_context(pytest.importorskip("playwright.sync_api").sync_playwright())
        platform = "wayland" if "WAYLAND_DISPLAY" in os.environ else "x11"
        flags = [f"--ozone-platform={platform}", "--disable-gpu", "--window-position=0,0"]
        flags.append("--host-resolver-rules=MAP * ~NOTFOUND")
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), headless=False, args=flags
        )
        stack.callback(browser.close)
        page = browser.new_page(no_viewport=True)
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.set_content("<textarea autofocus rows=20 cols=80></textarea>")
        box = page.locator("textarea")
        box.click()
        # Playwright feigns the focus, so only a real key shows that the window has it.
        probe = ["wtype", "-p", "F1", "x"] if platform == "wayland" else ["xdotool", "key", "x"]
        wait_for(lambda: subprocess.call(probe) or time.sleep(0.5) or bool(box.input_value()))
        subprocess.check_call([*probe[:-1], "y"])  # after which no probe is still on its way
        wait_for(lambda: box.input_value()[-1], "y")
        box.fill("")
        return box.input_value

    with ExitStack() as stack:
        yield lambda kind="gtk": {"gtk": gtk, "chromium": chromium}[kind]()
