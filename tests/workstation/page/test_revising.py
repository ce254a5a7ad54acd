import re
import shutil
import subprocess

import pytest

import tangora


@pytest.fixture
def text(anna, user, sample, expect):
    """Anna's sample letter is on the page."""
    user.chooser.select_option(anna)
    user.page.locator("#file").set_input_files(sample)
    user.sees("Saved. Choose a word")
    text = user.letter.input_value()
    assert "Wilson,\n\nThank you for your letter" in text
    return text


@pytest.mark.parametrize("hands", ["mouse"])
def test_by_mouse(user, text, expect):
    user.click("happy")
    user.keys.type("very glad")
    user.has(typed := text.replace("happy", "very glad"))
    user.click("your")
    user.keys.press("Delete")
    user.has(deleted := typed.replace("your ", ""))
    user.keys.insert_text("my")  # at once, or a slow machine would make two steps of it
    user.has(mended := typed.replace("your", "my"))

    user.drag("Wilson", "you")
    expect(user.page.get_by_label("Write instead")).to_have_value("Wilson, Thank you")
    user.finds_it_accessible()
    user.press("Accept")
    user.sees("Wrote “Wilson, Thank you”.")
    user.has(mended)
    user.drag("Wilson", "you")
    user.fill("Write instead", "Wilsonn, Thank you")
    user.page.get_by_role("button", name="Accept").dblclick()
    user.sees("Added to your words: Wilsonn.")
    user.has(mended.replace("Wilson", "Wilsonn"))

    user.page.reload()
    user.press("Undo")
    user.sees("Taken out of your words: Wilsonn.")
    user.has(mended)
    assert tangora.list_words("anna") == []
    for name, after in ("Undo", mended), ("Undo", deleted), ("Undo", typed), ("Redo", deleted):
        user.press(name)
        user.has(after)
    assert user.stored("anna") == deleted


def test_by_keyboard(user, text, expect):
    user.tab_to(user.letter)
    for key in ["Shift+ArrowLeft"] * len("Johnson") + ["Enter"]:
        user.keys.press(key)
    expect(user.page.locator("#correction :focus")).to_be_visible()
    user.enter("Write instead", "Jonsson 😀")
    user.has(corrected := text.replace("Johnson", "Jonsson 😀"))
    expect(user.letter).to_be_focused()

    user.keys.press("Enter")
    user.keys.type("Clerkk")
    user.keys.press("Backspace")
    user.has(signed := f"{corrected}\nClerk")
    for key in "Control+Home", *["ArrowRight"] * text.index(". We"), "Delete":
        user.keys.press(key)
    user.keys.type(";")
    user.has(joined := signed.replace(". We", "; we"))

    for key in "Control+a", "Backspace":
        user.keys.press(key)
    user.has("")
    user.page.reload()
    user.has("")
    for key, after in ("Control+z", joined), ("Control+Shift+z", ""), ("Control+z", joined):
        user.keys.press(key)
        user.has(after)
    user.press("Copy")
    user.sees("Copied.")
    assert user.page.evaluate("navigator.clipboard.readText()") == user.stored("anna")


def test_dictating_at_the_caret_and_picking_an_alternative_by_keyboard(user, text, said, expect):
    user.tab_to(user.letter)
    for key in "Control+Home", *["ArrowRight"] * text.index("letter"):
        user.keys.press(key)
    user.speak(said("happy"))
    user.has_spoken()
    user.keys.press("F2")
    user.has(longer := text.replace("your letter", "your happy letter"))

    for key in "ArrowLeft", "F4":
        user.keys.press(key)
    user.enter("Write instead", "snappy")
    user.has(longer.replace("your happy", "your snappy"))
    for key in "ArrowLeft", "F4":
        user.keys.press(key)
    expect(user.page.locator("#choices :focus")).to_have_text("happy")
    user.keys.press("Enter")
    user.has(longer)


def test_a_second_recording_begins_below_the_signature(user, text, sample_lines):
    user.speak(sample_lines[1][1])
    user.has_spoken()
    user.keys.press("F2")
    user.has(f"{text}\n\nThank you for your letter of March 12.")


def test_the_browsers_own_capture_is_heard(user, sample_samples, expect):
    """A busy machine drops some of this sound, so no particular word is asked for."""
    user.speak_aloud(sample_samples)
    expect(user.letter).to_have_value(re.compile("dear|thank|letter|happy|week|regards", re.I))


def test_dictation_goes_where_the_user_is_even_with_the_microphone_on(user, sample_lines, expect):
    user.letter.fill("Hello.\n\nGoodbye.")
    user.has("Hello.\n\nGoodbye.")
    user.click("Hello")
    user.speak(sample_lines[1][1])
    expect(user.letter).to_have_value(re.compile(r"^Thank you for your letter.*12\.+\n\nGoodbye"))
    user.has_spoken()  # or the click could fall in the middle of the last word
    user.click("Goodbye")
    user.keys.type("Farewell")
    expect(user.page.locator("#saved")).to_be_empty()
    user.sees("Listening.")
    user.keys.press("F2")
    user.has(re.compile(r"^Thank you for your letter of March 12\.\n\nFarewell\.$"))
    assert user.stored() == user.letter.input_value()


def test_a_word_file_has_the_same_text_in_libreoffice(user, text, tmp_path):
    if not (office := shutil.which("soffice")):
        pytest.skip("there is no soffice on the PATH: apt install libreoffice-writer")
    user.letter.focus()
    user.keys.insert_text('\n<b> Zoë & "Łukasz" owe £5')
    shutil.copy(user.download("Download Word file"), tmp_path / "letter.docx")
    settings = f"-env:UserInstallation={(tmp_path / 'office').as_uri()}"
    command = [office, settings, "--headless", "--convert-to", "txt:Text (encoded):UTF8"]
    subprocess.run([*command, "letter.docx"], cwd=tmp_path, check=True, capture_output=True)
    lines = (tmp_path / "letter.txt").read_text("utf-8-sig").splitlines()
    assert list(filter(None, lines)) == list(filter(None, user.letter.input_value().split("\n")))


def test_dropped_files_bad_ones_and_text_that_looks_like_markup(user, sample, expect):
    drop = """files => {
        const dataTransfer = new DataTransfer();
        for (const [name, bytes] of files)
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    user.finds_it_accessible()
    cut = list(sample.read_bytes()[:40_000])
    user.page.evaluate(drop, [["<i>bad.wav", [1, 2, 3]], ["cut.opus", cut], ["again.opus", cut]])
    expect(user.page.get_by_role("alert")).to_contain_text("'<i>bad.wav': not readable")
    assert "'cut.opus': cut off" in user.page.get_by_role("alert").text_content()
    assert user.letter.input_value().count("\n\nDear Mr. Wilson") == 1

    user.click("Dear")
    user.enter("Write instead", "<img/src=x>")
    expect(user.page.locator("#drafts")).to_contain_text("<img/src=x>")
    assert user.page.locator("main img").count() == 0
    user.click("Mr.")
    user.enter("Write instead", "Doctor")
    user.sees("Wrote “Doctor”.")
    user.keys.press("F8")
    user.click("Doctor")
    user.press("Mr.")  # what was replaced is now an alternative
    user.sees("Wrote “Mr.”.")
    assert user.download("Download text file").read_text().startswith("<img/src=x> Mr.")


def test_older_drafts_are_a_press_away(user, expect):
    for number in range(22):
        with (draft := tangora.Draft.new()).editing():
            draft.editor.type(f"Note {number}")
            draft.save()
    user.press("Show 2 older drafts")
    expect(user.page.locator("#drafts :focus")).to_be_visible()
    user.keys.press("Enter")
    user.has(tangora.Draft.open(tangora.list_drafts()[20]).editor.text)


def test_a_narrow_window_shows_the_panel_and_whole_names(user, text, expect):
    tangora.add_word("Featherstonehaugh", sounds_like="fan shaw", speaker="anna")
    user.page.set_viewport_size({"width": 360, "height": 640})
    user.click("Wilson")
    expect(user.page.get_by_role("button", name="Accept")).to_be_in_viewport(ratio=1)
    assert 0 < user.point("Wilson")[-1] < user.page.locator("#correction").bounding_box()["y"]
    user.press("Words", "link")
    assert user.page.get_by_text("Featherstonehaugh", exact=True).bounding_box()["height"] < 30
    assert user.page.evaluate("document.documentElement.scrollWidth") == 360
