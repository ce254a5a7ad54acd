import re

import pytest

import tangora


@pytest.mark.parametrize("hands", ["mouse", "keyboard"])
def test_speech_outlasts_a_stalled_connection(user, wire, sample_lines, expect):
    user.speak(sample_lines[1][1])
    expect(user.letter).to_have_value(first := "Thank you for your letter of March 12.")
    expect(user.page.locator(".tentative")).to_have_count(0)
    assert user.stored() == first  # as soon as it is shown as final

    wire.is_cut = True
    user.say(sample_lines[2][1])
    user.sees("No connection. Go on")
    user.has_spoken()
    user.switch_microphone()
    user.sees("Keep this page open")
    assert user.stored() == first
    recognizer = tangora.Recognizer()
    assert "next week" in recognizer.transcribe(user.download("Download the unsent speech")).text
    wire.is_cut = False
    user.has(whole := f"{first} {recognizer.transcribe(sample_lines[2][1]).text}")
    assert user.stored() == whole


def test_speech_and_typing_outlast_a_restart(user, wire, serve, sample_lines, expect):
    user.speak(sample_lines[1][1])
    expect(user.letter).to_have_value(re.compile("Thank you"))
    wire.station.stop()
    user.sees("No connection")
    wire.station = serve().station
    expect(user.letter).to_have_value(re.compile(r"12\."))
    user.keys.press("F2")
    user.has(text := "Thank you for your letter of March 12.")

    wire.station.stop()
    user.sees("The server does not answer.")
    user.letter.press_sequentially(" More.")
    user.sees("Not saved yet")
    wire.station = serve().station
    user.has(f"{text} More.")
    expect(user.page.get_by_role("alert")).to_have_text("")
    assert user.stored() == f"{text} More."


def test_a_microphone_that_pauses_or_ends_is_not_called_listening(user, sample_lines, expect):
    user.speak(sample_lines[1][1])
    expect(user.letter).to_have_value(re.compile("Thank you"))
    user.page.evaluate("context.resume = async () => {}; context.suspend()")
    user.sees("Not listening: the browser has paused the sound.")
    user.page.evaluate("delete context.resume")
    expect(user.page.locator("#dictate-status")).to_have_text("Listening.")
    user.page.evaluate("stream.getTracks()[0].stop()")
    user.sees("The microphone stopped.")
    user.has(user.stored())
    assert user.stored().startswith("Thank you")


def test_a_stale_tab_downloads_nothing_that_it_does_not_show(user, expect):
    user.letter.fill("One two.")
    user.has("One two.")
    user.page.route(re.compile(r"/api/speakers$"), lambda route: route.abort())  # no refreshing
    user.sees("does not answer")
    draft = tangora.Draft.open(tangora.list_drafts()[0])
    tangora.correct(draft, 0, 0, "Three")
    user.press("Download text file")
    user.sees("changed elsewhere")
    user.has("Three two.")
    assert user.download("Download text file").read_text() == "Three two.\n"

    tangora.correct(draft, 0, 0, "Four")
    user.letter.press_sequentially(" Five.")
    user.has("Four two. Five.")
    user.page.unroute_all()
    tangora.Draft.open(draft.id).remove()
    user.sees("That draft was deleted elsewhere.")
    expect(user.letter).to_have_value("")
