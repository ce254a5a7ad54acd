import math
import re
import threading

import numpy as np
import pytest

import tangora
from tangora.audio import levels
from tangora.audio.reading import read_samples
from tangora.personal import script_reading
from tangora.training.personal import AdaptationRecipe
from tangora.workstation import enrolling, quality

BOTH_WAYS = pytest.mark.parametrize("hands", ["mouse", "keyboard"])


@BOTH_WAYS
def test_each_tab_keeps_its_speaker(anna, open_tab, expect):
    first, second = open_tab(), open_tab()
    first.letter.fill("Anna's secret")
    first.has("Anna's secret")

    second.press("Speakers", "link")
    second.press("Enrol someone", "link")
    second.enter("Your name", "Guest")
    second.sees("stands for anyone")
    second.enter("Your name", "ANNA")
    second.sees("There is already a speaker called anna")
    second.finds_it_accessible()
    second.press("Use another name")
    second.enter("Your name", name := "Bo O’Neill Jr.")
    second.sees(f"Enrol {name}")
    second.press("Words", "link")
    second.fill("Word or phrase", "Siobhan")
    second.enter("Sounds like (optional)", "shiv awn")
    second.sees("sounds like “shiv awn”")
    second.enter("Word or phrase", "Okafor")
    second.sees("as it is spelled")
    second.finds_it_accessible()
    second.page.get_by_role("button", name="Remove Okafor").dblclick(delay=150)
    second.sees("Removed Okafor.")
    assert [[w.written for w in tangora.list_words(n)] for n in (name, anna)] == [["Siobhan"], []]

    first.page.reload()
    first.has("Anna's secret")
    first.press("Enrol", "link")
    first.sees("Enrol anna")

    second.press("Dictate", "link")
    tangora.remove_speaker(name)
    second.sees(f"{name} has been deleted.")
    expect(second.page.get_by_text("secret").filter(visible=True)).to_have_count(0)
    second.finds_it_accessible()


def test_a_guests_correction_is_not_another_speakers(anna, user, sample, expect):
    user.tab_to(user.chooser)
    user.keys.press("End")
    user.sees("Guest’s drafts")
    user.page.locator("#file").set_input_files(sample)
    user.sees("Saved. Choose a word")
    user.click("Wilson")
    user.enter("Write instead", "Wylson")
    user.sees("Added to the guests’ words: Wylson.")

    user.tab_to(user.chooser)
    user.keys.press("Home")
    user.sees("anna’s drafts")
    expect(user.letter).to_have_value("")
    user.page.locator("#file").set_input_files(sample)
    user.has(re.compile("^Dear Mr. Wilson,"))


@BOTH_WAYS
def test_a_speaker_is_backed_up_brought_in_and_loses_a_recording(anna, user, short_script, expect):
    tangora.ScriptReading(anna).submit(1, short_script[1][1])
    user.press("Speakers", "link")
    user.sees("1 (1 not yet learned from)")
    backup = user.download("Back up anna")
    user.press("Recordings of anna")
    user.press(f"Drop {short_script[1][0]}")
    user.press("Delete it")
    user.sees("Deleted.")
    user.page.get_by_label("A backup to bring in").set_input_files(backup)
    user.press("Bring it in")
    user.sees("a speaker called 'anna' already")
    user.enter("Under another name (optional)", "Anna B")
    user.sees("Brought in Anna B.")
    user.press("Recordings of Anna B")
    user.sees(short_script[1][0])
    user.finds_it_accessible()
    assert [len(tangora.list_recordings(name)) for name in (anna, "Anna B")] == [0, 1]

    user.press("Delete anna")
    user.press("Keep it")
    user.press("Delete Anna B")
    user.press("Delete it")
    user.sees("Deleted Anna B.")
    assert tangora.list_speakers() == [anna]


@BOTH_WAYS
def test_a_first_enrolment_explains_itself(user, short_script, expect, monkeypatch):
    sentence = user.page.locator("#sentence")
    user.press("Enrol", "link")
    user.enter("Your name", "Zoë")
    user.sees("Record at least 15 seconds first.")
    user.press("Skip")
    expect(sentence).to_have_text(short_script[1][0])
    monkeypatch.setattr(levels, "_LONGEST_WAIT_SECONDS", math.inf)  # so that only Done ends it
    user.speak(short_script[1][1] * 0)
    user.sees("Listening.")
    user.press("Done")
    expect(user.page.locator(".refused")).to_contain_text("Not kept. Too quiet")
    user.finds_it_accessible()
    user.speak(short_script[1][1])
    expect(user.page.locator(".kept")).to_contain_text("Kept")
    user.press("Redo the last")
    expect(sentence).to_have_text(short_script[1][0])
    tangora.ScriptReading("Zoë").submit(2, short_script[2][1])
    user.page.reload()
    expect(sentence).to_have_text(short_script[3][0])
    user.press("Read the 1 skipped")
    expect(sentence).to_have_text(short_script[0][0])
    user.press("Train my voice")
    user.sees("Zoë is enrolled. That is too little speech to measure")
    user.finds_it_accessible()


@BOTH_WAYS
def test_training_shows_can_be_cancelled_and_survives_a_restart(
    anna, user, wire, serve, short_script, monkeypatch
):
    def endless(name, progress):
        for _ in progress(iter(lambda: pause.wait(0.05), True), "Adapting", None):
            pass
        raise tangora.TangoraError("the test is over")

    pause = threading.Event()
    monkeypatch.setattr(enrolling, "enroll", endless)
    for number in 1, 2:
        tangora.ScriptReading(anna).submit(number, short_script[number][1])
    try:
        user.press("Enrol", "link")
        user.press("Train my voice")
        user.press("Words", "link")
        user.sees("Training your voice…")
        user.press("Enrol", "link")
        user.press("Cancel training")
        user.sees("Training was cancelled.")
        user.press("Train my voice")
        user.sees("Adapting…")
        wire.station.stop()
        user.sees("The server does not answer.")
        wire.station = serve().station
        user.sees("Training was cut short")
    finally:
        pause.set()


def test_a_real_voice_enrols_and_dictates(user, data, monkeypatch, expect):
    """CMU ARCTIC's bdl, who does not pause between words."""

    def sentences(part):
        manifest = tangora.find_recordings([data / "sentences-bdl" / f"{part}.tsv"])
        return [(each.text, read_samples(each)) for each in manifest[:8]]

    script, (texts, sounds) = sentences("enroll"), zip(*sentences("test"), strict=True)
    said, samples = " ".join(texts), np.concatenate(sounds)
    monkeypatch.setattr(script_reading, "enrolment_script", lambda: [text for text, _ in script])
    monkeypatch.setattr(AdaptationRecipe, "for_frames", lambda *_: AdaptationRecipe(n_steps=5))
    user.press("Enrol", "link")
    user.enter("Your name", "B. D. L.")
    for text, take in script:
        expect(user.page.locator("#sentence")).to_have_text(text)
        user.speak(take)
    user.sees("That was the last sentence.")
    user.press("Train my voice")
    user.sees("B. D. L. is enrolled.")
    assert len(tangora.list_recordings("B. D. L.")) == len(script)

    user.press("Go on to dictate", "link")
    user.sees("B. D. L.’s drafts")
    user.speak(samples)
    user.has_spoken()
    user.keys.press("F2")
    user.sees("Saved. Choose")
    meant, written = (
        set(re.findall(r"\w+", each.lower())) for each in (said, user.stored("B. D. L."))
    )
    assert len(meant & written) >= 0.6 * len(meant)


def test_a_speaker_sets_their_spelling_and_a_template(anna, user):
    user.press("Words", "link")
    user.tab_to(user.page.get_by_label("Spelling, dates and money"))
    user.keys.press("ArrowDown")
    user.sees("From now on: British")
    user.fill("When I say", "best regards")
    user.fill("Write this, on one line or many", "Yours,\nThe Office")
    user.press("Save")
    user.sees("Say “best regards” to write it.")
    user.finds_it_accessible()
    assert (tangora.get_locale(anna), tangora.list_replacements()) == ("en-GB", {})
    assert tangora.list_replacements(anna) == {"best regards": "Yours,\nThe Office"}
    user.press("Remove best regards")
    user.press("Delete it")
    user.sees("Removed “best regards”.")
    assert tangora.list_replacements(anna) == {}


def test_quality_best_is_fetched_only_when_asked_for(user, monkeypatch):
    asked, seen = [], threading.Event()

    def download(progress):
        asked.append(True)
        for _ in progress([1, 2], "Downloading", 2):
            seen.wait(300)

    monkeypatch.setattr(quality, "download_models", download)
    monkeypatch.setattr(quality, "has_best", seen.is_set)
    user.sees("Quality best makes far fewer errors.")
    assert not asked
    user.press(f"Download it ({quality.DOWNLOAD_MEGABYTES} MB)")
    user.sees("Downloading…")
    seen.set()
    user.sees("Quality best is ready")
