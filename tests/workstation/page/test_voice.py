"""Once the microphone is on, nothing here presses a key or clicks."""

import numpy as np

import tangora

LETTER = "The table costs £40. We will write on Friday. Thank you."


def test_a_letter_is_dictated_corrected_undone_and_copied(user, spoken_edits, expect):
    def say(*lines):
        user.say(np.concatenate([spoken_edits[line] for line in lines]))

    user.speak(np.concatenate(list(spoken_edits.values())[1:5]))
    expect(user.page.locator("#choices.numbered button").first).to_have_text("right")
    say("choose one")
    expect(user.letter).to_have_value(LETTER.replace("write", "right").removesuffix(" Thank you."))
    say("undo that", "go to end", "thank you period", "copy that", "what can i say")
    user.sees("replace … with …")
    assert user.page.evaluate("navigator.clipboard.readText()") == LETTER
    user.finds_it_accessible()

    say("new draft", "thank you period")
    expect(user.letter).to_have_value("Thank you.")
    texts = {tangora.Draft.open(id).editor.text for id in tangora.list_drafts()}
    assert LETTER in texts
    assert len(texts) == 2
    expect(user.page.get_by_role("alert")).to_have_text("")
