"""Debian's Firefox, by WebDriver BiDi, since Playwright drives only a Firefox of its own making."""

import json
import re
import shutil
import subprocess
import threading
import time

import pytest
from websockets.sync.client import connect

F2, CONTROL = "\ue032", "\ue009"
PATIENCE_SECONDS = 120
# Its mock microphone only beeps, so the page is given a stream of the sample.
MICROPHONE = """samples => {
    navigator.mediaDevices.getUserMedia = async () => {
        const context = new AudioContext();
        const buffer = new AudioBuffer({ length: samples.length + 16000, sampleRate: 16000 });
        buffer.copyToChannel(new Float32Array(samples), 0, 16000);
        const source = new AudioBufferSourceNode(context, { buffer });
        const { stream } = source.connect(context.createMediaStreamDestination());
        source.start();
        return stream;
    };
}"""


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.getTree")["contexts"][0]["context"]

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def run(self, expression):
        target = {"context": self._tab}
        answer = self._ask(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        return answer["result"].get("value")

    def press(self, *keys):
        """Together."""
        actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp") for key in keys]
        keyboard = {"type": "key", "id": "keys", "actions": actions}
        self._ask("input.performActions", context=self._tab, actions=[keyboard])

    def shows(self, id, pattern):
        end, read = time.monotonic() + PATIENCE_SECONDS, f"(n => n.value ?? n.textContent)({id})"
        while not re.fullmatch(pattern, shown := self.run(read)):
            assert time.monotonic() < end, (shown, self.run("document.body.innerText"))
            time.sleep(0.2)

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(PATIENCE_SECONDS))
        assert answer["type"] == "success", answer
        return answer["result"]


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("there is no firefox-esr on the PATH: apt install firefox-esr")
    settings = {
        "media.cubeb.force_mock_context": True,  # a machine may have no sound card
        "network.dns.disabled": True,
    }
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
    (tmp_path / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            threading.Thread(target=process.stderr.read, daemon=True).start()  # or it would fill
            with connect(f"{address}/session", proxy=None, open_timeout=PATIENCE_SECONDS) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_dictating_typing_and_undoing(client, firefox, sample_lines):
    text = r"Thank you for your letter of March 12\."
    firefox.open(client.station.page_url)
    firefox.shows("document.getElementById('drafts-title')", "Guest’s drafts")
    firefox.run(f"({MICROPHONE})({sample_lines[1][1].round(5).tolist()})")
    firefox.press(F2)
    firefox.shows("letter", text)
    firefox.shows("document.getElementById('dictate-status')", r"Listening\.")
    firefox.press(F2)
    firefox.shows("saved", "Saved")
    firefox.run("letter.focus()")
    firefox.press("!")
    firefox.shows("letter", f"{text}!")
    firefox.press(CONTROL, "z")
    firefox.shows("letter", text)
