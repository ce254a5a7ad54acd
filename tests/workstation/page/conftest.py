"""The page in headless Chromium, and a user who speaks recordings into it."""

import base64
import shutil
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import numpy as np
import pytest
import soundfile

import tangora

REASON = "the browser tests need the extra: pip install '.[browser]'"
PATIENCE_MILLISECONDS = 300_000  # a first training compiles its kernels
# In place of the microphone's node. It leaves `context` and `stream` for a test to meddle with.
SOURCE = """() => {
    window.opened = new Promise(resolve => {
        AudioContext.prototype.createMediaStreamSource = function (stream) {
            Object.assign(window, { stream, context: this });
            const hum = new ConstantSourceNode(this, { offset: 0 });  // to keep the stream going
            hum.start();
            const node = hum.connect(new GainNode(this));
            resolve(node);
            return node;
        };
    });
}"""
SAY = """text => {
    const samples = new Float32Array(Uint8Array.from(atob(text), c => c.charCodeAt(0)).buffer);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: 16000 });
    buffer.copyToChannel(samples, 0);
    window.said = opened.then(node => new Promise(resolve => {
        const source = new AudioBufferSourceNode(node.context, { buffer });
        source.onended = () => resolve();
        source.connect(node);
        source.start(node.context.currentTime + 0.2);
    }));
}"""


@pytest.fixture(scope="session")
def expect():
    expect = pytest.importorskip("playwright.sync_api", reason=REASON).expect
    expect.set_options(PATIENCE_MILLISECONDS)
    return expect


@pytest.fixture(scope="module")
def driver(expect):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def microphone(tmp_path_factory):
    """Chromium reads this file anew each time that the microphone is opened."""
    return tmp_path_factory.mktemp("microphone") / "speech.wav"


@pytest.fixture(scope="module")
def browser(driver, microphone):
    if not (program := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH: apt install chromium")
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}%noloop",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    return driver.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def wire(serve):
    with Wire(serve().station) as wire:
        yield wire


@pytest.fixture
def hands():
    """What works the controls. A test is parametrized over this to use the mouse too."""
    return "keyboard"


@pytest.fixture
def open_tab(browser, wire, microphone, expect, hands):
    """Each call opens another tab of one browser."""
    errors, addresses = [], []
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:

        def open_tab():
            page = context.new_page()
            page.set_default_timeout(PATIENCE_MILLISECONDS)
            page.on("pageerror", lambda error: errors.append(error))
            page.on("request", lambda request: addresses.append(request.url))
            page.on("dialog", lambda dialog: dialog.accept())
            page.goto(f"{wire.url}/#token={wire.station.token}")
            expect(page.get_by_label("Speaker", exact=True)).to_contain_text("Guest")
            return User(page, microphone, expect, hands)

        yield open_tab
    assert errors == []
    assert all(address.removeprefix("blob:").startswith(wire.url) for address in addresses)


@pytest.fixture
def user(open_tab):
    return open_tab()


class User:
    """Someone at one tab."""

    def __init__(self, page, microphone, expect, hands):
        self.page, self.keys, self._has_mouse = page, page.keyboard, hands == "mouse"
        self._microphone, self._expect = microphone, expect
        self.letter = page.get_by_role("textbox", name="The letter")
        self.chooser = page.get_by_label("Speaker", exact=True)

    def sees(self, text):
        self._expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def has(self, text):
        """Waits until the letter says this, and is saved."""
        self._expect(self.letter).to_have_value(text)
        self._expect(self.page.locator("#saved")).to_have_text("Saved")

    def tab_to(self, control):
        self._expect(control).to_be_visible()
        self._expect(control).to_be_enabled()
        for _ in range(80):
            if control.evaluate("node => node === document.activeElement"):
                return
            self.keys.press("Tab")
        pytest.fail(f"Tab does not reach {control}")

    def press(self, name, role="button"):
        control = self.page.get_by_role(role, name=name, exact=True)
        if self._has_mouse:
            control.click()
        else:
            self.tab_to(control)
            self.keys.press("Enter")

    def fill(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        field.click() if self._has_mouse else self.tab_to(field)
        self.keys.press("Control+a")
        self.keys.insert_text(text)

    def enter(self, label, text):
        """Fill in a field, and send its form."""
        self.fill(label, text)
        if self._has_mouse:
            self.page.locator("form:focus-within button:not([type])").click()
        else:
            self.keys.press("Enter")

    def switch_microphone(self):
        if self._has_mouse:
            self.page.locator(".microphone:visible").click()
        else:
            self.keys.press("F2")

    def speak(self, samples):
        """Every sample arrives, as from Chromium's mock microphone it may not on a busy machine."""
        self.page.evaluate(SOURCE)
        self.say(samples)
        self.speak_aloud(np.zeros(0))

    def say(self, samples):
        """More, while the microphone is on."""
        self.page.evaluate(SAY, base64.b64encode(samples.astype("<f4").tobytes()).decode())

    def has_spoken(self):
        self.page.evaluate("said")

    def speak_aloud(self, samples):
        """Through the browser's own capture."""
        soundfile.write(self._microphone, np.pad(samples, (8_000, 0)), 16_000)
        self.switch_microphone()

    def point(self, text):
        """The left end, the middle and the right end of some text in the letter, and its height."""
        measure = """(root, text) => {
            const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
            while (walker.nextNode() && !walker.currentNode.data.includes(text));
            const [node, range] = [walker.currentNode, new Range()];
            range.setStart(node, node.data.indexOf(text));
            range.setEnd(node, node.data.indexOf(text) + text.length);
            const { left, right, top, bottom } = range.getBoundingClientRect();
            return [left + 1, (left + right) / 2, right - 1, (top + bottom) / 2];
        }"""
        return self.page.locator("#highlights").evaluate(measure, text)

    def click(self, word):
        _, x, _, y = self.point(word)
        self.page.mouse.click(x, y)

    def drag(self, first, last):
        (left, *_, top), (*_, right, bottom) = self.point(first), self.point(last)
        self.page.mouse.move(left, top)
        self.page.mouse.down()
        self.page.mouse.move(right, bottom, steps=3)
        self.page.mouse.up()

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.path()

    def stored(self, speaker=None):
        return tangora.Draft.open(tangora.list_drafts(speaker)[0], speaker).editor.text

    def finds_it_accessible(self):
        axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason=REASON)
        for scheme in "dark", "light":
            self.page.emulate_media(color_scheme=scheme)
            results = axe.Axe().run(self.page)
            assert results.violations_count == 0, results.generate_report()


class Wire:
    """Stands between the browser and a server. While it `is_cut`, it swallows all in silence."""

    def __init__(self, station):
        self.station, self.is_cut = station, False
        self._listener, self._ends = socket.create_server(("127.0.0.1", 0)), []
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._hang_up(self._listener, *self._ends)
        for end in self._listener, *self._ends:
            end.close()

    def _accept(self):
        while self._listener.fileno() >= 0:
            try:
                near = self._listener.accept()[0]
            except OSError:
                return
            self._ends.append(near)
            try:
                far = socket.create_connection(("127.0.0.1", urlsplit(self.station.url).port))
            except OSError:
                self._hang_up(near)
                continue
            self._ends.append(far)
            for ends in (near, far), (far, near):
                threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, target):
        has_lost = False
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if not (has_lost := has_lost or self.is_cut):
                    target.sendall(data)
        if not has_lost:
            self._hang_up(target)

    def _hang_up(self, *ends):
        for end in ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
