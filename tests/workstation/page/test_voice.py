"""Once the microphone is on, nothing here presses a key or clicks."""

import numpy as np

import tangora

LETTER = "Dear Zoe,\n\nThe table costs £40. We will write on Friday. Thank you."
# Every text that the letter has had, since the recording does not wait for the test.
WATCH = """box => {
    window.seen = [];
    const choices = document.getElementById("choices");
    const note = () => seen.push(box.value, choices.className + choices.textContent, ...
        [...document.querySelectorAll("#commands:not([hidden]) li")].map(each => each.textContent));
    const everything = { subtree: true, childList: true, attributes: true };
    new MutationObserver(note).observe(document.body, everything);
}"""


def test_a_letter_is_dictated_corrected_undone_and_copied(user, spoken_edits, expect):
    user.letter.evaluate(WATCH)
    user.speak(np.concatenate([*spoken_edits.values(), spoken_edits["thank you period"]]))
    user.has_spoken()
    user.sees("This is a new draft.")
    expect(user.letter).to_have_value("Thank you.")

    seen = user.page.evaluate("seen")
    assert any(text.startswith("numberedright") for text in seen)
    assert any("We will right on Friday." in text for text in seen)
    assert "replace … with …" in seen
    assert user.page.evaluate("navigator.clipboard.readText()") == LETTER
    texts = {tangora.Draft.open(id).editor.text for id in tangora.list_drafts()}
    assert LETTER in texts
    assert len(texts) == 2
