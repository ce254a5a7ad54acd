"""The page in headless Chromium, whose microphone is a WAV file."""

import shutil

import docx
import numpy as np
import pytest
import soundfile

import tangora

REASON = "the browser tests need the extra: pip install '.[browser]'"
playwright = pytest.importorskip("playwright.sync_api", reason=REASON)
axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason=REASON)
expect = playwright.expect

PATIENCE_MILLISECONDS = 120_000


@pytest.fixture(scope="module")
def microphone(tmp_path_factory):
    """Chromium reads this file anew each time that the microphone is opened."""
    return tmp_path_factory.mktemp("microphone") / "speech.wav"


@pytest.fixture(scope="module")
def browser(microphone):
    if not (program := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH: apt install chromium")
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}%noloop",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    expect.set_options(PATIENCE_MILLISECONDS)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def page(browser, serve):
    """With a token, so that every kind of request is shown to carry it."""
    station = serve(token="a-token-for-this-test").station
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, errors, addresses = context.new_page(), [], []
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: addresses.append(request.url))
        page.goto(station.page_url)
        yield page
    assert errors == []
    assert all(address.startswith(station.url) for address in addresses)


def press(page, name, role="button"):
    """Reach a control with Tab alone, and press Enter."""
    control = page.get_by_role(role, name=name, exact=True)
    expect(control).to_be_enabled()
    for _ in range(40):
        if control.evaluate("node => node === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    return pytest.fail(f"Tab does not reach {name!r}")


def type_in(page, label, text):
    field = page.get_by_label(label, exact=True)
    field.fill("")
    field.press_sequentially(text)
    field.press("Enter")


def assert_accessible(page):
    for scheme in "dark", "light":
        page.emulate_media(color_scheme=scheme)
        results = axe.Axe().run(page)
        assert results.violations_count == 0, results.generate_report()


def test_enrol_dictate_correct_and_download_by_keyboard(page, microphone, short_script):
    def speak(samples):
        soundfile.write(microphone, np.pad(samples, (8_000, 0)), 16_000)
        page.keyboard.press("F2")

    sentence, letter = page.locator("#sentence"), page.get_by_role("listbox", name="The letter")
    press(page, "Enrol", "link")
    type_in(page, "Your name", "Zoë")
    press(page, "Skip")
    expect(sentence).to_have_text(short_script[1][0])
    speak(short_script[1][1])
    expect(page.locator("#enrol-level")).not_to_have_attribute("value", "-60")
    expect(sentence).to_have_text(short_script[2][0])
    press(page, "Redo the last")
    expect(sentence).to_have_text(short_script[1][0])
    page.reload()
    expect(sentence).to_have_text(short_script[2][0])
    speak(short_script[2][1])
    expect(page.get_by_text("zoë has read 2")).to_be_visible()
    press(page, "Train my voice")
    expect(page.locator("#outcome")).to_contain_text("zoë is enrolled")
    expect(page.locator("#after")).to_contain_text("%")
    expect(page.get_by_label("Speaker", exact=True)).to_have_value("zoë")
    assert_accessible(page)

    press(page, "Go on to dictate", "link")
    expect(page.get_by_text("Your letter will appear here.")).to_be_visible()
    speak(short_script[4][1])
    expect(letter).to_contain_text("Johnson")  # while the microphone is still on
    press(page, "Stop dictating")
    expect(page.get_by_text("Saved.")).to_be_visible()

    letter.press("End")
    if page.get_by_role("option", selected=True).filter(has_text=".").count():
        letter.press("ArrowLeft")
    letter.press("Enter")
    expect(page.get_by_role("heading", name="Johnson")).to_be_visible()
    assert_accessible(page)
    type_in(page, "Or type it", "Jonsson")
    expect(page.get_by_text("Added to your words: Jonsson.")).to_be_visible()
    expect(letter).to_be_focused()

    page.reload()
    expect(letter).to_contain_text("Mary Jonsson")
    with page.expect_download() as download:
        press(page, "Download Word file")
    assert "Mary Jonsson" in docx.Document(str(download.value.path())).paragraphs[-1].text
    press(page, "Copy")
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == letter.text_content()


def test_a_dropped_recording_and_text_that_looks_like_markup(page, sample):
    markup = "<img src=x onerror=alert(1)>"
    drop = """bytes => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "<i>letter.opus"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    expect(page.get_by_label("Speaker", exact=True)).to_contain_text("Guest")
    assert_accessible(page)
    page.evaluate(drop, [1, 2, 3])
    expect(page.get_by_role("alert")).to_contain_text("'<i>letter.opus': not readable")
    page.evaluate(drop, list(sample.read_bytes()))
    page.get_by_role("option", name="Dear").click()
    type_in(page, "Or type it", markup)
    expect(page.get_by_role("option", name=markup)).to_be_visible()
    expect(page.locator("#drafts")).to_contain_text(markup)
    assert page.locator("main img").count() == 0

    page.keyboard.press("Enter")
    press(page, "Dear")  # what was replaced is now an alternative
    expect(page.get_by_text("Wrote “Dear”.")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download text file")
    assert download.value.path().read_text().startswith("Dear Mr.")


def test_bad_and_cut_off_files_are_named_and_the_rest_go_on(page, sample):
    contents = {"bad.wav": b"Dear Sir", "cut.opus": sample.read_bytes()[:40_000]}
    expect(page.get_by_label("Speaker", exact=True)).to_contain_text("Guest")
    page.locator("#file").set_input_files(
        [{"name": name, "mimeType": "", "buffer": each} for name, each in contents.items()]
    )
    expect(page.get_by_role("alert")).to_contain_text("'bad.wav': not readable")
    assert "'cut.opus': cut off" in page.get_by_role("alert").text_content()
    expect(page.get_by_role("option", name="Dear")).to_be_visible()


def test_words_and_speakers_are_managed(page, anna):
    press(page, "Words", "link")
    expect(page.get_by_text("There are none yet.")).to_be_visible()
    page.get_by_label("Speaker", exact=True).select_option("anna")
    page.get_by_label("Word or phrase").fill("Siobhan")
    type_in(page, "Sounds like (optional)", "shiv awn")
    expect(page.get_by_role("row", name="Siobhan")).to_contain_text("SH IH")
    assert_accessible(page)
    press(page, "Remove Siobhan")
    expect(page.get_by_text("Removed Siobhan.")).to_be_visible()
    assert tangora.list_words(anna) == []

    press(page, "Speakers", "link")
    press(page, "Delete anna")
    assert_accessible(page)
    press(page, "Keep it")
    assert_accessible(page)
    assert tangora.list_speakers() == [anna]
    press(page, "Delete anna")
    press(page, "Delete it")
    expect(page.get_by_text("Deleted anna.")).to_be_visible()
    assert tangora.list_speakers() == []
