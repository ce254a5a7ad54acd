"""A slash is a long pause. "write|right" was heard as the first, with the second as its rival."""

import math
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

import tangora
from tangora.document.letter import Letter
from tangora.editing.editor import Editor
from tangora.editing.kinds import Corrected
from tangora.editing.voice.scribe import Scribe
from tangora.profile.store import Profile
from tangora.text.commands import EDITS
from tangora.transcript import Alternative, Word

LETTER = "we will write|right on monday period / the blue door is open period"


@pytest.fixture(scope="module")
def recognizer():
    return tangora.Recognizer()


def said(text, pause=0.15, long_pause=0.6):
    words, seconds = [], 0.0
    for each in text.split():
        if each == "/":
            seconds += long_pause - pause
            continue
        spoken, *rivals = each.split("|")
        others = tuple(Alternative(rival, 0.3) for rival in rivals)
        words.append(Word(spoken, spoken, seconds, seconds + 0.4, 0.6 if rivals else 1.0, others))
        seconds += 0.4 + pause
    return words


def live(scribe, words):
    """Each word is tentative until the next has been said. Yields the time after each step."""
    for place, word in enumerate(words):
        scribe.push(words[max(place - 1, 0) : place], [word], word.end_seconds)
        yield word.end_seconds
    scribe.conclude(words[-1:])
    scribe.finish()
    yield math.inf


def obeyed(recognizer, text, **options):
    scribe = Scribe(Editor(), recognizer.conventions, **options)
    notices = scribe.conclude(said(text)).notices
    scribe.finish()
    return scribe.editor, notices


_TABLE = Path(__file__).with_name("spoken-edits.txt").read_text("utf-8")
CASES = {said: text.replace("¶", "\n") for said, text in re.findall(r"(.+)\n> ?(.*)", _TABLE)}


@pytest.mark.parametrize("commands", CASES)
def test_a_file_and_live_speech_obey_alike(recognizer, commands):
    words, scribe = said(f"{LETTER} / {commands}"), Scribe(Editor(), recognizer.conventions)
    letter = recognizer.format(words)
    assert letter.text == CASES[commands]
    times = [time for piece in letter.pieces for time in (piece.start_seconds, piece.end_seconds)]
    assert times == sorted(times)
    list(live(scribe, words))
    assert scribe.editor.letter.text == letter.text


@pytest.mark.parametrize(
    "sentence",
    [
        "we must replace the door with a window",
        "replace the door with a window period",
        "select a time that suits you",
        "delete that part of it and send it back",
        "copy that",
        "literal delete that",
    ],
)
def test_a_sentence_stays_a_sentence(recognizer, sentence):
    editor, notices = obeyed(recognizer, f"{LETTER} / {sentence}")
    assert notices == []
    assert sentence.removeprefix("literal ").removesuffix(" period") in editor.text.lower()


def test_the_pause_follows_the_speaker(recognizer):
    text = "we say that we will never delete that / we go home"
    slow = said(text.replace("never", "never /"), pause=0.6, long_pause=0.7)
    assert "delete that" in recognizer.format(slow).text.lower()
    assert "delete" not in recognizer.format(said(text.replace("never", "never /"), 0.6, 1.5)).text


@pytest.mark.parametrize(("letters", "word"), [("or e s t", "rest"), ("four b c", "4BC")])
def test_only_what_is_spelled_is_written(recognizer, letters, word):
    editor, _ = obeyed(recognizer, f"{LETTER} / select door / spell that {letters}")
    assert f"The blue {word} is open." in editor.text


def test_the_search_expects_the_edits_that_are_turned_on():
    (path := Profile.at(None).commands).parent.mkdir(parents=True)
    path.write_text('replace = "amend"\nundo-that = false')
    space, cache = tangora.Recognizer().expecting()
    expected = {space.entries[n].spoken for n in cache.table.hinted.nonzero()[0].tolist()}
    assert {"select", "amend", "redo"} <= expected
    assert not {"replace", "undo"} & expected


def test_a_whole_command_needs_a_little_less_pause_after_it(recognizer):
    words = said("thank you period / / / go to sleep / my secret", long_pause=0.33)
    assert recognizer.format(words).text == "Thank you."


def test_the_enrolment_script_has_the_words_of_every_edit():
    script = set(" ".join(tangora.enrolment_script()).lower().split())
    assert {word for phrases in EDITS.values() for word in " ".join(phrases).split()} <= script


def test_what_is_copied_is_the_text_as_it_was_then(recognizer):
    commands = "hello period / copy that / come in period / select come / copy that"
    notices = obeyed(recognizer, commands, on_page=True)[1]
    assert [notice.text for notice in notices] == ["Hello.", "", "Come"]


def test_a_stumble_does_not_cut_a_command_in_two(recognizer):
    words = said("thank you period / / go / to sleep / / hello", long_pause=0.42)
    assert recognizer.format(words).text == "Thank you."


@pytest.mark.parametrize(
    "command", ["select purple", "choose two", "redo that", "replace a cat with a dog"]
)
def test_what_finds_nothing_says_so(recognizer, command, caplog):
    editor, (notice,) = obeyed(recognizer, f"{LETTER} / {command}")
    assert not notice.is_done
    assert editor.selection == (editor.length, editor.length)
    assert recognizer.format(said(f"{LETTER} / {command}")).text == editor.text
    assert editor.text == recognizer.format(said(LETTER)).text
    assert notice.message in caplog.text


def test_nothing_said_asleep_is_in_the_result(recognizer):
    letter = recognizer.format(said("hello / go to sleep / my secret / wake up / there"))
    for format in "text", "json", "textgrid":
        assert b"secret" not in tangora.render(letter, format, "letter")


def test_only_a_mishearing_is_marked_to_be_learned(recognizer):
    def learned(commands):
        pieces = obeyed(recognizer, f"{LETTER} / {commands}")[0].pieces
        return [piece.mishearing[:2] for piece in pieces if isinstance(piece, Corrected)]

    assert learned("correct write / choose one") == [("write", "right")]
    assert learned("replace blue with glue") == [("blue", "glue")]
    assert learned("replace blue with orange") == []


def test_verbatim_writes_commands_out(recognizer):
    text = recognizer.format(said(f"{LETTER} / delete that / go to sleep / hello"), "verbatim").text
    assert "open delete that go to sleep hello" in text.lower().replace(".", "")


def test_commands_are_renamed_and_turned_off():
    (path := Profile.at(None).commands).parent.mkdir(parents=True)
    path.write_text(
        'replace = "change"\nwith = "to"\nundo-that = false\nscratch-that = "delete that"'
    )
    editor, _ = obeyed(tangora.Recognizer(), f"{LETTER} / change blue to red / undo that")
    assert "The red door is open. Undo that" in editor.text


def test_a_command_never_shows_as_text(recognizer):
    scribe = Scribe(Editor(), recognizer.conventions)
    for _ in live(scribe, said(f"{LETTER} / select blue / delete that")):
        assert not {"select", "delete"} & set(scribe.editor.text.lower().split())


def test_text_that_was_handed_on_is_out_of_reach(recognizer):
    scribe = Scribe(Editor(), recognizer.conventions, hold_seconds=math.inf)
    text = f"{LETTER} / come in soon period / delete monday / replace soon with now"
    pieces = [piece for seconds in live(scribe, said(text)) for piece in scribe.release(seconds)]
    assert Letter(pieces=tuple(pieces)).text.endswith(
        "on Monday. The blue door is open. Come in now."
    )


def test_what_is_handed_on_is_forgotten(recognizer):
    scribe, words = (
        Scribe(Editor(), recognizer.conventions, hold_seconds=math.inf),
        said(f"{LETTER} / " * 12),
    )
    pieces = [piece for seconds in live(scribe, words) for piece in scribe.release(seconds)]
    assert Letter(pieces=tuple(pieces)).text == recognizer.format(words).text
    assert len(scribe.editor.pieces) <= 100


@pytest.mark.parametrize("seed", range(20))
def test_any_edits_can_be_undone_and_never_change_what_was_handed_on(recognizer, seed):
    rng = random.Random(seed)
    utterances = [each for case in [*CASES, LETTER, LETTER] for each in case.split("/")]
    words = said(" / ".join([LETTER, *rng.choices(utterances, k=12)]))
    scribe = Scribe(Editor(), recognizer.conventions)
    list(live(scribe, words))
    while scribe.editor.undo():
        pass
    assert scribe.editor.text == ""

    scribe, handed = Scribe(Editor(), recognizer.conventions, hold_seconds=2), []
    for seconds in live(scribe, words):
        handed += scribe.release(seconds)
        assert scribe.editor.pieces[: scribe.n_fixed] == handed[len(handed) - scribe.n_fixed :]


def test_a_word_that_had_no_rival_is_offered_those_that_sound_like_it(recognizer):
    editor, (offer, _) = obeyed(recognizer, "i left it over their / correct their / choose one")
    assert {"there", "they're"} <= set(offer.choices)
    assert editor.text == "I left it over there."


def test_a_word_is_found_far_back_in_a_long_text(recognizer):
    editor = Editor()
    editor.type(f"We will write on March 12. {'The blue door is open. ' * 200}")
    scribe = Scribe(editor, recognizer.conventions)
    scribe.conclude(said("select right on"))
    assert editor.text[slice(*editor.selection)] == "write on"


def test_a_pause_counts_in_full_though_the_times_of_words_hide_it(recognizer):
    words = said("thank you period / delete last word", pause=0.0, long_pause=0.25)
    assert "Delete" in recognizer.format(words).text
    assert recognizer.format([replace(w, margins=(0.1, 0.15)) for w in words]).text == "Thank"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("i do not agree with this approach / request for new employee security", "I do not agree"),
        ("we will send you the / report on the new office", ""),
    ],
)
def test_a_pause_may_end_a_sentence_that_was_given_no_stop(recognizer, text, left):
    words = said(f"{text} / / / delete last sentence", 0.28, 0.45)
    words[:4] = [replace(word, margins=(0, 0)) for word in words[:4]]  # an uneven pace
    assert recognizer.format(words[:-3]).text.count(".") == 1
    assert recognizer.format(words).text.split(" with")[0] == left


def test_a_doubted_word_is_not_given_up_for_a_rival_that_fits_no_better(recognizer):
    words = said(f"{LETTER} / select blue / red")
    words[-1] = replace(words[-1], confidence=0.05, alternatives=(Alternative("rid", 0.9),))
    assert "The red door" in recognizer.format(words).text
