import pytest

import tangora
from tangora.language.counting.model import NgramModel
from tangora.profile.words import OwnWord
from tangora.recognition.entries import vocabulary_entries, with_context, with_own_words

WORDS = ["check", "color", "gray", "table"]


@pytest.fixture
def language():
    return NgramModel.uniform(WORDS)


@pytest.fixture
def entries(language):
    return vocabulary_entries(WORDS, {}, {}, language)


@pytest.mark.parametrize(
    ("own", "token"), [("cheque", "check"), ("colour", "color"), ("color", "color")]
)
def test_an_added_spelling_takes_the_place_of_the_usual_one(entries, language, own, token):
    added = with_own_words(entries, [OwnWord(own)], language)
    assert len(added) == len(WORDS)
    assert [entry.written for entry in added if entry.token == token] == [own]


def test_a_british_letter_being_answered_adds_no_rival_spellings(entries, language):
    assert [*with_context(entries, "colour cheque", language)] == [*entries]


def test_a_listed_british_word_is_scored_as_its_american_token(language):
    (entry,) = vocabulary_entries(["colour"], {}, {}, language)
    assert (entry.spoken, entry.token, entry.log_prob) == ("colour", "color", 0)


def test_a_misspelling_is_written_only_if_the_user_adds_it():
    def spoken():
        return {entry.spoken for entry in tangora.Recognizer().expecting()[0].entries}

    assert "accomodate" in tangora.default_language_model().ids
    assert spoken() & {"accommodate", "accomodate", "ahve"} == {"accommodate"}
    tangora.add_word("accomodate")
    assert "accomodate" in spoken()
