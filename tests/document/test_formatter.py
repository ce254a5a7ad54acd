import random
from dataclasses import replace

import pytest

from tangora.document.cardinals import DIGITS
from tangora.document.formatter import STYLES, Formatter
from tangora.errors import TangoraError
from tangora.language.counting.model import NgramModel
from tangora.language.files import default_language_model
from tangora.text.commands import COMMANDS
from tangora.transcript import Word


def test_the_decoders_guess_is_only_a_guess(formatter, say):
    words = say("the trial period ends in may period")
    words[2] = replace(words[2], token="<period>")
    letter = formatter.format(words)
    assert letter.text == "The trial period ends in May."
    assert letter.words == tuple(words)
    assert [word.token for word in letter.reading[2::4]] == ["period", "<period>"]


def test_a_command_heard_as_one_entry_may_be_two_words(formatter, say):
    words = say("we need a _ of credit _")
    words[3] = replace(words[3], spoken="new line", token="<new-line>")
    words[6] = replace(words[6], spoken="full stop", token="<period>")
    assert formatter.format(words).text == "We need a new line of credit."


def test_verbatim_keeps_all_that_was_said(formatter, say):
    words = say("um we are sad scratch that we are glad period")
    assert formatter.format(words, "verbatim").text == "Um we are sad scratch that we are glad."
    with pytest.raises(TangoraError, match="no style is called 'tidy'"):
        formatter.format(words, "tidy")


def test_a_users_own_spelling_is_kept(formatter, say):
    own = {"ebay": "eBay", "comma": "Comma", "five": "Five", "kubectl": "kubectl"}
    words = say("ebay bought comma and five dollars of kubectl period")
    words = [replace(word, written=own.get(word.spoken)) for word in words]
    assert formatter.format(words).text == "eBay bought Comma and Five dollars of kubectl."


@pytest.mark.parametrize("has_own_token", [False, True])
@pytest.mark.parametrize(
    ("own", "spoken", "written"),
    [
        ("June", "come on june third twenty twenty", "Come on June 3, 2020."),
        ("May", "come on the second of may", "Come on the 2nd of May."),
        ("Okafor", "write to okafor at gmail dot com", "Write to okafor@gmail.com."),
        ("Acme", "see acme dot com", "See acme.com."),
        ("Zoë", "go to one ten zoe street", "Go to 110 Zoë Street."),
    ],
)
def test_a_users_own_word_takes_part_in_the_rules(
    formatter, say, has_own_token, own, spoken, written
):
    said = own.lower().replace("ë", "e")
    words = [
        replace(word, written=own, token=own if has_own_token else said)
        if word.spoken == said
        else word
        for word in say(spoken)
    ]
    assert formatter.format(words).text == written


def test_commands_are_renamed_and_turned_off(say):
    commands = {**COMMANDS, "<period>": ("stop",), "<comma>": (), "<scratch-that>": ("undo",)}
    formatter = Formatter(default_language_model(), commands)
    words = say("we lost undo we won comma period stop")
    assert formatter.format(words).text == "We won comma period."


def test_a_model_that_knows_nothing_still_gives_a_letter(say):
    words = say("dear anna comma new line we need a cap on fees period can you help question mark")
    formatter = Formatter(NgramModel.uniform(default_language_model().commonest(20_000)))
    assert formatter.format(words).text == "Dear Anna,\nWe need a cap on fees. Can you help?"


def test_a_speaker_who_says_the_stops_gets_none_from_a_pause(formatter, say):
    words = say("we won ~ we are glad period")
    assert formatter.format(words).text == "We won we are glad."


@pytest.mark.parametrize(("usual", "long"), [(0.0, 0.4), (0.2, 0.8), (1.0, 2.5)])
def test_a_pause_is_long_by_the_speakers_own_pace(formatter, usual, long):
    words, clock = [], 0.0
    for sentence in ("thank you for the book", "the children like it very much"):
        for word in sentence.split():
            words.append(Word(word, word, clock, clock + 0.4))
            clock += 0.4 + usual
        clock += long - usual
    assert formatter.format(words).text == "Thank you for the book. The children like it very much."


def test_a_figure_has_the_time_and_the_doubt_of_all_its_words(formatter, say):
    words = [replace(word, confidence=0.5) for word in say("forty two dollars")]
    figure, stop = formatter.format(words).pieces
    assert (figure.text, figure.start_seconds, figure.end_seconds) == ("$42", 0.5, 2.5)
    assert (figure.confidence, stop.confidence) == (0.125, 1.0)


@pytest.mark.parametrize("style", STYLES)
def test_any_jumble_gives_an_orderly_letter(formatter, say, style):
    phrases = [phrase for ways in COMMANDS.values() for phrase in ways]
    phrases += [*DIGITS, *"twenty hundred million first point and a half dollars may um ~".split()]
    phrases += "b i p m alpha double dot com at the dear mister street o'clock zebra zebra".split()
    generator = random.Random(0)
    for _ in range(400):
        spoken = " ".join(generator.choices(phrases, k=generator.randrange(25)))
        letter = formatter.format(say(spoken), style)
        assert " ".join(word.spoken for word in letter.reading).split() == [
            word.spoken for word in letter.words
        ]
        times = [t for piece in letter.pieces for t in (piece.start_seconds, piece.end_seconds)]
        assert times == sorted(times)
        assert all(piece.text for piece in letter.pieces)
        assert not any(flaw in letter.text for flaw in ("<", "  ", " \n", "\n "))
        if style == "verbatim":
            assert letter.text.lower().count("zebra") == spoken.count("zebra")
