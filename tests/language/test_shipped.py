import re

import numpy as np
import pytest

from corpora.text import TARGETS, read_documents, spoken_sentences
from tangora.language.files import default_language_model
from tangora.language.perplexity import perplexity
from tangora.language.tokens import MARKERS
from tangora.lexicon.dictionary import cmudict, generated_lexicon
from tangora.text.british import american
from tangora.text.commands import COMMANDS


@pytest.fixture(scope="module")
def model():
    return default_language_model()


def test_it_has_every_command_and_a_pronunciation_for_every_word(model):
    pronounced = {*cmudict(), *generated_lexicon()}
    assert set(model.words) - pronounced == {*MARKERS, *COMMANDS}
    assert {"email", "laptop", "website", "invoice", "podcast", "olivia", "nguyen"} < {*model.words}
    said = {word for phrases in COMMANDS.values() for phrase in phrases for word in phrase.split()}
    assert said < pronounced


def test_it_knows_todays_words_in_one_spelling_and_no_misprints(model):
    known = "tachycardia clopidogrel estoppel leaseholder spreadsheet firewall stockport ofsted"
    assert len(model.words) > 120_000
    assert set(known.split()) < {*model.words}
    assert [word for word in model.words if american(word) != word] == []
    assert {"recieve", "seperate", "definately"}.isdisjoint(model.words)


@pytest.mark.parametrize(
    "number",
    [
        "nine one seven two four eight six three zero five",
        "oh seven nine double four two oh six eight one three",
    ],
)
def test_a_digit_among_digits_costs_little_more_than_one_choice_in_ten(model, number):
    after_the_second = model.score_text([number.split()])[3:-1]
    assert np.exp(-after_the_second.mean()) < 20


def test_it_sums_to_one_in_half_precision(model):
    state = model.start
    for word in ("dear", "mr", "<unk>", "<comma>"):
        state = model.score(state, model.ids[word])[1]
        total = np.exp([model.score(state, i)[0] for i in range(len(model.words))]).sum()
        assert total == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize(
    ("meant", "sounds_the_same"),
    [
        ("the trial period ends in may <period>", "the trial <period> ends in may <period>"),
        ("the trial period ends in may <period>", "the trial period ends in may period"),
        ("there is a cap on spending", "there is a <cap> on spending"),
        ("we went to <cap> riverside", "we went to cap riverside"),
        ("we have a new line of shoes", "we have a <new-line> of shoes"),
        ("buy milk <new-line> eggs", "buy milk new line eggs"),
        ("my name is <spell> k a t e", "my name is spell k a t e"),
        ("her last period was in may", "her last <period> was in may"),
        ("a polyp in the sigmoid colon <period>", "a polyp in the sigmoid <colon> <period>"),
        ("choose two", "chews too"),
        ("call six four two eight one", "call six for to ate won"),
        ("please write to me", "please right two me"),
    ],
)
def test_context_tells_apart_what_sounds_the_same(model, meant, sounds_the_same):
    right, wrong = (model.score_text([text.split()]).sum() for text in (meant, sounds_the_same))
    assert right > wrong


@pytest.mark.parametrize("source", TARGETS)
def test_it_covers_and_predicts_unseen_text(data, model, source):
    documents = read_documents(data, source, "test")
    if source == "mail":  # the model has read only mail without names
        documents = [each for each in documents if not re.search(r" [A-Z]\w", each.text)]
    text = spoken_sentences(documents)
    result = perplexity(model, text, punctuation=False)
    assert result.unknown_rate < 0.01
    assert result.perplexity < 160
