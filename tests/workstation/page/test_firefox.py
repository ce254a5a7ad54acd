"""Debian's Firefox. Its mock microphone only beeps, so the page's is a stream of the sample."""

import re
import shutil

import pytest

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


def test_dictating_typing_and_undoing(driver, client, sample_lines, expect):
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("there is no firefox-esr on the PATH: apt install firefox-esr")
    settings = {"media.cubeb.force_mock_context": True}  # a machine may have no sound card
    browser = driver.firefox.launch(
        channel="moz-firefox", executable_path=program, firefox_user_prefs=settings
    )
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.goto(client.station.page_url)
    page.evaluate(MICROPHONE, sample_lines[1][1].tolist())
    letter, text = page.locator("#letter"), "Thank you for your letter of March 12."
    page.get_by_role("button", name="Start dictating").click()
    expect(letter).to_have_value(re.compile(r"12\."))
    page.keyboard.press("F2")
    expect(page.locator("#saved")).to_have_text("Saved")
    expect(letter).to_have_value(text)
    letter.focus()
    page.keyboard.insert_text(" Yes.")
    expect(letter).to_have_value(f"{text} Yes.")
    page.keyboard.press("Control+z")
    expect(letter).to_have_value(text)
    browser.close()
