import pytest

from tangora.lexicon.dictionary import cmudict
from tangora.text.british import TABLE, american, in_british

BRITISH = [
    "The Neighbour's grey jewellery was analysed at the centre",
    "We apologise for the cancelled programme and the offence",
    "Paediatric anaemia and oedema with diarrhoea and a tumour",
    "She will fulfil her enrolment and manoeuvre the sceptical counsellor",
    "Thank you for your cheque for fifty pounds",
    "Please check that you can pay by cheque",
    "We ran a credit check before the payment",
    "We license others under a licence",
    "I practise law and the practice is growing",
    "A computer program",
    "Ten metres from the gas meter",
    "He will tire of changing the tyre",
    "To curb parking on the kerb",
    "The story of a two storey extension",
    "A draft judgment on the prize",
    "Your enquiry about the public inquiry",
    "Her dependants are dependent on her",
    "The size of the surprise at Pearl Harbor",
    "COLOUR",
]


@pytest.mark.parametrize("sentence", BRITISH)
def test_british_text_comes_back_from_its_tokens(sentence):
    assert in_british([*map(american, sentence.split())]) == sentence.split()


def test_folding_gives_the_american_spelling():
    british = "colour theatre defence organise catalogue travelling tyre cheque mould oestrogen"
    wanted = "color theater defense organize catalog traveling tire check mold estrogen"
    assert [*map(american, british.split())] == wanted.split()


@pytest.mark.parametrize("word", "advertise four hour acre filled aluminium learnt poet".split())
def test_other_words_are_left_alone(word):
    assert american(word) == word
    assert in_british([word]) == [word]


def test_folding_twice_changes_nothing():
    forms = TABLE.read_text().split()[1::2]
    assert [form for form in forms if american(form) != form] == []


def test_pairs_in_the_dictionary_nearly_always_sound_alike():
    pairs = [line.split() for line in TABLE.read_text().splitlines()]
    known = [pair for pair in pairs if all(word in cmudict() for word in pair)]
    alike = [a for b, a in known if {*map(len, cmudict()[a])} & {*map(len, cmudict()[b])}]
    assert len(alike) > 0.95 * len(known) > 150
